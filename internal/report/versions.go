package report

import (
	"cmp"
	"context"
	"slices"

	"pzl/internal/model"
	"pzl/store"
)

// Standing is one engine version's figures on a set, from its newest complete run.
type Standing struct {
	Run   model.Run
	Total float64 // of Scale.Value
	Mean  float64

	// Leaderboard sets these.
	Rank     int
	Relative float64 // in a scored set
	Outdated bool    // it ran other cases than the set has now

	// History sets these, for each version but the first.
	Previous   *model.Run
	Versus     *Versus
	Conclusion Conclusion
}

// Trend returns a set's versions in order. It reads no results, so it is as quick on any set.
func Trend(ctx context.Context, archive *store.Store, set model.Revision) ([]Standing, Scale, error) {
	all, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	runs := standing(all)
	if err != nil || len(runs) == 0 {
		return nil, Scale{Objective: set.Settings.Objective}, err
	}
	scale, err := newScale(ctx, archive, append(slices.Clip(runs), model.Run{Revision: set}))
	standings := make([]Standing, len(runs))
	for i, run := range runs {
		total := scale.total(run)
		standings[i] = Standing{Run: run, Total: total, Mean: total / float64(run.Tally.Total())}
	}
	return standings, scale, err
}

// History is Trend with what each version changed, listing up to top cases of each change.
func History(ctx context.Context, archive *store.Store, set model.Revision, top int) ([]Standing, Scale, error) {
	standings, scale, err := Trend(ctx, archive, set)
	var earlier []model.Run
	for i := range standings {
		s := &standings[i]
		s.Previous = predecessor(earlier, s.Run)
		earlier = append(earlier, s.Run)
		switch {
		case s.Previous == nil:
		case Identical(*s.Previous, s.Run):
			s.Versus, s.Conclusion = &Versus{Ties: s.Run.Tally.Total()}, Same
			s.Versus.Changes[Unchanged] = s.Versus.Ties
		default:
			c, err := Compare(ctx, archive, []model.Run{*s.Previous, s.Run}, CompareOptions{Top: top})
			if err != nil {
				return nil, scale, err
			}
			s.Versus, s.Conclusion = c.Runs[1].Versus, c.Conclude(&c.Runs[1])
		}
	}
	return standings, scale, err
}

// Leaderboard is Trend, ranked, with each version's Relative.
func Leaderboard(ctx context.Context, archive *store.Store, set model.Revision) ([]Standing, Scale, error) {
	standings, scale, err := Trend(ctx, archive, set)
	if err == nil {
		err = setRelative(ctx, archive, standings, scale)
	}
	return Rank(standings, scale, set), scale, err
}

// Rank orders a set's versions: by accepted cases in an exact set, by mean score in a scored one.
// Equal versions share a rank, the faster first. Figures from different cases do not compare, so
// versions that last ran an earlier import come after those that ran a later one.
func Rank(standings []Standing, scale Scale, set model.Revision) []Standing {
	standings = slices.Clone(standings)
	age := map[string]int64{set.SourceDigest: set.Number}
	for i := range standings {
		s := &standings[i]
		digest := s.Run.Revision.SourceDigest
		age[digest] = max(age[digest], s.Run.Revision.Number)
		s.Outdated = digest != set.SourceDigest
	}
	byMerit := func(a, b Standing) int {
		order := cmp.Compare(age[b.Run.Revision.SourceDigest], age[a.Run.Revision.SourceDigest])
		if scale.Objective.Scored() {
			order = cmp.Or(order, cmp.Compare(scale.Gain(b.Mean), scale.Gain(a.Mean)))
		}
		return cmp.Or(order, cmp.Compare(b.Run.Tally[model.AC], a.Run.Tally[model.AC]))
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Or(byMerit(a, b), cmp.Compare(a.Run.Time, b.Run.Time)) })
	for i := range standings {
		if standings[i].Rank = i + 1; i > 0 && byMerit(standings[i-1], standings[i]) == 0 {
			standings[i].Rank = standings[i-1].Rank
		}
	}
	return standings
}

// setRelative reads the best known scores once, beside every version's results.
func setRelative(ctx context.Context, archive *store.Store, standings []Standing, scale Scale) error {
	if !scale.Objective.Scored() || len(standings) == 0 {
		return nil
	}
	sources := []source{bestScores(archive, scale)}
	for _, s := range standings {
		sources = append(sources, outcomesOf(archive, s.Run, false))
	}
	err := merge(ctx, sources, 1, func(outcomes []*model.Outcome) error {
		for i, own := range outcomes[1:] {
			if own != nil {
				standings[i].Relative += relative(own, outcomes[0])
			}
		}
		return nil
	})
	for i := range standings {
		standings[i].Relative /= float64(standings[i].Run.Tally.Total())
	}
	return err
}
