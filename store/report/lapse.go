package report

import (
	"context"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

// Lapse is a failure that one run of a version has on record, and another under the same terms does not show.
type Lapse struct {
	RunID  int64
	Result *model.StoredResult
}

// FindLapse looks for the newest forbidden failure in the other runs, complete or not, that have a run's version and terms.
// All is the set's runs. JE and a time-out on a busy machine say nothing of a version. It gives nil if there is none.
func FindLapse(ctx context.Context, archive *store.Store, run model.Run, all []model.Run, forbidden func(*model.StoredResult) bool) (*Lapse, error) {
	for _, other := range slices.Backward(all) {
		if other.Tally.Failed() == 0 || standsFor(run, other) || !other.SameEntrant(run) || other.Terms() != run.Terms() || CheckerUnproven(other, all) {
			continue
		}
		for r, err := range archive.Results(ctx, other, model.ResultFilter{Verdicts: model.Failures()}) {
			if err != nil {
				return nil, err
			}
			if r.Verdict != model.JE && !isBusy(r) && forbidden(r) {
				return &Lapse{other.ID, r}, nil
			}
		}
	}
	return nil, nil
}

// CheckerUnproven reports whether a run's rejections come from a checker program that had accepted nothing by then.
func CheckerUnproven(run model.Run, all []model.Run) bool {
	return run.OnlyRejected() && !slices.ContainsFunc(all, func(other model.Run) bool {
		return other.ID < run.ID && other.Tally[model.AC] > 0 && other.Revision.CheckerDigest == run.Revision.CheckerDigest
	})
}

func isBusy(r *model.StoredResult) bool {
	return r.Verdict == model.TLE && strings.Contains(r.Message, human.BusyMachine)
}
