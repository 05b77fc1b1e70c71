// Package judge turns batches of cases into results: it says which cases go together, and by which
// protocol an engine gets them. Local runs and remote workers both go through it, so a verdict does
// not depend on where it was reached. It never touches the archive or the network.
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

// protocol is a way to give cases to an engine. It fills in a result for each case of the batch.
type protocol func(ctx context.Context, batch Batch, results []model.Result) error

// Judge runs one engine version under one set's settings.
type Judge struct {
	task       Task
	rules      engine.Puzzle
	traits     engine.Traits
	batching   Batching
	solvers    sync.Pool        // of the built-in version
	program    *program.Built   // nil for a built-in
	checker    *checker.Checker // nil when the puzzle checks for itself, or nothing is checked
	interactor *checker.Checker // nil unless the set is interactive
	runner     process.Runner
	effort     effort
}

// New builds the task's engine and checker. A mistake of the user's is an input
// error, among them a *program.CompileError and those that match program.ErrUnavailable.
func New(ctx context.Context, task Task) (*Judge, error) {
	if reason := task.Settings.Unsupported; reason != "" {
		return nil, model.Inputf("this set cannot be run: %s\nits cases can still be shown and exported; "+
			"if an older pzl imported it, import it again, and otherwise use the problem's own tools", reason)
	}
	rules, err := registry.Rules(task.Kind)
	if err != nil {
		return nil, program.Unavailablef("%v", err)
	}
	task.Sandbox, err = task.sandboxUnder(ctx)
	if err != nil {
		return nil, err
	}
	if err := program.CheckSandbox(task.Sandbox); err != nil {
		return nil, err
	}
	task.Settings.Limits = task.Settings.Limits.WithDefaults()
	traits := rules.Traits()
	j := &Judge{task: task, rules: rules, traits: traits, batching: task.batchingFor(traits), effort: effortFor(task.Settings.Limits)}
	j.runner.Sandbox = task.Sandbox
	if task.Rechecking {
		err = j.checkRecheckable()
	} else {
		err = j.checkProtocol()
	}
	if err == nil {
		err = j.prepareChecker(ctx)
	}
	if err == nil && !task.Rechecking {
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
	if settings.Interactor.Method != model.CheckDefault {
		j.interactor, err = checker.NewInteractor(ctx, &j.runner, settings)
		if err != nil || settings.Interactor.Method != model.CheckTestlib {
			return err
		}
	}
	if j.task.Blessing || !j.traits.Opaque && settings.Checker.Method == model.CheckDefault {
		return nil
	}
	j.checker, err = checker.New(ctx, &j.runner, settings)
	if err != nil {
		return err
	}
	if j.traits.Opaque && settings.Objective.Scored() && !checker.CanScore(settings.Checker) && j.interactor == nil && settings.Scoring == nil {
		return model.Inputf("the objective %s needs scores, and the %s checker gives none; "+
			"use option Checker scorer:PATH, or option Objective exact", settings.Objective, checker.Describe(settings.Checker))
	}
	return nil
}

func (j *Judge) prepareEngine(ctx context.Context) (err error) {
	if j.task.Program != nil {
		j.program, err = program.BuildSolution(ctx, &j.runner, j.task.Program, j.task.Settings)
		if err == nil {
			j.program.Spec, err = j.task.withParams(j.program.Spec)
		}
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
	s := j.task.Settings
	warnings := slices.Concat(process.Warnings(s.Limits), j.program.Warnings, j.checker.Warnings(), j.interactor.Warnings())
	if s.Interactor.Method == model.CheckTester && !s.Objective.Scored() {
		warnings = append(warnings, "the set has a tester, but its versions rank by accepted cases until it is given option Objective max or min")
	}
	return warnings
}

// Close frees what the judge holds. Every Run must have returned.
func (j *Judge) Close() error {
	err := j.runner.Close()
	if j.program != nil {
		err = errors.Join(err, j.program.Close())
	}
	return errors.Join(err, j.checker.Close(), j.interactor.Close())
}

func (j *Judge) protocolFor(batch Batch) protocol {
	switch {
	case j.program == nil:
		return j.runBuiltin
	case j.interactor != nil || j.task.Settings.Passes > 1:
		return j.runInPasses
	case j.batching.Shared && len(batch.Cases) > 1:
		return j.runTogether
	default:
		return j.runSingly
	}
}

// Run judges a batch and returns one result for each case, in order. It is safe
// for concurrent use. An error is ctx's or pzl's own, never a verdict. The file
// of a large output belongs to the caller.
func (j *Judge) Run(ctx context.Context, batch Batch) ([]model.Result, error) {
	if j.task.Rechecking {
		return nil, errors.New("a judge that was made for rechecking has no engine to run")
	}
	results := make([]model.Result, len(batch.Cases))
	run := j.protocolFor(batch)
	if err := run(ctx, batch, results); err != nil {
		DiscardOutputs(results)
		return nil, err
	}
	var digest int64
	if j.batching.Shared {
		digest = batch.Digest()
	}
	for i := range results {
		r := &results[i]
		r.CaseID, r.CaseNo, r.Batch = batch.Cases[i].ID, batch.Cases[i].No, digest
		if r.Verdict.Failed() {
			j.settleFailure(&batch.File, &batch.Cases[i], r)
		}
	}
	return results, nil
}

func (j *Judge) settleFailure(file *model.File, c *model.Case, r *model.Result) {
	j.noteDenial(r)
	if j.traits.Opaque {
		r.Message += noteEncoding(c)
	}
	if j.task.Settings.Objective.Scored() && file.Worth == nil { // a partial answer keeps its points
		r.HasScore, r.Score = false, 0
	}
}
