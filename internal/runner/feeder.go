package runner

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"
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

// Batches lists the cases that each process of a run is to get, or nothing if a result does not depend on its neighbours.
func Batches(ctx context.Context, archive *store.Store, set model.Revision, selection model.Selection, task model.Task) (spans []model.BatchSpan, err error) {
	size, err := sizeOfBatches(task)
	if err != nil || size != programBatch {
		return nil, err
	}
	all := func(*model.Case) bool { return true }
	f := &feeder{store: archive, revision: set, selection: selection, size: size, belongs: all, pending: all}
	err = f.cut(ctx, func(batch model.Batch) error {
		cases := batch.Cases
		spans = append(spans, model.BatchSpan{First: cases[0].No, Last: cases[len(cases)-1].No, Cases: int64(len(cases)), Digest: digestOf(batch)})
		return nil
	})
	return spans, err
}

// digestOf tells batches apart by their cases, in order. Archives store it, so the recipe never changes.
func digestOf(batch model.Batch) int64 {
	ids := make([]byte, 0, 8*len(batch.Cases))
	for i := range batch.Cases {
		ids = binary.LittleEndian.AppendUint64(ids, uint64(batch.Cases[i].ID))
	}
	return int64(xxhash.Sum64(ids) | 1) // 0 means no batch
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
		return f.cut(ctx, func(batch model.Batch) error { return f.send(ctx, batch, batches) })
	})
	group.Go(func() error {
		defer close(judged)
		return executor.Execute(ctx, batches, func(j Judged) {
			for i := range j.Batch.Cases {
				process.Discard(j.Batch.Cases[i].Input)
				process.Discard(j.Batch.Cases[i].Answer)
			}
			if f.size == programBatch {
				digest := digestOf(j.Batch)
				for i := range j.Results {
					j.Results[i].Batch = digest
				}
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

// cut calls take with each batch that has a pending case.
func (f *feeder) cut(ctx context.Context, take func(model.Batch) error) error {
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
		return take(full)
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
