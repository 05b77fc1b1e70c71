package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

// Attempt is one run's result on a case.
type Attempt struct {
	Run    model.Run
	Result *model.StoredResult
	Change Change // from its predecessor, an earlier attempt by the same program with the same parameters
	First  bool   // there is no such attempt, and so no Change
	Before string // the predecessor's version
	// Skipped are the program's versions between the two, which have no comparable result on the case.
	Skipped []string
	Best    bool // in a scored set: it is under the set's terms, and no other attempt under them has a better score

	outcome model.Outcome
}

// CaseHistory returns every result on record for one of a revision's cases, in version order.
func CaseHistory(ctx context.Context, archive *store.Store, set model.Revision, c model.StoredCase) ([]Attempt, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	if err != nil {
		return nil, err
	}
	versions, err := archive.Engines(ctx)
	if err != nil {
		return nil, err
	}
	reference, finder := referenceTerms(set, runs), newAttemptFinder(archive, c.ID)
	var attempts []Attempt
	lines := make(map[string][]Attempt) // by the program's name and parameters
	for _, run := range inVersionOrder(runs) {
		attempt, err := finder.find(ctx, run)
		if err != nil {
			return nil, err
		}
		if attempt == nil {
			continue
		}
		line := run.Engine.Name + " " + sortedParams(run)
		before := attempt.predecessor(lines[line])
		attempt.First = before == nil
		if before != nil {
			attempt.Change, attempt.Before = attempt.against(*before).Change, before.Run.Engine.Label()
			attempt.Skipped = versionsBetween(versions, before.Run.Engine, run.Engine)
		}
		attempts, lines[line] = append(attempts, *attempt), append(lines[line], *attempt)
	}
	terms, err := archive.TermsOf(ctx, set, c)
	markBest(attempts, set.Settings.Objective, reference.Of(terms))
	return attempts, err
}

// predecessor picks what to set an attempt against from the earlier ones of its program and parameters: the nearest
// with its seed that compares, since a version in between may have run under other terms. Failing that, it is a version
// that passed on other seeds what this one fails, or else the nearest with its seed, or nil.
func (a Attempt) predecessor(earlier []Attempt) (nearest *Attempt) {
	for i, before := range slices.Backward(earlier) {
		if before.Run.Seed != a.Run.Seed {
			continue
		}
		// An unjudged output compares only with its like, and to look back for one would hide that it changed.
		if a.Result.Verdict == model.Unjudged || a.against(before).Compares {
			return &earlier[i]
		}
		nearest = cmp.Or(nearest, &earlier[i])
	}
	return cmp.Or(a.brokenOnOtherSeeds(earlier), nearest)
}

// brokenOnOtherSeeds is the nearest attempt by another version that compares, if this one is a regression from all its seeds.
// No other change is told across seeds: one seed that passes does not show a fix.
func (a Attempt) brokenOnOtherSeeds(earlier []Attempt) *Attempt {
	if !a.Result.Verdict.Failed() {
		return nil
	}
	for i, before := range slices.Backward(earlier) {
		d := a.against(before)
		switch {
		case before.Run.Engine.ID == a.Run.Engine.ID || !d.Compares:
		case d.Change == Regressed && !before.failsOnARepeat(earlier):
			return &earlier[i]
		default:
			return nil
		}
	}
	return nil
}

// failsOnARepeat reports whether the same version and parameters failed, in one of the attempts, what they passed in this one.
func (a Attempt) failsOnARepeat(attempts []Attempt) bool {
	return slices.ContainsFunc(attempts, func(other Attempt) bool {
		return other.Run.SameEntrant(a.Run) && other.against(a).Change == Regressed
	})
}

func (a Attempt) against(before Attempt) (d Difference) {
	pairing := pair(before.Run, a.Run)
	pairing.describe(&d, &before.outcome, &a.outcome, Scale{})
	return d
}

// LastPassed is the latest of the earlier attempts by a failure's program that was accepted and compares with it, or nil.
// One with the same parameters and seed comes first, as another may pass where this one never did; then one with the same parameters.
// A pass on another seed counts only if its version failed on none.
func LastPassed(earlier []Attempt, failed Attempt) *Attempt {
	if !failed.Result.Verdict.Failed() {
		return nil
	}
	var otherSeed, otherParams *Attempt
	for i, a := range slices.Backward(earlier) {
		sameParams := a.Run.Params.Equal(failed.Run.Params)
		switch {
		case a.Result.Verdict != model.AC || a.Run.Engine.Name != failed.Run.Engine.Name || failed.against(a).Change != Regressed:
		case sameParams && a.Run.Seed == failed.Run.Seed:
			return &earlier[i]
		case otherSeed != nil || a.Run.SameEntrant(failed.Run) || a.failsOnARepeat(earlier):
		case sameParams:
			otherSeed = &earlier[i]
		case otherParams == nil:
			otherParams = &earlier[i]
		}
	}
	return cmp.Or(otherSeed, otherParams)
}

func markBest(attempts []Attempt, objective model.Objective, terms model.Terms) {
	scale := Scale{Objective: objective}
	counts := func(a Attempt) bool {
		return objective.Scored() && a.Result.Verdict == model.AC && a.Result.HasScore && a.Run.Terms().Of(a.outcome.Terms).Unlike(terms) == 0
	}
	best := math.Inf(-1)
	for _, attempt := range attempts {
		if counts(attempt) {
			best = max(best, scale.Gain(attempt.Result.Score))
		}
	}
	for i, attempt := range attempts {
		attempts[i].Best = counts(attempt) && scale.Gain(attempt.Result.Score) == best
	}
}

// LatestOn returns the newest result on one of a revision's cases, or nil. It passes over
// those that were judged by another answer, whose verdicts would not fit beside this one.
func LatestOn(ctx context.Context, archive *store.Store, revision model.Revision, c model.StoredCase) (*Attempt, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: revision.SetID})
	finder := newAttemptFinder(archive, c.ID)
	for _, run := range slices.Backward(runs) {
		attempt, err := finder.find(ctx, run)
		if err != nil {
			return nil, err
		}
		if attempt == nil {
			continue
		}
		if run.Revision.ListID == revision.ListID {
			return attempt, nil
		}
		now, err := archive.TermsOf(ctx, run.Revision, c)
		if err != nil || now.Answer == attempt.outcome.Terms.Answer {
			return attempt, err
		}
	}
	return nil, err
}

// attemptFinder looks up one case's results, and reads its answer once for each revision.
type attemptFinder struct {
	archive *store.Store
	caseID  int64
	terms   map[int64]model.CaseTerms // by revision
}

func newAttemptFinder(archive *store.Store, caseID int64) attemptFinder {
	return attemptFinder{archive, caseID, make(map[int64]model.CaseTerms)}
}

// find returns nil if the run has no result for the case.
func (f attemptFinder) find(ctx context.Context, run model.Run) (*Attempt, error) {
	r, err := f.archive.Result(ctx, run, f.caseID)
	if r == nil {
		return nil, err
	}
	if _, known := f.terms[run.Revision.ID]; !known {
		c, err := f.archive.Case(ctx, run.Revision, r.CaseNo)
		if err != nil {
			return nil, err
		}
		if f.terms[run.Revision.ID], err = f.archive.TermsOf(ctx, run.Revision, c); err != nil {
			return nil, err
		}
	}
	o := model.Outcome{CaseNo: r.CaseNo, Verdict: r.Verdict, HasScore: r.HasScore, Score: r.Score, Time: r.Time, Terms: f.terms[run.Revision.ID]}
	o.Busy = r.Verdict == model.TLE && strings.Contains(r.Message, human.BusyMachine)
	if r.Process != nil {
		o.Wall, o.MemoryKB = r.Process.Wall, r.Process.MemoryKB
	}
	switch {
	case r.Verdict != model.WA && r.Verdict != model.Unjudged:
	case r.Output.Large != nil:
		o.OutputHash = xxhash.Sum64String(r.Output.Large.Digest)
	default:
		o.OutputHash = xxhash.Sum64(r.Output.Bytes)
	}
	return &Attempt{Run: run, Result: r, outcome: o}, nil
}
