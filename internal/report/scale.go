package report

import (
	"context"
	"math"
	"slices"

	"pzl/internal/model"
	"pzl/store"
)

// Scale turns outcomes into numbers that can be averaged, for one set.
type Scale struct {
	Objective model.Objective
	// FailureScore is what a case with no accepted score counts as in a scored set. It is no
	// better than any score on record, so that a crash never improves a mean.
	FailureScore float64
	peers        []int64 // the runs whose scores are comparable
}

// newScale is the scale on which some runs of one set are compared.
func newScale(ctx context.Context, archive *store.Store, runs []model.Run) (Scale, error) {
	revisions := make([]model.Revision, len(runs))
	for i, run := range runs {
		revisions[i] = run.Revision
	}
	all, err := archive.Runs(ctx, model.RunFilter{SetID: revisions[0].SetID})
	return scaleAmong(all, revisions...), err
}

// scaleAmong looks at each of a set's runs that had the checker of one of the revisions. The objective is the last one's.
func scaleAmong(all []model.Run, revisions ...model.Revision) Scale {
	scale := Scale{Objective: revisions[len(revisions)-1].Settings.Objective}
	if !scale.Objective.Scored() {
		return scale
	}
	if scale.Objective == model.Minimise {
		scale.FailureScore = math.Inf(-1)
	}
	for _, peer := range all {
		sameChecker := func(revision model.Revision) bool { return revision.CheckerDigest == peer.Revision.CheckerDigest }
		if peer.Scored == 0 || !slices.ContainsFunc(revisions, sameChecker) {
			continue
		}
		scale.peers = append(scale.peers, peer.ID)
		if scale.Objective == model.Minimise {
			scale.FailureScore = max(scale.FailureScore, peer.HighestScore)
		} else {
			scale.FailureScore = min(scale.FailureScore, peer.LowestScore)
		}
	}
	if len(scale.peers) == 0 {
		scale.FailureScore = 0
	}
	return scale
}

// Value is what an outcome adds to a total.
func (s Scale) Value(o *model.Outcome) float64 {
	if s.Objective.Scored() && (!o.HasScore || o.Verdict.Failed()) {
		return s.FailureScore
	}
	return o.Score
}

// total is the sum of Value over a whole run.
func (s Scale) total(run model.Run) float64 {
	if !s.Objective.Scored() {
		return run.Score
	}
	return run.Score + float64(run.Tally.Total()-run.Scored)*s.FailureScore
}

// Gain turns a change of score into one where more is better.
func (s Scale) Gain(change float64) float64 {
	if s.Objective == model.Minimise {
		return -change
	}
	return change
}

// relative is a score as a share of the best known: the smaller in size over the larger.
// That has no meaning across zero, so there any score but the best counts 0, as a failure does.
func relative(own, best *model.Outcome) float64 {
	switch {
	case best == nil || own.Verdict != model.AC || !own.HasScore:
		return 0
	case own.Score == best.Score:
		return 1
	case own.Score*best.Score <= 0:
		return 0
	}
	a, b := math.Abs(own.Score), math.Abs(best.Score)
	return min(a, b) / max(a, b)
}
