package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/scratch"
	"pzl/store/model"
)

var validatorLimits = model.Limits{Time: time.Minute, MemoryMB: 2048, OutputMB: 64}

// Validator is one of a set's input validators. It is safe for concurrent use.
type Validator struct {
	model.Validator
	// Unusable says why it cannot be run here. Such a one vouches for nothing.
	Unusable string
	// Broken says that it is Unusable by its own fault, and so would be on any machine.
	Broken bool

	runner *process.Runner
	built  *program.Built
}

// Validators are all of a set's.
type Validators []*Validator

// NewValidators builds a set's validators. One that does not build is no error, but Unusable. The vetting may be nil.
func NewValidators(ctx context.Context, runner *process.Runner, vetting *model.Vetting) (all Validators, err error) {
	if vetting == nil {
		return nil, nil
	}
	for _, declared := range vetting.Validators {
		v := &Validator{Validator: declared, runner: runner}
		all = append(all, v)
		if declared.Program == nil {
			v.Unusable = declared.Reason
			continue
		}
		v.built, err = program.Build(ctx, runner, declared.Program, validatorLimits)
		if model.IsInput(err) {
			v.Unusable, v.Broken = err.Error(), !errors.Is(err, program.ErrUnavailable)
		} else if err != nil {
			return nil, errors.Join(err, all.Close())
		}
	}
	return all, nil
}

// Close removes the copies of their builds.
func (all Validators) Close() (err error) {
	for _, v := range all {
		if v.built != nil {
			err = errors.Join(err, v.built.Close())
		}
	}
	return err
}

// ArgsFor are its arguments for the input of some name.
func (v *Validator) ArgsFor(vetting *model.Vetting, input string) (args []string) {
	for _, given := range vetting.Args {
		if (given.Validator == "" || given.Validator == v.Name) && slices.Contains(given.Inputs, input) {
			args = append(args, given.Args...)
		}
	}
	return args
}

// Validate gives AC for a valid input and WA for one that the validator rejects, as it may by an assertion.
// It gives JE if the validator is unusable, fails to start, breaks a limit or seems to be stopped by the sandbox.
// The files are put in its folder.
func (v *Validator) Validate(ctx context.Context, input model.Content, args []string, files ...model.ProgramFile) (Finding, error) {
	if v.built == nil {
		return Finding{Judgement: broken("%s", v.Unusable)}, nil
	}
	spec := v.built.Spec
	spec.Argv, spec.Stdin, spec.MergeStderr = slices.Concat(spec.Argv, args), input, true
	if len(files) > 0 {
		dir, err := scratch.Dir("validate")
		if err != nil {
			return Finding{}, err
		}
		defer func() { _ = scratch.RemoveAll(dir) }() // at worst a temporary folder stays
		if err := program.WriteFiles(&model.Program{Files: files}, dir); err != nil {
			return Finding{}, err
		}
		spec.Dir = dir
	}
	o, err := v.built.Run(ctx, v.runner, spec)
	defer process.Discard(o.Output)
	r, err := replyOf(o, err, true)
	if err != nil {
		return Finding{}, err
	}
	accepting := 0
	if v.Method == model.CheckKattis {
		accepting = 42
	}
	note := r.sandboxNote(v.runner.Sandbox)
	switch {
	case note != "" && (r.failure != "" || r.code != accepting):
		return Finding{Judgement: broken("%s%s", r.explain(cmp.Or(r.failure, fmt.Sprint("exit code ", r.code))), note)}, nil
	case r.failure != "" && r.signal == "":
		return Finding{Judgement: broken("%s", r.explain(r.failure))}, nil
	case r.signal != "":
		return Finding{Judgement: wrong("%s", r.explain(r.failure))}, nil
	case r.code == accepting:
		return Finding{Judgement: accepted}, nil
	case r.code == notRunnable || r.code == notFound || r.shows(startFailures):
		return Finding{Judgement: broken("%s", r.explain("it failed to start"))}, nil
	}
	return Finding{Judgement: decided(model.WA, r.printed, fmt.Sprintf("exit code %d, where a valid input gets %d", r.code, accepting))}, nil
}
