package report

import (
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// caseVars are the features of a set's cases, or the metrics of a run's.
type caseVars struct {
	names  []string
	byCase map[int64]model.Vars // by identity
}

func (c *caseVars) add(caseID int64, v model.Var) {
	if c.byCase == nil {
		c.byCase = make(map[int64]model.Vars)
	}
	if !slices.Contains(c.names, v.Name) {
		c.names = append(c.names, v.Name)
	}
	c.byCase[caseID] = append(c.byCase[caseID], v)
}

func readFeatures(ctx context.Context, archive *store.Store, revision model.Revision) (features caseVars, err error) {
	err = archive.Features(ctx, revision.SetName, features.add)
	return features, err
}

func readMetrics(ctx context.Context, archive *store.Store, run model.Run) (metrics caseVars, err error) {
	if !sideOf(run).batched { // such a run has none, and may have millions of results to look through
		err = archive.Metrics(ctx, run, metrics.add)
	}
	return metrics, err
}
