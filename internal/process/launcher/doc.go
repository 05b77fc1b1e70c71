// Package launcher is a small process that starts users' programs for pzl on Linux.
//
// A child's peak memory starts at that of its parent, so the parent has to be
// small. The launcher also adopts whatever the program leaves behind, and kills
// it all when pzl hangs up, which even a killed pzl does.
//
// It is pzl's own executable, started under another name and taken over by this
// package's init. Keep the imports as they are: a package that needs neither fmt
// nor strings is initialized before the large ones have spent time and memory.
package launcher
