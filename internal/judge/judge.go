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
	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/store/model"
)

// Judge runs one engine version under one set's settings.
type Judge struct {
	task    Task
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
func New(ctx context.Context, task Task) (*Judge, error) {
	if reason := task.Settings.Unsupported; reason != "" {
		return nil, model.Inputf("this set cannot be run: %s\nits cases can still be shown and exported; "+
			"to judge a solution, use the problem's own tools", reason)
	}
	kind, err := registry.Find(task.Kind)
	if err != nil {
		return nil, program.Unavailablef("%v", err)
	}
	return newFor(ctx, kind, task)
}

func newFor(ctx context.Context, kind engine.Kind, task Task) (*Judge, error) {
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
		return model.Inputf("the objective %s needs scores, and the %s checker gives none; "+
			"use option Checker scorer:PATH, or option Objective exact", settings.Objective, checker.Describe(settings.Checker))
	}
	return nil
}

func (j *Judge) prepareEngine(ctx context.Context) (err error) {
	if j.task.Program != nil {
		j.program, err = program.Build(ctx, &j.runner, j.task.Program, j.task.Settings.Limits)
		return err
	}
	builtin, ok := registry.FindEngine(j.task.Builtin)
	if !ok || builtin.Kind != j.task.Kind {
		return program.Unavailablef("this build of pzl has no built-in %s for %s cases", j.task.Builtin, j.task.Kind)
	}
	j.solvers.New = func() any { return builtin.NewSolver() }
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
func (j *Judge) Run(ctx context.Context, batch Batch) ([]model.Result, error) {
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
		DiscardOutputs(results)
		return nil, err
	}
	scored := j.task.Settings.Objective.Scored()
	var digest int64
	if j.program != nil && j.traits.ManyPerProcess && !j.task.Isolate {
		digest = batch.Digest()
	}
	for i := range results {
		r := &results[i]
		r.CaseID, r.CaseNo, r.Batch = batch.Cases[i].ID, batch.Cases[i].No, digest
		if scored && r.Verdict.Failed() {
			r.HasScore, r.Score = false, 0
		}
	}
	return results, nil
}
