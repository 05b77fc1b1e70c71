package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"pzl/store"
	"pzl/store/model"
)

// WithRepeats returns what stands for a run in a comparison: itself or, if its version has been repeated,
// the mean of the newest run of each seed. A run without a seed counts as one more.
func WithRepeats(ctx context.Context, archive *store.Store, run model.Run) (model.Run, error) {
	all, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, EngineName: run.Engine.Name, Version: run.Engine.Version})
	return withRepeats(run, all), err
}

// withRepeats gives the same run whichever repeat it is asked about: the one with the most failures, with the figures of all.
func withRepeats(run model.Run, all []model.Run) model.Run {
	if !run.Finished() {
		return run
	}
	bySeed := make(map[int]model.Run)
	for i := range all {
		other := &all[i]
		if other.Engine.ID == run.Engine.ID && other.Finished() && other.SameEntrant(run) && other.Isolated == run.Isolated &&
			other.Tally.Total() == run.Tally.Total() && sameTerms(run.Terms(), *other) &&
			(run.Status == model.Complete || slices.Equal(other.Selection, run.Selection)) {
			bySeed[other.Seed] = *other
		}
	}
	if len(bySeed) < 2 {
		return run
	}
	repeats := slices.SortedFunc(maps.Values(bySeed), func(a, b model.Run) int { return a.Seed - b.Seed })
	mean := slices.MaxFunc(repeats, func(a, b model.Run) int { return cmp.Compare(a.Tally.Failed(), b.Tally.Failed()) })
	mean.Repeats, mean.Time, mean.Score, mean.Grade.Points = repeats, 0, 0, 0
	for _, repeat := range repeats {
		mean.Time += repeat.Time
		mean.Score += repeat.Score
		mean.Grade.Points += repeat.Grade.Points
		mean.Grade.HasPoints = mean.Grade.HasPoints && repeat.Grade.HasPoints
		mean.MemoryKB = max(mean.MemoryKB, repeat.MemoryKB)
		if repeat.MaxTime > mean.MaxTime {
			mean.MaxTime, mean.SlowestCase = repeat.MaxTime, repeat.SlowestCase
		}
	}
	mean.Time /= time.Duration(len(repeats))
	mean.Score /= float64(len(repeats))
	mean.Grade.Points /= float64(len(repeats))
	return mean
}

// repeatsOf lists the runs that a run stands for.
func repeatsOf(run model.Run) []model.Run {
	if run.Repeats == nil {
		return []model.Run{run}
	}
	return run.Repeats
}

func newestOf(run model.Run) model.Run { return slices.MaxFunc(repeatsOf(run), model.Run.Compare) }

func standsFor(run, other model.Run) bool {
	return slices.ContainsFunc(repeatsOf(run), func(repeat model.Run) bool { return repeat.ID == other.ID })
}

func meanOutcomes(archive *store.Store, repeats []model.Run, withCases bool) source {
	sources := make([]source, len(repeats))
	for i, repeat := range repeats {
		sources[i] = outcomesOf(archive, repeat, withCases)
	}
	return func(ctx context.Context, visit func(model.Outcome) error) error {
		return merge(ctx, sources, len(sources), func(outcomes []*model.Outcome) error { return visit(meanOf(outcomes)) })
	}
}

func meanOf(outcomes []*model.Outcome) model.Outcome {
	mean := *slices.MaxFunc(outcomes, func(a, b *model.Outcome) int { return severity(a) - severity(b) })
	var (
		all           model.Repeats
		score, scored float64
		spent         time.Duration
		outputs       uint64
	)
	for _, o := range outcomes {
		if o.HasScore {
			score, scored = score+o.Score, scored+1
		}
		if o.Verdict == model.AC {
			all.Passed++
		}
		if o.Verdict == model.AC && o.HasScore {
			all.Scores = append(all.Scores, o.Score)
		}
		all.Each = append(all.Each, *o)
		spent, outputs = spent+o.Time, outputs*0x9e3779b97f4a7c15+o.OutputHash
		all.MaxTime, mean.Wall, mean.MemoryKB = max(all.MaxTime, o.Time), max(mean.Wall, o.Wall), max(mean.MemoryKB, o.MemoryKB)
		mean.Stitched = mean.Stitched || o.Stitched
	}
	// A solver that ignores its seed is to tie with one run of itself, so what is equal in all stays just as it is.
	if slices.ContainsFunc(outcomes, func(o *model.Outcome) bool { return o.Score != mean.Score }) {
		mean.Score = score / scored
	}
	if slices.ContainsFunc(outcomes, func(o *model.Outcome) bool { return o.OutputHash != mean.OutputHash }) {
		mean.OutputHash = outputs
	}
	all.Passed /= float64(len(outcomes))
	mean.Repeats, mean.Time = &all, spent/time.Duration(len(outcomes))
	return mean
}

// eachOf lists the outcomes that an outcome stands for.
func eachOf(o *model.Outcome) []model.Outcome {
	if o.Repeats == nil {
		return []model.Outcome{*o}
	}
	return o.Repeats.Each
}

// passedShare is 1 or 0 for one run's outcome.
func passedShare(o *model.Outcome) float64 {
	switch {
	case o.Repeats != nil:
		return o.Repeats.Passed
	case o.Verdict == model.AC:
		return 1
	default:
		return 0
	}
}

// meanOver averages a figure over an outcome's accepted scores. The figure of their mean would favour whichever run has more repeats.
func meanOver(o *model.Outcome, figure func(score float64) float64) (mean float64) {
	if o.Repeats == nil || !slices.ContainsFunc(o.Repeats.Scores, func(score float64) bool { return score != o.Score }) {
		return figure(o.Score)
	}
	for _, score := range o.Repeats.Scores {
		mean += figure(score)
	}
	return mean / float64(len(o.Repeats.Scores))
}

// meanAccepted is how many cases a run has accepted, over its repeats.
func meanAccepted(run model.Run) float64 {
	var accepted int64
	for _, repeat := range repeatsOf(run) {
		accepted += repeat.Tally[model.AC]
	}
	return float64(accepted) / float64(len(repeatsOf(run)))
}

// severity puts a failure that is the engine's own above one that settles nothing.
func severity(o *model.Outcome) int {
	if o.Verdict.Failed() && o.Verdict != model.JE && !o.Busy {
		return int(o.Verdict + model.JE)
	}
	return int(o.Verdict)
}
