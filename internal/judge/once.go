package judge

import (
	"context"

	"pzl/store/model"
)

// RunOnce is Run without the search for blame: if a process that was given several cases fails, each has its verdict.
// The results have no outputs.
func (j *Judge) RunOnce(ctx context.Context, batch Batch) (results []model.Result, err error) {
	defer func() {
		DiscardOutputs(results)
		for i := range results {
			results[i].Output = model.Content{}
		}
	}()
	if !j.batching.Shared || len(batch.Cases) == 1 {
		return j.Run(ctx, batch)
	}
	results = make([]model.Result, len(batch.Cases))
	o, err := j.runGroup(ctx, batch, j.task.Settings.Limits, results)
	for i := 0; i < len(results) && o.Verdict != 0; i++ {
		results[i] = shareOf(o, len(results))
	}
	return results, err
}
