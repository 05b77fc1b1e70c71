// Package program owns what a version of a user's program consists of, and how that is built.
//
// Load reads files into a model.Program, Settle corrects it to what the compiler read, and Build makes it a command that
// is ready to run. A file that a program depends on is kept if the program can be pointed at a copy, and is otherwise
// fingerprinted. What cannot be found out is a warning.
//
// The package writes only to the build cache and temporary folders, never to the user's files or work tree.
// It does not touch the archive, judge an output or print anything.
package program
