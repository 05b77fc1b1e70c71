package report

import (
	"context"
	"math"

	"pzl/store"
	"pzl/store/model"
)

// Clearance is what a comparison says of regressions. With neither one nor a doubt,
// fresh runs of the versions on the set as it is now would show none either.
type Clearance struct {
	Regression bool
	Doubts     []Doubt
}

// Doubt is something that was not checked, and so keeps a regression from being ruled out.
type Doubt struct {
	Run    model.Run
	Reason Reason
	Cases  CaseCount // numbered as in the set's current revision
}

// Reason is why a result does not settle its case.
type Reason uint8

// The reasons.
const (
	settled       Reason = iota
	Unfinished           // the run stopped before its end
	NotRun               // the run has no result for the case
	OtherTerms           // it has one under other terms than the set has now, or than the baseline had
	NoAnswer             // the outputs differ, and there is no answer to judge them by
	CheckerFailed        // JE
	OddSign              // its score has the other sign than the baseline's, and counts as a gain
	reasons
)

// Gate decides whether the later runs of a comparison are clear of regressions.
func Gate(ctx context.Context, archive *store.Store, c *Comparison) (Clearance, error) {
	if c.Regression() {
		return Clearance{Regression: true}, nil
	}
	var clearance Clearance
	for _, f := range c.Runs {
		if run := f.Run; run.Tally.Total() < run.Selection.Count(run.Revision.Cases) {
			clearance.Doubts = append(clearance.Doubts, Doubt{Run: run, Reason: Unfinished})
		}
	}
	if len(clearance.Doubts) > 0 {
		return clearance, nil
	}
	set, err := archive.Set(ctx, c.Set)
	if err != nil {
		return clearance, err
	}
	for _, later := range c.Runs[1:] {
		a, err := auditRuns(ctx, archive, set, c.Runs[0].Run, later.Run)
		if err != nil {
			return clearance, err
		}
		doubts := a.doubts()
		// Scores with gaps in them prove nothing; a case that fails does.
		if a.versus.Changes[Regressed] > 0 || len(doubts) == 0 && a.versus.conclude(a.scale) == Worse {
			return Clearance{Regression: true}, nil
		}
		clearance.Doubts = append(clearance.Doubts, doubts...)
	}
	return clearance, nil
}

// audit goes through the cases that a set has now, and asks of each whether two runs settle it.
type audit struct {
	runs  [2]model.Run // the baseline, and the later one
	sides [2]side
	terms model.Terms // those that fresh runs would have
	scale Scale

	versus          Versus // on the cases that both settle
	lowest, highest float64
	unsettled       [2][reasons]CaseCount
}

func auditRuns(ctx context.Context, archive *store.Store, set model.Revision, baseline, later model.Run) (*audit, error) {
	terms := set.Terms()
	// Limits that were given to both runs stand, unless the set's own have changed since.
	if given := later.Terms().Limits; given == baseline.Terms().Limits && later.Revision.Terms().Limits == terms.Limits {
		terms.Limits = given
	}
	withTerms := !sameTerms(terms, baseline, later)
	sources := []source{casesOf(archive, set, withTerms), outcomesOf(archive, baseline, withTerms), outcomesOf(archive, later, withTerms)}
	scale := scaleOf(set.Settings.Objective, baseline, later)
	for {
		a := &audit{
			runs: [2]model.Run{baseline, later}, sides: [2]side{sideOf(baseline), sideOf(later)}, terms: terms, scale: scale,
			lowest: math.Inf(1), highest: math.Inf(-1),
		}
		err := merge(ctx, sources, 1, func(outcomes []*model.Outcome) error {
			a.add(outcomes[0], outcomes[1], outcomes[2])
			return nil
		})
		// What a failure counts as may have come from a case that the set no longer has.
		scale = scaleOver(scale.Objective, a.lowest, a.highest)
		if err != nil || a.versus.Changes[Fixed] == 0 || scale == a.scale {
			return a, err
		}
	}
}

// question says why one run's outcome may not be what a fresh run would give.
func (a *audit) question(run int, c, o *model.Outcome) Reason {
	if o == nil {
		return NotRun
	}
	own := a.sides[run]
	unlike := own.terms.Of(o.Terms).Unlike(a.terms.Of(c.Terms))
	if o.Verdict.Crashed() {
		unlike &= model.OtherInput
	}
	if unlike&^model.OtherLimits != 0 || !own.holdsUnder(o, a.terms.Limits) {
		return OtherTerms
	}
	// A result that a program gave among other cases holds only among the same ones.
	if own.batched && (own.terms.Input != a.terms.Input || a.runs[run].Status != model.Complete) {
		return OtherTerms
	}
	if o.Verdict == model.JE {
		return CheckerFailed
	}
	return settled
}

func (a *audit) add(c, before, after *model.Outcome) {
	was, is := a.question(0, c, before), a.question(1, c, after)
	// Nor may the later version owe its pass to more room than the baseline had.
	if is == settled && after.Verdict == model.AC &&
		(!a.sides[1].holdsUnder(after, a.sides[0].terms.Limits) || a.sides[0].batched && a.runs[1].Isolated) {
		is = OtherTerms
	}
	if was == settled && is == settled {
		a.compare(c, before, after)
		return
	}
	// Where cases are only right or wrong, one result can be enough.
	if !a.scale.Objective.Scored() && (is == settled && after.Verdict == model.AC || was == settled && before.Verdict.Failed()) {
		return
	}
	a.unsettled[0][was].add(c.CaseNo)
	a.unsettled[1][is].add(c.CaseNo)
}

func (a *audit) compare(c, before, after *model.Outcome) {
	var d Difference
	alike := pairing{alike: true}
	alike.describe(&d, before, after, a.scale)
	a.versus.add(a.scale, &d, 0)
	for _, o := range []*model.Outcome{before, after} {
		if o.HasScore {
			a.lowest, a.highest = min(a.lowest, o.Score), max(a.highest, o.Score)
		}
	}
	switch {
	case !d.Compares && (a.scale.Objective.Scored() || !before.Verdict.Failed()):
		a.unsettled[1][NoAnswer].add(c.CaseNo)
	case a.scale.oddSign([]*model.Outcome{before, after}) == 1:
		a.unsettled[1][OddSign].add(c.CaseNo)
	}
}

func (a *audit) doubts() (doubts []Doubt) {
	for i, run := range a.runs {
		for reason := settled + 1; reason < reasons; reason++ {
			if cases := a.unsettled[i][reason]; cases.Count > 0 {
				doubts = append(doubts, Doubt{run, reason, cases})
			}
		}
	}
	return doubts
}
