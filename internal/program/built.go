package program

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/store/model"
)

// Built is a program that is ready to run.
type Built struct {
	// Spec has the command and its limits; a caller adds the input, and gives it to Run.
	Spec process.Spec
	// Warnings says what the program may depend on that its version does not hold.
	Warnings []string
	// Included are the files that a set has added to a solution, which it also finds in its folder.
	Included []model.ProgramFile

	command *watchedCommand // of a bare command
	copies  *copies         // of any other program
	root    string          // the copy that Spec names
}

// Start is runner.Start for a spec made from b.Spec. The process finds the program's files
// as the build left them, whatever earlier or other processes do to theirs. It is safe for concurrent use.
func (b *Built) Start(ctx context.Context, runner *process.Runner, spec process.Spec, files process.Files) (process.Process, error) {
	after, err := b.lend(&spec)
	if err != nil {
		return nil, err
	}
	p, err := runner.Start(ctx, spec, files)
	if err != nil {
		return nil, cmp.Or(after(), err)
	}
	return borrower{p, after}, nil
}

// lend points a spec at files that are the version's. Once the process has ended, after says if they were not so throughout.
func (b *Built) lend(spec *process.Spec) (after func() error, err error) {
	if b.command != nil {
		before, err := b.command.check()
		return func() error {
			now, err := b.command.check()
			if err == nil && now != before {
				err = Unavailablef("the files of the command %q keep being rewritten while it runs", strings.Join(b.command.program.Exec, " "))
				return errors.Join(err, errTouched)
			}
			return err
		}, err
	}
	own, err := b.copies.take()
	if err != nil {
		return nil, err
	}
	spec.Argv, spec.Readable = slices.Clone(spec.Argv), append(slices.Clone(spec.Readable), own.root)
	for i, word := range spec.Argv {
		spec.Argv[i] = strings.ReplaceAll(word, b.root, own.root)
	}
	return func() error {
		b.copies.giveBack(own)
		return nil
	}, nil
}

// errTouched marks files that read the same as before, but may have been swapped and put back.
var errTouched = errors.New("its result cannot be trusted")

// borrower is a process that has been lent files.
type borrower struct {
	process.Process
	after func() error
}

func (b borrower) Wait() (process.Outcome, error) {
	o, err := b.Process.Wait()
	if err := b.after(); err != nil {
		process.Discard(o.Output)
		return process.Outcome{}, err
	}
	return o, err
}

// Run starts the program on its spec's input, and waits for it. A command whose files were touched meanwhile runs again.
func (b *Built) Run(ctx context.Context, runner *process.Runner, spec process.Spec) (process.Outcome, error) {
	for tries := 1; ; tries++ {
		p, err := b.Start(ctx, runner, spec, process.Files{})
		var o process.Outcome
		if err == nil {
			o, err = p.Wait()
		}
		if !errors.Is(err, errTouched) || tries == 3 {
			return o, err
		}
	}
}

// Close removes the copies of the build. Every Run must have returned.
func (b *Built) Close() error {
	if b.copies == nil {
		return nil
	}
	return b.copies.close()
}
