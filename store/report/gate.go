package report

import (
	"context"
	"slices"
	"strconv"

	"pzl/engine/registry"
	"pzl/store"
	"pzl/store/model"
)

// GateOptions steer Gate.
type GateOptions struct {
	// Names are those from which PickRuns found the runs. A name promises more than a run's number: that
	// the run still stands for that version or file. With none, the runs are taken for the latest of their names.
	Names []string
	// AllowSignChange says that scores may rightly be of either sign.
	AllowSignChange bool
	// RankBy stands in for the set's own ranking, unless it is empty.
	RankBy model.RankBy
}

// Clearance is what is known of regressions. With neither one nor a doubt,
// fresh runs of the versions on the set as it is now would show none either.
type Clearance struct {
	Regression bool
	Doubts     []Doubt
}

// Doubt is something that was not checked, and so keeps a regression from being ruled out.
type Doubt struct {
	Run    model.Run
	Reason Reason
	Cases  CaseCount // numbered as in the set's current revision; zero if the doubt is of the whole run
	Seeds  []int     // for SeedsNotRun; 0 is a run without one
}

// Reason is why a result does not settle its case.
type Reason uint8

// The reasons.
const (
	settled       Reason = iota
	Unfinished           // the run stopped before its end
	NotRun               // the run has no result for the case
	OtherTerms           // it has one under other terms than hold now, or than the other run had
	NoAnswer             // the outputs differ, and there is no answer to judge them by
	CheckerFailed        // JE
	OnlyRejected         // the checker accepted no output of either run, and may be broken
	BusyMachine          // a time-out that the machine's load can explain
	OddSign              // its score has the other sign than the baseline's, and counts as a gain
	Superseded           // the version's file has had other content since, or may have
	FailedSince          // this newer run of the same version fails a case that the compared one passed
	NoPoints             // the set has bounded points, and the run has none for its cases as they are now
	NewerNotRun          // the name means a later version of a Go engine, which has not run the set
	SeedsNotRun          // the run lacks repeats that the other has, or that were asked of it
	Ambient              // the run had a variable whose value is not known, and the baseline did not
	Reversed             // with no names given, this baseline is a later version of the program than the run set against it
	reasons
)

// Gate decides whether the runs after the first are clear of regressions, on the cases that their set has now.
func Gate(ctx context.Context, archive *store.Store, runs []model.Run, options GateOptions) (clearance Clearance, _ error) {
	if err := checkComparable(runs); err != nil {
		return clearance, err
	}
	set, err := archive.Set(ctx, runs[0].Revision.SetName)
	if err == nil {
		set.Settings.RankBy, err = rankingFor(ctx, archive, set, options.RankBy)
	}
	if err != nil {
		return clearance, err
	}
	if len(options.Names) == 0 || runIDs(options.Names[0]) == nil {
		clearance.Doubts, err = unfinishedRepeats(ctx, archive, runs[0])
		if err != nil {
			return clearance, err
		}
	}
	for i, later := range runs[1:] {
		var rivals []model.Run
		if set.Settings.RankBy == model.ByRelative {
			rivals = slices.Concat(runs[1:i+1], runs[i+2:])
		}
		a, err := auditRuns(ctx, archive, set, runs[0], later, rivals)
		if err != nil || a.regression() {
			return Clearance{Regression: err == nil}, err
		}
		if len(options.Names) == 0 && IsReversed(runs[0], later) {
			clearance.Doubts = append(clearance.Doubts, Doubt{Run: runs[0], Reason: Reversed})
		}
		name := later.Engine.Name
		if i+1 < len(options.Names) {
			name, _ = splitParams(options.Names[i+1])
		}
		ofName, err := doubtsOfName(ctx, archive, name, runs[0], later)
		if err != nil {
			return Clearance{}, err
		}
		clearance.Doubts = slices.Concat(clearance.Doubts, a.doubts(), ofName)
	}
	clearance.Doubts = slices.DeleteFunc(clearance.Doubts, func(d Doubt) bool { return d.Reason == OddSign && options.AllowSignChange })
	return clearance, nil
}

// IsReversed reports whether a baseline has what its program's file had after the other run's.
func IsReversed(baseline, later model.Run) bool {
	return baseline.Engine.Name == later.Engine.Name && !baseline.Engine.Builtin && baseline.Engine.Recency > later.Engine.Recency
}

// doubtsOfName asks whether a run is still what its name stands for.
func doubtsOfName(ctx context.Context, archive *store.Store, name string, baseline, run model.Run) (doubts []Doubt, _ error) {
	if ids := runIDs(name); ids != nil && (name != run.Engine.Name || name == strconv.FormatInt(run.ID, 10)) {
		if run.Repeats == nil {
			return nil, nil
		}
		return lacking(run, givenSeeds(baseline)), nil
	}
	if name == run.Engine.Name && run.Engine.Superseded {
		doubts = append(doubts, Doubt{Run: run, Reason: Superseded})
	}
	if newest, ok := registry.FindEngine(name); ok && newest.Label() != run.Engine.Label() {
		doubts = append(doubts, Doubt{Run: run, Reason: NewerNotRun})
	}
	others, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, EngineName: run.Engine.Name, Version: run.Engine.Version})
	if slices.ContainsFunc(run.Ambient, func(name string) bool { return !slices.Contains(baseline.Ambient, name) }) {
		doubts = append(doubts, Doubt{Run: run, Reason: Ambient})
	}
	doubts = append(doubts, lacking(run, append(seedsAsked(run, others), givenSeeds(baseline)...))...)
	for _, other := range others {
		if other.Compare(newestOf(run)) <= 0 || other.Tally.Failed() == 0 || !other.Params.Equal(run.Params) || !sameTerms(run.Terms(), other) {
			continue
		}
		c, err := Compare(ctx, archive, []model.Run{run, other}, CompareOptions{NoRelative: true})
		if err != nil {
			return nil, err
		}
		if c.Runs[1].Delta.Changes[Regressed] > 0 {
			doubts = append(doubts, Doubt{Run: other, Reason: FailedSince})
		}
	}
	return doubts, err
}
