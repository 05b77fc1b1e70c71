package model

import "io"

// CaseSink takes a set's cases in order: an archive, a dry run, or an exported folder.
// It keeps nothing that it is handed past the call.
type CaseSink interface {
	// File starts a source file. The cases that follow belong to it.
	File(file File) error
	// Case adds a built-in kind's case, of which it reads Line, Input, Answer and HasAnswer.
	Case(c *Case) error
	// WholeFile adds the current file as one generic case. The answer is nil if there is none.
	WholeFile(input, answer io.Reader) error
}
