package report

import (
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// bestKnown is the best accepted score of each of a run's cases, among all the results under the same terms.
func bestKnown(archive *store.Store, run model.Run, all []model.Run) source {
	// Runs of another revision count on the cases whose own terms it shares.
	groups := [][]model.Run{{run}}
	for _, peer := range all {
		if peer.Scored == 0 || peer.Terms().Unlike(run.Terms())&^model.OtherInput != 0 {
			continue
		}
		if at := slices.IndexFunc(groups, func(group []model.Run) bool { return sameTerms(group[0].Terms(), peer) }); at >= 0 {
			groups[at] = append(groups[at], peer)
		} else {
			groups = append(groups, []model.Run{peer})
		}
	}
	if len(groups) == 1 {
		return bestAmong(archive, groups[0])
	}
	var sources []source
	for _, group := range groups {
		sources = append(sources, casesOf(archive, group[0].Revision, true), bestAmong(archive, group))
	}
	scale := Scale{Objective: run.Revision.Settings.Objective}
	return func(ctx context.Context, visit func(model.Outcome) error) error {
		return merge(ctx, sources, 1, func(outcomes []*model.Outcome) error {
			var best *model.Outcome
			for group := range slices.Chunk(outcomes, 2) {
				c, score := group[0], group[1]
				if score != nil && c != nil && run.Terms().Of(c.Terms).Unlike(run.Terms().Of(outcomes[0].Terms)) == 0 &&
					(best == nil || scale.Gain(score.Score) > scale.Gain(best.Score)) {
					best = score
				}
			}
			if best == nil {
				return nil
			}
			return visit(*best)
		})
	}
}

// sharesOfBest calls visit with each of a run's outcomes in a scored set, and its share of the best known.
func sharesOfBest(ctx context.Context, archive *store.Store, run model.Run, visit func(o *model.Outcome, share float64)) error {
	all, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID})
	if err != nil {
		return err
	}
	return merge(ctx, []source{outcomesOf(archive, run, false), bestKnown(archive, run, all)}, 1, func(outcomes []*model.Outcome) error {
		visit(outcomes[0], relative(outcomes[0], outcomes[1]))
		return nil
	})
}

func bestAmong(archive *store.Store, runs []model.Run) source {
	ids := make([]int64, len(runs))
	for i, run := range runs {
		ids[i] = run.ID
	}
	return func(ctx context.Context, visit func(model.Outcome) error) error {
		return archive.BestScores(ctx, ids, runs[0].Revision.Settings.Objective, visit)
	}
}
