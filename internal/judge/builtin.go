package judge

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"pzl/engine"
	"pzl/internal/process"
	"pzl/store/model"
)

// runBuiltin is the protocol of a Go engine. It solves the whole batch and then checks it,
// so that two clock readings time all the solving.
func (j *Judge) runBuiltin(ctx context.Context, batch Batch, results []model.Result) error {
	if len(results) == 0 {
		return ctx.Err()
	}
	spent, err := j.solveAll(ctx, batch.Cases, results)
	share := spent / time.Duration(len(results))
	for i := 0; i < len(results) && err == nil; i++ {
		r := &results[i]
		r.Time = share
		switch {
		case r.Verdict != 0:
		case j.traits.Opaque:
			err = spillOutput(r)
			if err == nil {
				err = j.checkOpaque(ctx, &batch.File, &batch.Cases[i], r)
			}
		default:
			err = j.checkPuzzle(ctx, &batch.File, &batch.Cases[i], r.Output.Bytes, r)
		}
		if err == nil && j.traits.Slow {
			err = ctx.Err()
		}
	}
	return err
}

func (j *Judge) solveAll(ctx context.Context, cases []model.Case, results []model.Result) (spent time.Duration, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	began := process.ThreadTime()
	for done := 0; done < len(cases) && err == nil; {
		var more int
		more, err = j.solveUntilPanic(ctx, cases[done:], results[done:])
		done += more
	}
	return process.ThreadTime() - began, err
}

// solveUntilPanic leaves each case's output, or RE, in its result. A solver that panics is not used again.
func (j *Judge) solveUntilPanic(ctx context.Context, cases []model.Case, results []model.Result) (done int, err error) {
	defer func() {
		if reason := recover(); reason != nil {
			results[done] = model.Result{Verdict: model.RE, Message: fmt.Sprint("panic: ", reason)}
			done++
		}
	}()
	solver, _ := j.solvers.Get().(engine.Solver)
	// The outputs share blocks that are filled once and then belong to the results.
	block, longest := []byte(nil), 4
	for ; done < len(cases); done++ {
		input, err := bytesOf(cases[done].Input)
		if err != nil {
			return done, err
		}
		if cap(block) < longest {
			block = make([]byte, 0, max(longest, min(longest*(len(cases)-done), 256<<10)))
		}
		output, failure := solver.Solve(ctx, block, input)
		if err := ctx.Err(); err != nil {
			return done, err
		}
		if failure != nil {
			results[done] = model.Result{Verdict: model.RE, Message: failure.Error()}
			continue
		}
		n := len(output)
		results[done].Output.Bytes, block, longest = output[:n:n], output[n:], max(longest, n)
	}
	j.solvers.Put(solver)
	return done, nil
}
