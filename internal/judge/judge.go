// Package judge turns batches of cases into results. Local runs and remote
// workers both go through it, so a verdict does not depend on where it was reached.
package judge

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/checker"
	"pzl/internal/fault"
	"pzl/internal/model"
	"pzl/internal/process"
	"pzl/internal/program"
)

// Judge runs one engine version under one set's settings.
type Judge struct {
	task    model.Task
	puzzle  engine.Puzzle // nil for the generic kind
	traits  engine.Traits
	solvers sync.Pool        // of the built-in version
	program *program.Built   // nil for a built-in
	checker *checker.Checker // nil when the puzzle checks for itself, or nothing is checked
	runner  process.Runner
	effort  effort
}

// New builds the task's engine and checker. A mistake of the user's is an input
// error, among them a *program.CompileError and those that match program.ErrUnavailable.
func New(ctx context.Context, task model.Task) (*Judge, error) {
	if reason := task.Settings.Unsupported; reason != "" {
		return nil, fault.Inputf("this set cannot be run: %s\nits cases can still be shown and exported; "+
			"to judge a solution, use the problem's own tools", reason)
	}
	kind, err := registry.Find(task.Kind)
	if err != nil {
		return nil, program.Unavailablef("%v", err)
	}
	return newFor(ctx, kind, task)
}

func newFor(ctx context.Context, kind engine.Kind, task model.Task) (*Judge, error) {
	task.Settings.Limits = task.Settings.Limits.WithDefaults()
	j := &Judge{task: task, effort: effortFor(task.Settings.Limits)}
	if puzzle, ok := kind.(engine.Puzzle); ok {
		j.puzzle, j.traits = puzzle, puzzle.Traits()
	}
	err := j.prepareChecker(ctx)
	if err == nil {
		err = j.prepareEngine(ctx)
	}
	if err != nil {
		_ = j.Close() // the first failure is the one to report
		return nil, err
	}
	return j, nil
}

func (j *Judge) prepareChecker(ctx context.Context) (err error) {
	settings := j.task.Settings
	if j.task.Blessing || j.puzzle != nil && settings.Checker.Method == model.CheckDefault {
		return nil
	}
	if j.checker, err = checker.New(ctx, &j.runner, settings); err != nil {
		return err
	}
	if j.puzzle == nil && settings.Objective.Scored() && !checker.CanScore(settings.Checker) {
		return fault.Inputf("the objective %s needs scores, and the %s checker gives none; "+
			"use --checker scorer:PATH, or --objective exact", settings.Objective, checker.Describe(settings.Checker))
	}
	return nil
}

func (j *Judge) prepareEngine(ctx context.Context) (err error) {
	if j.task.Program != nil {
		j.program, err = program.Build(ctx, &j.runner, j.task.Program, j.task.Settings.Limits)
		return err
	}
	if j.puzzle == nil {
		return program.Unavailablef("the %s kind has no built-in engine; name a program with --engine", j.task.Kind)
	}
	if j.task.Builtin < 1 || j.task.Builtin > len(j.traits.Versions) {
		return program.Unavailablef("this build of pzl has no built-in %s@%d; its newest is @%d", j.task.Kind, j.task.Builtin, len(j.traits.Versions))
	}
	j.solvers.New = func() any { return j.puzzle.NewSolver(j.task.Builtin) }
	return nil
}

// Warnings names the limits that this machine cannot enforce, and what the programs may depend on that is not kept.
func (j *Judge) Warnings() []string {
	if j.program == nil {
		return j.checker.Warnings()
	}
	return slices.Concat(process.Warnings(j.task.Settings.Limits), j.program.Warnings, j.checker.Warnings())
}

// Close frees what the judge holds. Every Run must have returned.
func (j *Judge) Close() error {
	err := j.runner.Close()
	if j.program != nil {
		err = errors.Join(err, j.program.Close())
	}
	if j.checker != nil {
		err = errors.Join(err, j.checker.Close())
	}
	return err
}

// Run judges a batch and returns one result for each case, in order. It is safe
// for concurrent use. An error is ctx's or pzl's own, never a verdict. The file
// of a large output belongs to the caller.
func (j *Judge) Run(ctx context.Context, batch model.Batch) ([]model.Result, error) {
	results := make([]model.Result, len(batch.Cases))
	var err error
	switch {
	case j.program == nil:
		err = j.runBuiltin(ctx, batch, results)
	case j.traits.ManyPerProcess && !j.task.Isolate && len(batch.Cases) > 1:
		err = j.runTogether(ctx, batch, results)
	default:
		for i := 0; i < len(results) && err == nil; i++ {
			results[i], _, err = j.runAlone(ctx, batch.File, &batch.Cases[i])
		}
	}
	if err != nil {
		for i := range results {
			process.Discard(results[i].Output)
		}
		return nil, err
	}
	scored := j.task.Settings.Objective.Scored()
	for i := range results {
		r := &results[i]
		r.CaseID, r.CaseNo = batch.Cases[i].ID, batch.Cases[i].No
		if scored && r.Verdict.Failed() {
			r.HasScore, r.Score = false, 0
		}
	}
	return results, nil
}
