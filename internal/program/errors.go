package program

import (
	"errors"
	"fmt"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// ErrUnavailable matches every error that says this machine cannot run a program that another might.
var ErrUnavailable = errors.New("cannot be run on this machine")

type unavailableError string

func (e unavailableError) Error() string      { return string(e) }
func (unavailableError) Is(target error) bool { return target == ErrUnavailable }

// Unavailablef is an input error that matches ErrUnavailable.
func Unavailablef(format string, args ...any) error {
	return model.Inputf("%w", unavailableError(fmt.Sprintf(format, args...)))
}

// CheckSandbox is process.CheckSandbox, with an error that matches ErrUnavailable.
func CheckSandbox(sandbox model.Sandbox) error {
	if err := process.CheckSandbox(sandbox); err != nil {
		return Unavailablef("%v", err)
	}
	return nil
}

// CompileError is a build that failed. It is an input error.
type CompileError struct {
	File   string // the program's main file
	Reason string // how the compiler ended, such as "exit code 1"
	Output string // the start of what it printed
	Advice string // pzl's own words, which may name options
}

func (e *CompileError) Error() string {
	return strings.TrimSpace(strings.TrimSpace(fmt.Sprintf("%s did not compile (%s)\n%s", safetext.Line(e.File), e.Reason, safetext.Block(e.Output))) + "\n" + e.Advice)
}

// Unwrap makes the error count as the user's mistake.
func (e *CompileError) Unwrap() error { return model.Inputf("%s did not compile", e.File) }
