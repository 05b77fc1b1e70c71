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

// WithRepeats returns what stands for a run in a comparison: itself or, if it is a repeat, the mean of the newest run of each seed.
func WithRepeats(ctx context.Context, archive *store.Store, run model.Run) (model.Run, error) {
	if run.Seed == 0 {
		return run, nil
	}
	all, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, EngineName: run.Engine.Name, Version: run.Engine.Version})
	return withRepeats(run, all), err
}

// withRepeats gives the same run whichever repeat it is asked about: the one with the most failures, with the figures of all.
func withRepeats(run model.Run, all []model.Run) model.Run {
	if run.Seed == 0 || !run.Finished() {
		return run
	}
	bySeed := make(map[int]model.Run)
	for _, other := range all {
		if other.Seed > 0 && other.Finished() && other.SameEntrant(run) && other.Isolated == run.Isolated &&
			other.Tally.Total() == run.Tally.Total() && sameTerms(run.Terms(), other) &&
			(run.Status == model.Complete || slices.Equal(other.Selection, run.Selection)) {
			bySeed[other.Seed] = other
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
		score, scored, passed float64
		spent                 time.Duration
	)
	for _, o := range outcomes {
		if o.HasScore {
			score, scored = score+o.Score, scored+1
		}
		if o.Verdict == model.AC {
			passed++
		}
		spent += o.Time
		mean.MaxTime, mean.Wall, mean.MemoryKB = max(mean.MaxTime, o.Time), max(mean.Wall, o.Wall), max(mean.MemoryKB, o.MemoryKB)
		mean.Stitched = mean.Stitched || o.Stitched
	}
	// Adding up equal scores could round, and a solver that ignores its seed is to tie with itself.
	if slices.ContainsFunc(outcomes, func(o *model.Outcome) bool { return o.Score != mean.Score }) {
		mean.Score = score / scored
	}
	mean.Passed, mean.Time = passed/float64(len(outcomes)), spent/time.Duration(len(outcomes))
	return mean
}

// severity puts a failure that is the engine's own above one that settles nothing.
func severity(o *model.Outcome) int {
	if o.Verdict.Failed() && o.Verdict != model.JE && !o.Busy {
		return int(o.Verdict + model.JE)
	}
	return int(o.Verdict)
}
