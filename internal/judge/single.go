package judge

import (
	"context"

	"pzl/store/model"
)

// runSingly is the protocol that gives each case a process of its own.
func (j *Judge) runSingly(ctx context.Context, batch Batch, results []model.Result) (err error) {
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], _, err = j.runAlone(ctx, batch.File, &batch.Cases[i])
	}
	return err
}

// runAlone judges a case in a process of its own. The process ended well if it
// exited cleanly with one answer, right or wrong.
func (j *Judge) runAlone(ctx context.Context, file model.File, c *model.Case) (r model.Result, endedWell bool, err error) {
	o, err := j.execute(ctx, file, []model.Case{*c}, j.task.Settings.Limits)
	if err != nil {
		return r, false, err
	}
	r = o.Result
	if r.Verdict != 0 {
		return r, false, nil
	}
	if j.traits.Opaque {
		err = j.checkOpaque(ctx, &file, c, &r)
		return r, true, err
	}
	r.Output = model.Content{}
	output, err := takeOutput(o)
	if err != nil {
		return r, false, err
	}
	if err := j.checkPuzzle(ctx, &file, c, output, &r); err != nil || !j.traits.ManyPerProcess {
		return r, true, err
	}
	_, count := splitAnswers(output, 1)
	if count != 1 {
		r.Verdict, r.Message = model.WA, miscount(count, 1)
	}
	return r, count == 1, nil
}
