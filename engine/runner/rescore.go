package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"pzl/engine/generic"
	"pzl/internal/judge"
	"pzl/internal/scratch"
	"pzl/store"
	"pzl/store/model"
)

const asScoredThen = ", as it was scored then"

// Rescorable lists the runs of a set whose outputs its present checker could judge, and has not.
func Rescorable(ctx context.Context, archive *store.Store, set model.Revision) (stale []model.Run, _ error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	if err != nil || set.Kind != generic.Kind.Name() || set.Settings.Interactor.Method != model.CheckDefault || set.Settings.Passes > 1 {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(run model.Run) bool {
		return run.Status == model.Running || run.Tally.Total() == 0 || run.RescoredFrom != 0 && run.Status == model.Interrupted
	})
	alike := make(map[int64]bool) // by revision
	for i, run := range runs {
		scoredSince := i+1 < len(runs) && runs[i+1].RescoredFrom == cmp.Or(run.RescoredFrom, run.ID)
		if scoredSince || run.Revision.CheckerDigest == set.CheckerDigest {
			continue
		}
		if _, known := alike[run.Revision.ID]; !known {
			if alike[run.Revision.ID], err = runsAlike(ctx, archive, run.Revision, set); err != nil {
				return nil, err
			}
		}
		if alike[run.Revision.ID] {
			stale = append(stale, run)
		}
	}
	return stale, nil
}

// runsAlike reports whether a program is built and run in the same way under two revisions, so that its outputs hold for both.
func runsAlike(ctx context.Context, archive *store.Store, a, b model.Revision) (bool, error) {
	then, thenErr := archive.Settings(ctx, a)
	now, nowErr := archive.Settings(ctx, b)
	then.CheckerTime = now.CheckerTime
	return a.Kind == b.Kind && reflect.DeepEqual(then.Protocol, now.Protocol), errors.Join(thenErr, nowErr)
}

// RescoreOptions steer Rescore.
type RescoreOptions struct {
	// RunMissing then runs each engine on the cases that its rescored run has no output for, unless that was stopped early.
	RunMissing bool
	Control
}

// Rescore has a set's present checker judge the kept outputs of each Rescorable run,. Each gets a new run, which takes its place in time.
func Rescore(ctx context.Context, archive *store.Store, set model.Revision, options RescoreOptions) ([]Outcome, error) {
	stale, err := Rescorable(ctx, archive, set)
	if err != nil {
		return nil, err
	}
	// Or a confined run would give way to one that is not, whose missing cases would then run free.
	options.Sandbox.On = options.Sandbox.On || slices.ContainsFunc(stale, func(run model.Run) bool { return run.Sandbox.On })
	s, err := newSession(ctx, archive, set, Options{Control: options.withDefaults()})
	if err != nil {
		return nil, err
	}
	defer s.close()
	task := judge.Task{Kind: set.Kind, Rechecking: true, Sandbox: s.Sandbox}
	if task.Settings, err = archive.Settings(ctx, set); err != nil {
		return nil, err
	}
	checker, err := judge.New(ctx, task)
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	for i := 0; i < len(stale) && err == nil; i++ {
		err = s.rescore(ctx, stale[i], task, checker)
	}
	if err == nil && options.RunMissing {
		err = s.runMissing(ctx)
	}
	return s.outcomes, err
}

// RescoredInPart lists the runs that RescoreOptions.RunMissing would finish.
func RescoredInPart(ctx context.Context, archive *store.Store, set model.Revision) ([]model.Run, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID, Status: model.Partial})
	runs = slices.DeleteFunc(runs, func(run model.Run) bool {
		return run.RescoredFrom == 0 || run.Finished() || run.Stopped != "" || run.Revision.Terms() != set.Terms()
	})
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	complete, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID, Status: model.Complete})
	return slices.DeleteFunc(runs, func(run model.Run) bool {
		return slices.ContainsFunc(complete, func(other model.Run) bool {
			return other.SameEntrant(run) && other.Seed == run.Seed && other.Terms() == run.Terms()
		})
	}), err
}

func (s *session) runMissing(ctx context.Context) error {
	runs, err := RescoredInPart(ctx, s.archive, s.set)
	for _, run := range runs {
		outcome, err := Resume(ctx, s.archive, run.ID, s.Control)
		if err != nil {
			return err
		}
		s.outcomes = append(slices.DeleteFunc(s.outcomes, func(o Outcome) bool { return o.Run.ID == run.ID }), outcome)
	}
	return err
}

func (s *session) rescore(ctx context.Context, source model.Run, task judge.Task, checker *judge.Judge) error {
	cases, err := s.casesAsIn(ctx, source)
	if err != nil || cases == nil {
		return err
	}
	run := source
	run.Revision, run.RescoredFrom, run.Build = s.set, cmp.Or(source.RescoredFrom, source.ID), s.Build
	run.Sandbox = sandboxOfBoth(source.Sandbox, s.Sandbox)
	if source.Revision.ListID != s.set.ListID && len(source.Selection) > 0 {
		run.Selection = cases
	}
	recorder, err := s.archive.StartRun(ctx, run, false)
	if err != nil {
		return err
	}
	e := &entrant{task: task, cases: run.Selection, oneOfMany: true}
	earlier := func(ctx context.Context, batch judge.Batch) ([]model.Result, error) {
		return s.keptResults(ctx, source, batch)
	}
	if err := s.record(ctx, e, recorder, cases, judge.Local{Judge: checker, Jobs: s.Jobs, Earlier: earlier}, nil); err != nil {
		return err
	}
	if source.Stopped != "" && !e.run.Finished() {
		e.run.Stopped = strings.TrimSuffix(source.Stopped, asScoredThen) + asScoredThen
		if err := s.archive.SetStopped(ctx, e.run, e.run.Stopped); err != nil {
			return err
		}
	}
	return s.conclude(ctx, e)
}

// casesAsIn finds the set's cases that a run has a result for, from the input as it is now.
func (s *session) casesAsIn(ctx context.Context, run model.Run) (model.Selection, error) {
	inputs := make(map[int64]uint64)
	err := s.archive.Outcomes(ctx, run, true, func(o model.Outcome) error {
		inputs[o.CaseID] = o.Terms.Input
		return nil
	})
	if err != nil {
		return nil, err
	}
	var spans []model.Span
	err = s.archive.CaseTerms(ctx, s.set, true, func(c model.Outcome) error {
		if input, ok := inputs[c.CaseID]; ok && input == c.Terms.Input {
			spans = append(spans, model.Span{First: c.CaseNo, Last: c.CaseNo})
		}
		return nil
	})
	return model.SelectionOf(spans), err
}

func (s *session) keptResults(ctx context.Context, run model.Run, batch judge.Batch) (results []model.Result, _ error) {
	for _, c := range batch.Cases {
		kept, err := s.archive.Result(ctx, run, c.ID)
		if err == nil && kept == nil {
			err = fmt.Errorf("run %d was removed while it was being scored again", run.ID)
		}
		if err == nil {
			kept.CaseNo = c.No
			results = append(results, kept.Result)
			err = s.extractOutput(ctx, kept.Output)
		}
		if err != nil {
			judge.DiscardOutputs(results)
			return nil, err
		}
	}
	return results, nil
}

func (s *session) extractOutput(ctx context.Context, output model.Content) error {
	if output.Large == nil {
		return nil
	}
	file, err := scratch.File("output")
	if err != nil {
		return err
	}
	output.Large.Path = file.Name()
	_, err = io.Copy(file, s.archive.OpenContent(ctx, output))
	return errors.Join(err, file.Close())
}
