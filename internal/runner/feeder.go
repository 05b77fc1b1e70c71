package runner

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/model"
	"pzl/internal/process"
	"pzl/store"
)

// batchSize ends a batch once it holds so many cases or bytes.
type batchSize struct{ cases, bytes int }

var (
	oneCase = batchSize{1, 1}
	// A built-in's batch is long enough to time, and short enough to spread over the cores.
	builtinBatch = batchSize{2048, 256 << 10}
	// A program gets a whole file, as from a judge, unless the file is larger than this.
	programBatch = batchSize{50_000, 8 << 20}
)

func sizeOfBatches(task model.Task) (batchSize, error) {
	kind, err := registry.Find(task.Kind)
	if err != nil {
		return batchSize{}, err
	}
	puzzle, ok := kind.(engine.Puzzle)
	switch {
	case !ok || task.Isolate:
		return oneCase, nil
	case task.Program != nil && puzzle.Traits().ManyPerProcess:
		return programBatch, nil
	case task.Program != nil || puzzle.Traits().Slow || task.Settings.Checker.Program != nil:
		return oneCase, nil
	default:
		return builtinBatch, nil
	}
}

// SharesProcesses reports whether a task gives a program many cases at once, so that a result may depend on its neighbours.
func SharesProcesses(task model.Task) bool {
	size, err := sizeOfBatches(task)
	return err == nil && size == programBatch
}

// feeder cuts a revision into batches. The cuts depend on the cases alone,
// so they are the same at any number of jobs and after a resume.
type feeder struct {
	store     *store.Store
	revision  model.Revision
	selection model.Selection
	size      batchSize
	// belongs says whether a case is part of the work at all, and pending whether it still lacks a result.
	belongs, pending func(*model.Case) bool
	scratch          string // made for the first large content, so that a killed run seldom leaves one
}

// judgeAll runs the feeder's batches through an executor, and consume over what comes out.
func (f *feeder) judgeAll(ctx context.Context, executor Executor, consume func(<-chan Judged) error) error {
	defer func() { _ = os.RemoveAll(f.scratch) }() // the system clears what is left of its temporary folder

	batches := make(chan model.Batch)
	// Room for the executor to go on during a commit, unless each batch is large.
	room := 16
	if f.size == programBatch {
		room = 0
	}
	judged := make(chan Judged, room)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return f.feed(ctx, batches)
	})
	group.Go(func() error {
		defer close(judged)
		return executor.Execute(ctx, batches, func(j Judged) {
			for i := range j.Batch.Cases {
				process.Discard(j.Batch.Cases[i].Input)
				process.Discard(j.Batch.Cases[i].Answer)
			}
			judged <- j
		})
	})
	consumed := make(chan struct{})
	group.Go(func() error {
		defer close(consumed)
		return consume(judged)
	})
	<-consumed
	for j := range judged { // what was still on its way when consume gave up
		removeOutputs(j.Results)
	}
	return group.Wait()
}

func (f *feeder) feed(ctx context.Context, batches chan<- model.Batch) error {
	files, err := f.store.Files(ctx, f.revision)
	if err != nil {
		return err
	}
	var (
		batch  model.Batch
		bytes  int
		wanted bool
	)
	send := func() error {
		full, due := batch, wanted
		batch.Cases, bytes, wanted = make([]model.Case, 0, len(full.Cases)), 0, false
		if !due {
			return nil
		}
		return f.send(ctx, full, batches)
	}
	for _, span := range f.selection.Within(f.revision.Cases) {
		for c, err := range f.store.Cases(ctx, f.revision, span) {
			if err != nil {
				return err
			}
			if !f.belongs(c) {
				continue
			}
			if c.No > files[0].Last || len(batch.Cases) >= f.size.cases || bytes >= f.size.bytes {
				if err := send(); err != nil {
					return err
				}
			}
			for c.No > files[0].Last {
				files = files[1:]
			}
			batch.File = files[0].File
			batch.Cases = append(batch.Cases, *c)
			// A program's batches must not move when answers are added.
			if bytes += int(c.Input.Size()); f.size != programBatch {
				bytes += int(c.Answer.Size())
			}
			wanted = wanted || f.pending(c)
		}
	}
	return send()
}

func (f *feeder) send(ctx context.Context, batch model.Batch, batches chan<- model.Batch) error {
	for i := range batch.Cases {
		if err := errors.Join(f.extract(ctx, batch.Cases[i].Input), f.extract(ctx, batch.Cases[i].Answer)); err != nil {
			return err
		}
	}
	select {
	case batches <- batch:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// extract gives a large content a file.
func (f *feeder) extract(ctx context.Context, content model.Content) (err error) {
	if content.Large == nil {
		return nil
	}
	if f.scratch == "" {
		if f.scratch, err = os.MkdirTemp("", "pzl-cases-"); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(f.scratch, "")
	if err != nil {
		return err
	}
	content.Large.Path = file.Name()
	_, err = io.Copy(file, f.store.OpenContent(ctx, content))
	return errors.Join(err, file.Close())
}

func removeOutputs(results []model.Result) {
	for i := range results {
		process.Discard(results[i].Output)
	}
}
