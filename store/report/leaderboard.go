package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// LeaderboardOptions steer Leaderboard.
type LeaderboardOptions struct {
	// TotalsOnly leaves out Relative, GeometricMean and OddSigns, for which every version's results are read, unless the ranking needs them.
	TotalsOnly bool
	// RankBy stands in for the set's own ranking, unless it is empty.
	RankBy model.RankBy
	// Runs, unless nil, are ranked in place of the set's versions, the finished ones first.
	Runs []model.Run
}

// Leaderboard returns a set's versions, ranked.
func Leaderboard(ctx context.Context, archive *store.Store, set model.Revision, options LeaderboardOptions) (_ []Standing, err error) {
	if set.Settings.RankBy, err = rankingFor(ctx, archive, set, options.RankBy); err != nil {
		return nil, err
	}
	all, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	var standings []Standing
	if len(options.Runs) == 0 {
		standings = standingsAmong(set, all)
	} else {
		standings = standingsOf(foldRepeats(options.Runs, all), options.Runs[0].Terms(), set.Settings.RankBy)
	}
	byTerms := make(map[model.Terms][]*Standing)
	for i, s := range standings {
		byTerms[s.Run.Terms()] = append(byTerms[s.Run.Terms()], &standings[i])
	}
	for _, alike := range byTerms {
		if err == nil && (!options.TotalsOnly || alike[0].scale.RankBy != model.ByTotal) {
			err = readScores(ctx, archive, alike, all)
		}
	}
	return rank(standings), err
}

func foldRepeats(runs, all []model.Run) (folded []model.Run) {
	entrants, stoodFor := byEntrant(all), make(map[int64]bool)
	for _, run := range runs {
		if stoodFor[run.ID] {
			continue
		}
		mean := withRepeats(run, entrants[entrantOf(run)])
		for _, repeat := range repeatsOf(mean) {
			stoodFor[repeat.ID] = true
		}
		folded = append(folded, mean)
	}
	return folded
}

// Merit is the figure that a ranking goes by in a scored set, with more being better.
func (s Standing) Merit(rankBy model.RankBy) float64 {
	figures := [len(rankings)]float64{s.Mean, s.Relative, s.GeometricMean}
	return s.scale.gainBy(rankBy, figures[indexOf(rankBy)])
}

// progress puts finished runs first. The rest have various cases, on which only shares mean the same.
func (s Standing) progress() float64 {
	switch {
	case s.Run.Finished():
		return 2
	case s.scale.Objective.Scored():
		return s.Relative
	default:
		return meanAccepted(s.Run) / float64(max(s.Run.Tally.Total(), 1))
	}
}

// rank orders a set's versions: by points where it has those, and otherwise by accepted cases or by its ranking.
// Equal versions share a rank, the faster first. Figures under different terms do not
// compare, so outdated versions come last, each group apart and the latest group first.
func rank(standings []Standing) []Standing {
	newest := make(map[model.Terms]model.Run)
	for _, s := range standings {
		newest[s.Run.Terms()] = slices.MaxFunc([]model.Run{s.Run, newest[s.Run.Terms()]}, model.Run.Compare)
	}
	byMerit := func(a, b Standing) int {
		order := cmp.Or(cmp.Compare(min(a.Outdated, 1), min(b.Outdated, 1)), newest[b.Run.Terms()].Compare(newest[a.Run.Terms()]))
		if !a.Run.Finished() || !b.Run.Finished() {
			return cmp.Or(order, cmp.Compare(b.progress(), a.progress()))
		}
		if a.scale.RankBy == model.ByTotal {
			order = cmp.Or(order, comparePoints(b.Run, a.Run))
			if a.Run.Grade.HasPoints && b.Run.Grade.HasPoints && !math.IsInf(merit(a.Run), 0) {
				return order
			}
		}
		if a.scale.Objective.Scored() {
			order = cmp.Or(order, cmp.Compare(b.Merit(a.scale.RankBy), a.Merit(a.scale.RankBy)))
		}
		return cmp.Or(order, cmp.Compare(meanAccepted(b.Run), meanAccepted(a.Run)))
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Or(byMerit(a, b), cmp.Compare(a.Run.Time, b.Run.Time)) })
	for i := range standings {
		standings[i].Rank = i + 1
		if i > 0 && byMerit(standings[i-1], standings[i]) == 0 {
			standings[i].Rank = standings[i-1].Rank
		}
	}
	return standings
}
