package judge

import (
	"context"
	"fmt"
	"slices"

	"pzl/internal/process"
	"pzl/store/model"
)

// checkRecheckable refuses a set whose verdicts do not follow from the kept outputs alone.
func (j *Judge) checkRecheckable() error {
	const refusal = "kept outputs cannot be judged again, because %s; run the engine again"
	switch s := j.task.Settings; {
	case !j.traits.Opaque:
		return model.Inputf(refusal, "a "+j.task.Kind+" set does not keep them as they were printed")
	case s.Interactor.Method != model.CheckDefault:
		return model.Inputf(refusal, "the set is interactive")
	case s.Passes > 1:
		return model.Inputf(refusal, "the set is multi-pass")
	}
	return nil
}

// Recheck has the set's present checker judge the outputs of earlier results, one for each case of the batch, in order.
// Verdicts, messages and scores are new, and the checker's metrics are laid over the old ones. A result with no output
// to judge, such as a crash, stays as it was. The files of large outputs stay the caller's. It is safe for concurrent use.
func (j *Judge) Recheck(ctx context.Context, batch Batch, earlier []model.Result) ([]model.Result, error) {
	if err := j.checkRecheckable(); err != nil {
		return nil, err
	}
	if len(earlier) != len(batch.Cases) {
		return nil, fmt.Errorf("rechecking %d results for %d cases", len(earlier), len(batch.Cases))
	}
	results := slices.Clone(earlier)
	for i := range results {
		r, c := &results[i], &batch.Cases[i]
		if !hasOutputToJudge(r) {
			continue
		}
		if err := j.checkOpaque(ctx, &batch.File, c, r); err != nil {
			return nil, err
		}
		if r.Verdict.Failed() {
			j.settleFailure(&batch.File, c, r)
		}
	}
	return results, nil
}

func hasOutputToJudge(r *model.Result) bool {
	lostByWorkers := r.Verdict == model.JE && r.Worker != "" && r.Process == nil && r.Output.Size() == 0
	return !r.Verdict.Crashed() && !lostByWorkers && !process.LeftNoOutputFile(r)
}
