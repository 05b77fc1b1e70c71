package report

import (
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

func seedsOf(run model.Run) (seeds []int) {
	for _, repeat := range repeatsOf(run) {
		seeds = append(seeds, repeat.Seed)
	}
	return seeds
}

// givenSeeds leaves out a run without one, for which any seed of another version can stand.
func givenSeeds(run model.Run) []int {
	return slices.DeleteFunc(seedsOf(run), func(seed int) bool { return seed == 0 })
}

// seedsAsked are those with which a run's version and parameters were ever to run a whole set, or have failed.
func seedsAsked(run model.Run, ofVersion []model.Run) (seeds []int) {
	for _, other := range ofVersion {
		if !other.Params.Equal(run.Params) || len(other.Selection) > 0 && other.Tally.Failed() == 0 {
			continue
		}
		seeds = append(seeds, other.Seed)
		for seed := 1; seed <= other.Seeds && len(other.Selection) == 0; seed++ {
			seeds = append(seeds, seed)
		}
	}
	return seeds
}

// lacking is the doubt of a run that has not all of some seeds, if it is one.
func lacking(run model.Run, wanted []int) []Doubt {
	has := seedsOf(run)
	wanted = slices.DeleteFunc(wanted, func(seed int) bool { return slices.Contains(has, seed) })
	if len(wanted) == 0 {
		return nil
	}
	return []Doubt{{Run: run, Reason: SeedsNotRun, Seeds: slices.Compact(slices.Sorted(slices.Values(wanted)))}}
}

// unfinishedRepeats doubts a baseline that has only some of the repeats that were asked for under its terms.
func unfinishedRepeats(ctx context.Context, archive *store.Store, run model.Run) ([]Doubt, error) {
	others, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, EngineName: run.Engine.Name, Version: run.Engine.Version})
	others = slices.DeleteFunc(others, func(other model.Run) bool {
		return other.Seeds == 0 || len(other.Selection) > 0 || !sameTerms(run.Terms(), other)
	})
	return lacking(run, seedsAsked(run, others)), err
}
