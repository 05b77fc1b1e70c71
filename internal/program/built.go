package program

import (
	"context"
	"slices"
	"strings"

	"pzl/internal/process"
)

// Built is a program that is ready to run.
type Built struct {
	// Spec has the command and its limits; a caller adds the input, and gives it to Run.
	Spec process.Spec
	// Warnings says what the program may depend on that its version does not hold.
	Warnings []string

	command *watchedCommand // of a bare command
	copies  *copies         // of any other program
	root    string          // the copy that Spec names
}

// Run is runner.Run for a spec made from b.Spec. The process finds the program's files
// as the build left them, whatever earlier or other processes do to theirs. It is safe for concurrent use.
func (b *Built) Run(ctx context.Context, runner *process.Runner, spec process.Spec) (process.Outcome, error) {
	if b.command != nil {
		return b.runWatched(ctx, runner, spec)
	}
	own, err := b.copies.take()
	if err != nil {
		return process.Outcome{}, err
	}
	defer b.copies.giveBack(own)
	spec.Argv = slices.Clone(spec.Argv)
	for i, word := range spec.Argv {
		spec.Argv[i] = strings.ReplaceAll(word, b.root, own.root)
	}
	return runner.Run(ctx, spec)
}

// runWatched gives no outcome unless the command's files were the version's from start to end.
// Files that were touched meanwhile and read the same may have been swapped and put back, so the process runs again.
func (b *Built) runWatched(ctx context.Context, runner *process.Runner, spec process.Spec) (process.Outcome, error) {
	for range 3 {
		before, err := b.command.check()
		if err != nil {
			return process.Outcome{}, err
		}
		o, runErr := runner.Run(ctx, spec)
		after, err := b.command.check()
		if err == nil && after == before {
			return o, runErr
		}
		process.Discard(o.Output)
		if err != nil {
			return process.Outcome{}, err
		}
	}
	return process.Outcome{}, Unavailablef("the files of the command %q keep being rewritten while it runs",
		strings.Join(b.command.program.Exec, " "))
}

// Close removes the copies of the build. Every Run must have returned.
func (b *Built) Close() error {
	if b.copies == nil {
		return nil
	}
	return b.copies.close()
}
