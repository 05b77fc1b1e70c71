package report

import (
	"cmp"
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// Previous returns the run to set a new one against: the last complete one of the same engine's name, with
// the same parameters if there is one, or else of any name. It returns nil if there is none.
func Previous(ctx context.Context, archive *store.Store, run model.Run) (*model.Run, error) {
	return previous(ctx, archive, run, func(other model.Run) bool {
		earlierSeed := run.Repeats == nil && run.Seed > other.Seed && other.Seed > 0 && other.SameEntrant(run)
		return standsFor(run, other) || earlierSeed
	})
}

// PreviousVersion is Previous among the runs of other versions.
func PreviousVersion(ctx context.Context, archive *store.Store, run model.Run) (*model.Run, error) {
	return previous(ctx, archive, run, func(other model.Run) bool { return other.Engine.ID == run.Engine.ID })
}

func previous(ctx context.Context, archive *store.Store, run model.Run, passOver func(model.Run) bool) (*model.Run, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, Status: model.Complete})
	newest := newestOf(run)
	runs = slices.DeleteFunc(withoutRescored(runs), func(other model.Run) bool { return other.Compare(newest) >= 0 || passOver(other) })
	found := predecessor(runs, run)
	if found != nil {
		found = new(withRepeats(*found, runs))
	}
	return found, err
}

func predecessor(earlier []model.Run, run model.Run) *model.Run {
	var namesake *model.Run
	for i := len(earlier) - 1; i >= 0; i-- {
		switch other := &earlier[i]; {
		case other.Engine.Name != run.Engine.Name:
		case other.Params.Equal(run.Params) && slices.Equal(other.Ambient, run.Ambient):
			return other
		default:
			namesake = cmp.Or(namesake, other)
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	return cmp.Or(namesake, &earlier[len(earlier)-1])
}

// withoutRescored leaves out each run whose outputs a later one has scored again. The runs are in order, so that one is the next.
func withoutRescored(runs []model.Run) (kept []model.Run) {
	for i, run := range runs {
		if i+1 == len(runs) || runs[i+1].RescoredFrom != cmp.Or(run.RescoredFrom, run.ID) {
			kept = append(kept, run)
		}
	}
	return kept
}
