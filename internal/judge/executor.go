package judge

import (
	"context"

	"golang.org/x/sync/errgroup"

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
}

// Execute implements Executor.
func (l Local) Execute(ctx context.Context, batches <-chan Batch, deliver func(Judged)) error {
	group, ctx := errgroup.WithContext(ctx)
	for range l.Jobs {
		group.Go(func() error {
			for batch := range batches {
				results, err := l.Judge.Run(ctx, batch)
				if err != nil {
					return err
				}
				deliver(Judged{Batch: batch, Results: results})
			}
			return nil
		})
	}
	return group.Wait()
}

// DiscardOutputs removes the files of the large outputs among some results.
func DiscardOutputs(results []model.Result) {
	for i := range results {
		process.Discard(results[i].Output)
	}
}
