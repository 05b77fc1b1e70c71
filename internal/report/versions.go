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
	// Outdated means that it ran with other cases, answers or checker than the set has now.
	Outdated bool
	scale    Scale // of the checker that it ran with

	// Leaderboard sets these.
	Rank     int
	Relative float64 // in a scored set

	// History sets these, for each version but the first.
	Previous   *model.Run
	Versus     *Versus
	Conclusion Conclusion
}

// terms are what two runs must have in common for their totals to compare.
type terms struct {
	cases   int64
	checker string
}

func termsOf(revision model.Revision) terms { return terms{revision.Checksum, revision.CheckerDigest} }

// Trend returns a set's versions in order. It reads no results, so it is as quick on any set.
func Trend(ctx context.Context, archive *store.Store, set model.Revision) ([]Standing, Scale, error) {
	all, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	var standings []Standing
	for _, run := range standing(all) {
		scale := scaleAmong(all, run.Revision)
		total := scale.total(run)
		standings = append(standings, Standing{
			Run: run, Total: total, Mean: total / float64(run.Tally.Total()), Outdated: termsOf(run.Revision) != termsOf(set), scale: scale,
		})
	}
	return standings, scaleAmong(all, set), err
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
	byChecker := make(map[string][]*Standing)
	for i, s := range standings {
		byChecker[s.Run.Revision.CheckerDigest] = append(byChecker[s.Run.Revision.CheckerDigest], &standings[i])
	}
	for _, alike := range byChecker {
		if err == nil {
			err = setRelative(ctx, archive, alike)
		}
	}
	return Rank(standings, scale, set), scale, err
}

// Rank orders a set's versions: by accepted cases in an exact set, by mean score in a scored one.
// Equal versions share a rank, the faster first. Figures on different terms do not compare, so
// versions that last ran an earlier revision come after those that ran a later one.
func Rank(standings []Standing, scale Scale, set model.Revision) []Standing {
	standings = slices.Clone(standings)
	age := map[terms]int64{termsOf(set): set.Number}
	for i := range standings {
		revision := standings[i].Run.Revision
		age[termsOf(revision)] = max(age[termsOf(revision)], revision.Number)
	}
	byMerit := func(a, b Standing) int {
		order := cmp.Compare(age[termsOf(b.Run.Revision)], age[termsOf(a.Run.Revision)])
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

// setRelative reads the best known scores once, beside the results of versions that had one checker.
func setRelative(ctx context.Context, archive *store.Store, standings []*Standing) error {
	scale := standings[0].scale
	if !scale.Objective.Scored() {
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
