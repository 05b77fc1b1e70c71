package report

import (
	"context"
	"math"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// The two runs of an audit.
const (
	baseline = iota
	later
)

// audit goes through the cases that a set has now, and asks of each whether two runs settle it.
type audit struct {
	runs    [2]model.Run
	sides   [2]side
	pairing pairing
	terms   model.Terms // those that fresh runs would have
	marks   bool        // the set has bounded points
	scale   Scale
	rivals  []side // of the other runs compared, whose scores may be a case's best

	regressed       bool
	versus          Delta // on the cases that both settle
	lowest, highest float64
	untried         []int
	unsettled       [2][reasons]CaseCount
}

func auditRuns(ctx context.Context, archive *store.Store, set model.Revision, before, after model.Run, rivals []model.Run) (*audit, error) {
	terms := set.Terms()
	// Limits that were given to both runs stand, unless the set's own have changed since.
	// A rescored run has today's revision, whatever the set's limits were when it ran.
	if given := after.Terms().Limits; given == before.Terms().Limits && after.RescoredFrom == 0 && after.Revision.Terms().Limits == terms.Limits {
		terms.Limits = given
	}
	withTerms := !sameTerms(terms, before, after) || !sameTerms(terms, rivals...)
	sources := []source{casesOf(archive, set, withTerms), outcomesOf(archive, before, withTerms), outcomesOf(archive, after, withTerms)}
	var rivalSides []side
	for _, rival := range rivals {
		sources, rivalSides = append(sources, outcomesOf(archive, rival, withTerms)), append(rivalSides, sideOf(rival))
	}
	scale := scaleOf(set.Settings.Objective, set.Settings.RankBy, before, after)
	for {
		a := &audit{
			runs: [2]model.Run{before, after}, sides: [2]side{sideOf(before), sideOf(after)}, pairing: pair(before, after),
			terms: terms, marks: hasMarks(set), scale: scale, rivals: rivalSides, lowest: math.Inf(1), highest: math.Inf(-1),
		}
		err := merge(ctx, sources, 1, func(outcomes []*model.Outcome) error {
			a.add(outcomes[0], outcomes[1], outcomes[2], outcomes[3:])
			return nil
		})
		// What a failure counts as may have come from a case that the set no longer has.
		if a.lowest <= a.highest && scale.Objective.Scored() {
			scale = scaleOver(scale.Objective, scale.RankBy, a.lowest, a.highest)
		}
		if err != nil || scale == a.scale || a.versus.Changes[Fixed] == 0 && scale.RankBy != model.ByLog {
			return a, err
		}
	}
}

func (a *audit) regression() bool {
	if a.marks {
		return a.regressed || a.pointsHold(baseline) && a.pointsHold(later) && comparePoints(a.runs[later], a.runs[baseline]) < 0
	}
	return a.regressed || a.versus.conclude(a.scale) == Worse
}

// pointsHold reports whether a run's points are those that a fresh run would earn.
func (a *audit) pointsHold(run int) bool {
	cases := a.unsettled[run]
	cases[settled] = CaseCount{}
	return a.runs[run].Grade.HasPoints && a.sides[run].terms.Unlike(a.terms)&^model.OtherLimits == 0 && cases == [reasons]CaseCount{}
}

// judgedAsNow reports whether an outcome had the input, answer and checker that its case has now, as far as they bear on it.
func (a *audit) judgedAsNow(run int, c, o *model.Outcome) bool {
	unlike := a.sides[run].terms.Of(o.Terms).Unlike(a.terms.Of(c.Terms)) &^ model.OtherLimits
	return unlike == 0 || o.Verdict.Crashed() && !unlike.Has(model.OtherInput)
}

// question says why one run's outcome may not be what a fresh run would give.
func (a *audit) question(run int, c, o *model.Outcome) Reason {
	own := a.sides[run]
	switch {
	case o == nil:
		return NotRun
	case !a.judgedAsNow(run, c, o) || !own.holdsUnder(o, a.terms.Limits):
		return OtherTerms
	// A result that a program gave among other cases holds only among the same ones.
	case own.batched && (own.terms.Input != a.terms.Input || a.runs[run].Status != model.Complete || o.Stitched):
		return OtherTerms
	case o.Verdict == model.JE || inSomeRepeat(o, func(one model.Outcome) bool { return one.Verdict == model.JE }):
		return CheckerFailed
	case o.Busy || inSomeRepeat(o, func(one model.Outcome) bool { return one.Busy }):
		return BusyMachine
	default:
		return settled
	}
}

func inSomeRepeat(o *model.Outcome, is func(model.Outcome) bool) bool {
	return o.Repeats != nil && slices.ContainsFunc(o.Repeats.Each, is)
}

// noteUntriedSeeds is for a case that both runs fail: the baseline might pass with a seed that only the later run had.
func (a *audit) noteUntriedSeeds(after *model.Outcome) {
	for i, o := range eachOf(after) {
		seed := a.sides[later].seeds[i]
		if o.Verdict.Failed() && !slices.Contains(a.sides[baseline].seeds, seed) && !slices.Contains(a.untried, seed) {
			a.untried = append(a.untried, seed)
		}
	}
}

func (a *audit) add(c, before, after *model.Outcome, rivals []*model.Outcome) {
	var d Difference
	if before != nil && after != nil {
		a.pairing.describe(&d, before, after, a.scale)
		a.regressed = a.regressed || d.Change == Regressed && a.judgedAsNow(later, c, after)
	}
	was, is := a.question(baseline, c, before), a.question(later, c, after)
	// The later version may not owe its pass to more room than the baseline had.
	if is == settled && after.Verdict == model.AC {
		if a.sides[later].mayShare && a.runs[later].Isolated && !a.runs[baseline].Isolated {
			is = OtherTerms
		} else if !a.sides[later].holdsUnder(after, a.sides[baseline].terms.Limits) {
			a.unsettled[baseline][OtherTerms].add(c.CaseNo)
			return
		}
	}
	switch {
	case was == settled && is == settled:
		a.compare(c, before, after, rivals)
	case a.scale.Objective.Scored() || a.marks || (is != settled || after.Verdict != model.AC) && (was != settled || !before.Verdict.Failed() || before.Repeats != nil):
		// Only where cases are right or wrong is one result enough: the later version's pass, or the baseline's failure.
		a.unsettled[baseline][was].add(c.CaseNo)
		a.unsettled[later][is].add(c.CaseNo)
	}
}

// compare takes two outcomes that both hold under today's terms.
func (a *audit) compare(c, before, after *model.Outcome, rivals []*model.Outcome) {
	var d Difference
	alike := a.pairing
	alike.alike = true
	alike.describe(&d, before, after, a.scale)
	best := a.scale.better(a.scale.better(nil, before), after)
	for i, o := range rivals {
		if side := a.rivals[i]; o != nil && side.terms.Of(o.Terms).Unlike(a.terms.Of(c.Terms))&^model.OtherLimits == 0 && side.holdsUnder(o, a.terms.Limits) {
			best = a.scale.better(best, o)
		}
	}
	a.scale.weigh(&d, best)
	a.versus.add(a.scale, &d, 0)
	a.regressed = a.regressed || d.Change == Regressed
	if before.Verdict.Failed() && after.Verdict.Failed() {
		a.noteUntriedSeeds(after)
	}
	both := []*model.Outcome{baseline: before, later: after}
	for _, o := range both {
		if o.HasScore {
			a.lowest, a.highest = min(a.lowest, o.Score), max(a.highest, o.Score)
		}
		if o.Repeats != nil && o.Repeats.Scores != nil {
			a.lowest, a.highest = min(a.lowest, slices.Min(o.Repeats.Scores)), max(a.highest, slices.Max(o.Repeats.Scores))
		}
	}
	if !d.Compares && (a.scale.Objective.Scored() || !before.Verdict.Failed() || before.Repeats != nil) {
		a.unsettled[later][NoAnswer].add(c.CaseNo)
	}
	a.scale.oddSigns(both, func(run int) {
		if run == later {
			a.unsettled[later][OddSign].add(c.CaseNo)
		}
	})
}

func (a *audit) doubts() (doubts []Doubt) {
	for i, run := range a.runs {
		if run.Tally.Total() < run.Selection.Count(run.Revision.Cases) {
			doubts = append(doubts, Doubt{Run: run, Reason: Unfinished})
			continue
		}
		for reason := settled + 1; reason < reasons; reason++ {
			if cases := a.unsettled[i][reason]; cases.Count > 0 {
				doubts = append(doubts, Doubt{Run: run, Reason: reason, Cases: cases})
			}
		}
	}
	for i, run := range a.runs {
		if a.marks && !a.pointsHold(i) && !slices.ContainsFunc(doubts, func(d Doubt) bool { return d.Run.ID == run.ID }) {
			doubts = append(doubts, Doubt{Run: run, Reason: NoPoints})
		}
	}
	if a.untried != nil {
		doubts = append(doubts, Doubt{Run: a.runs[baseline], Reason: SeedsNotRun, Seeds: slices.Sorted(slices.Values(a.untried))})
	}
	if a.runs[baseline].OnlyRejected() && a.runs[later].Tally[model.AC] == 0 {
		doubts = append(doubts, Doubt{Run: a.runs[baseline], Reason: OnlyRejected})
	}
	return doubts
}
