package report

import (
	"context"
	"slices"

	"pzl/store/model"
)

// Finding is what a matrix shows of one version.
type Finding uint8

// The findings. The results of a version count only with one of those up to Undecided.
const (
	Passes       Finding = iota + 1 // it passes every case, and nothing says that it should not
	Caught                          // it is wrong, and fails a case
	Uncaught                        // its package promises that it fails, and it passes every case
	Contradicted                    // its package promises that it passes, and it fails a case
	Tolerated                       // it fails a case, which its package allows and does not ask
	Undecided                       // it fails no case, and some of its results do not count
	Incomplete                      // it has no complete run
	Outdated                        // its complete runs were under other terms
	Untried                         // a solution of the set's own with no run
	NotBuilt
)

// MatrixVersion is one version with one choice of parameters, or a solution that has no run.
type MatrixVersion struct {
	// Run is as in a Standing or, without a complete one, the newest. With no run, it has at most its Engine.
	Run model.Run
	// Unlike is how the run's terms differ from those of the matrix.
	Unlike  model.Mismatch
	Promise *model.Promise      // nil if there is none
	Failure *model.BuildFailure // nil unless it is NotBuilt
	Finding Finding
	Wrong   bool
	// Fails and Open are the cases that it fails, and those with no result that counts.
	Fails, Open CaseCount
}

// Counts reports whether the version has a complete run under the terms of the matrix.
func (v *MatrixVersion) Counts() bool { return v.Run.Status == model.Complete && v.Unlike == 0 }

// OnlyCatcher is the number of the case without which a wrong solution would pass, or 0 if there is none such.
func (v *MatrixVersion) OnlyCatcher() int64 {
	if v.Finding != Caught || v.Fails.Count != 1 || v.Open.Count > 0 {
		return 0
	}
	return v.Fails.First
}

func (m *Matrix) findVersions(ctx context.Context) error {
	all, err := m.archive.Runs(ctx, model.RunFilter{SetID: m.Set.SetID})
	if err != nil {
		return err
	}
	solutions, err := m.archive.Solutions(ctx, m.Set)
	if err != nil {
		return err
	}
	failures, err := m.archive.BuildFailures(ctx, m.Set)
	if err != nil {
		return err
	}
	reference := referenceTerms(m.Set, all)
	m.Limits, m.Solutions = reference.Limits, solutions
	var counted, others []MatrixVersion
	for _, run := range inVersionOrder(runOfEachEntrant(m.Set, all)) {
		v := MatrixVersion{Run: run, Unlike: run.Terms().Unlike(reference), Promise: promiseAmong(solutions, run.Engine)}
		if v.Counts() {
			counted = append(counted, v)
		} else {
			others = append(others, v)
		}
	}
	m.Versions = slices.Concat(counted, others, withoutRuns(solutions, failures, all))
	return nil
}

func runOfEachEntrant(set model.Revision, all []model.Run) (runs []model.Run) {
	for _, s := range standingsAmong(set, all) {
		runs = append(runs, s.Run)
	}
	for _, run := range slices.Backward(all) {
		if !slices.ContainsFunc(runs, run.SameEntrant) {
			runs = append(runs, withRepeats(run, all))
		}
	}
	return runs
}

func promiseAmong(solutions []model.Solution, engine model.EngineVersion) *model.Promise {
	for i, solution := range solutions {
		if solution.Engine.ID == engine.ID && !solution.Promise.Unknown {
			return &solutions[i].Promise
		}
	}
	return nil
}

// withoutRuns lists the set's own solutions that have no run, and then the other files that did not build and have not since.
func withoutRuns(solutions []model.Solution, failures []model.BuildFailure, all []model.Run) (versions []MatrixVersion) {
	failures = slices.DeleteFunc(failures, func(f model.BuildFailure) bool {
		return slices.ContainsFunc(all, func(run model.Run) bool {
			return run.Engine.Origin == f.Origin && !run.Engine.Superseded && !run.StartedAt.Before(f.At)
		})
	})
	for _, solution := range solutions {
		engine := solution.Engine
		if slices.ContainsFunc(all, func(run model.Run) bool { return run.Engine.ID == engine.ID }) {
			continue
		}
		v := MatrixVersion{Run: model.Run{Engine: engine}, Promise: promiseAmong(solutions, engine)}
		// The failure of an earlier version says nothing of this one.
		if at := slices.IndexFunc(failures, func(f model.BuildFailure) bool { return f.Origin == engine.Origin }); at >= 0 {
			if failures[at].Label == engine.Label() {
				v.Failure = new(failures[at])
			}
			failures = slices.Delete(failures, at, at+1)
		}
		versions = append(versions, v)
	}
	for i := range failures {
		versions = append(versions, MatrixVersion{Failure: &failures[i]})
	}
	return versions
}

// judge fills in all that follows from the version's cells.
func (v *MatrixVersion) judge(cells []Cell) {
	for i, cell := range cells {
		if cell.Fails() {
			v.Fails.add(int64(i + 1))
		} else if !cell.Counts {
			v.Open.add(int64(i + 1))
		}
	}
	fails := v.Fails.Count > 0
	v.Wrong = v.Promise == nil && fails || v.Promise != nil && v.isPromisedWrong(fails)
	switch {
	case v.Failure != nil:
		v.Finding = NotBuilt
	case v.Run.ID == 0:
		v.Finding = Untried
	case v.Run.Status != model.Complete:
		v.Finding = Incomplete
	case v.Unlike != 0:
		v.Finding = Outdated
	case fails && v.Wrong:
		v.Finding = Caught
	case fails && slices.ContainsFunc(v.Promise.Allowed, model.Verdict.Failed):
		v.Finding = Tolerated
	case fails:
		v.Finding = Contradicted
	case v.Open.Count > 0:
		v.Finding = Undecided
	case v.Wrong:
		v.Finding = Uncaught
	default:
		v.Finding = Passes
	}
}

func (v *MatrixVersion) isPromisedWrong(fails bool) bool {
	asksFailure := func(required []model.Verdict) bool { return len(required) > 0 && !slices.Contains(required, model.AC) }
	if asksFailure(v.Promise.Required) || slices.ContainsFunc(v.Promise.Rules, func(r model.Rule) bool { return asksFailure(r.Required) }) {
		return true
	}
	// A solution that is to earn only some of the points may do so with every case accepted.
	grade := v.Run.Grade
	scoresLess := v.Run.Revision.Settings.Objective.Scored() || grade.HasPoints && grade.Max != nil && grade.Points < *grade.Max
	return v.Promise.Partial && (fails || !v.Counts() || v.Open.Count > 0 || !scoresLess)
}
