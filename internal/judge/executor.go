package judge

import (
	"context"
	"errors"
	"sync"

	"pzl/internal/process"
	"pzl/store/model"
)

// Executor judges batches, on this machine or on others.
type Executor interface {
	// Execute takes batches until the channel closes, and returns once it has delivered each exactly
	// once, or ctx ends. It takes a batch only when it has room, since each holds memory and scratch files.
	// Deliver may be called from any goroutine, and blocks while recording is behind.
	Execute(ctx context.Context, batches <-chan Batch, deliver func(Judged)) error
}

// Judged is a batch with one result for each of its cases, in order.
// The runner removes the files of its large inputs, answers and outputs.
type Judged struct {
	Batch   Batch
	Results []model.Result
	// Committed, unless nil, is called once the results are safe in the archive.
	Committed func()
}

// Local judges on this machine, so many batches at a time.
type Local struct {
	Judge *Judge
	Jobs  int
	// Earlier, unless nil, gives the results for a batch whose outputs are to be judged again, in place of running it.
	Earlier func(context.Context, Batch) ([]model.Result, error)
}

// Execute implements Executor.
func (l Local) Execute(ctx context.Context, batches <-chan Batch, deliver func(Judged)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var jobs sync.WaitGroup
	for range l.Jobs {
		jobs.Go(func() {
			err := errors.New("a Go engine or kind ended its goroutine, as runtime.Goexit does")
			defer func() {
				if err != nil {
					stop(err)
				}
			}()
			err = l.work(ctx, batches, deliver)
		})
	}
	jobs.Wait()
	return context.Cause(ctx)
}

func (l Local) work(ctx context.Context, batches <-chan Batch, deliver func(Judged)) error {
	for batch := range batches {
		results, err := l.run(ctx, batch)
		if err != nil {
			return err
		}
		deliver(Judged{Batch: batch, Results: results})
	}
	return nil
}

func (l Local) run(ctx context.Context, batch Batch) ([]model.Result, error) {
	if l.Earlier == nil {
		return l.Judge.Run(ctx, batch)
	}
	earlier, err := l.Earlier(ctx, batch)
	if err != nil {
		return nil, err
	}
	results, err := l.Judge.Recheck(ctx, batch, earlier)
	if err != nil {
		DiscardOutputs(earlier)
	}
	return results, err
}

// DiscardOutputs removes the files of the large outputs among some results.
func DiscardOutputs(results []model.Result) {
	for i := range results {
		process.Discard(results[i].Output)
	}
}
