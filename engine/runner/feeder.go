package runner

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"pzl/internal/judge"
	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/store"
	"pzl/store/model"
)

// sharedBatches lists the cases that each process of a run is to get, or nothing if a result does not depend on its neighbours.
func sharedBatches(ctx context.Context, archive *store.Store, set model.Revision, selection model.Selection, task judge.Task) (spans []model.BatchSpan, err error) {
	size, err := task.Batching()
	if err != nil || !size.Shared {
		return nil, err
	}
	all := func(*model.Case) bool { return true }
	f := &feeder{store: archive, revision: set, selection: selection, size: size, belongs: all, pending: all}
	err = f.cut(ctx, func(batch judge.Batch) error {
		cases := batch.Cases
		spans = append(spans, model.BatchSpan{First: cases[0].No, Last: cases[len(cases)-1].No, Cases: int64(len(cases)), Digest: batch.Digest()})
		return nil
	})
	return spans, err
}

// feeder cuts a revision into batches. The cuts depend on the cases alone,
// so they are the same at any number of jobs and after a resume.
type feeder struct {
	store     *store.Store
	revision  model.Revision
	selection model.Selection
	size      judge.Batching
	// belongs says whether a case is part of the work at all, and pending whether it still lacks a result.
	belongs, pending func(*model.Case) bool
	scratch          string // made for the first large content, so that a killed run seldom leaves one
}

// judgeAll runs the feeder's batches through an executor, and consume over what comes out.
func (f *feeder) judgeAll(ctx context.Context, executor judge.Executor, consume func(<-chan judge.Judged) error) error {
	defer func() { _ = os.RemoveAll(f.scratch) }() // the system clears what is left of its temporary folder

	batches := make(chan judge.Batch)
	// Room for the executor to go on during a commit, unless each batch is large.
	room := 16
	if f.size.Shared {
		room = 0
	}
	judged := make(chan judge.Judged, room)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return f.cut(ctx, func(batch judge.Batch) error { return f.send(ctx, batch, batches) })
	})
	group.Go(func() error {
		defer close(judged)
		return executor.Execute(ctx, batches, func(j judge.Judged) {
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
		judge.DiscardOutputs(j.Results)
	}
	return group.Wait()
}

// cut calls take with each batch that has a pending case.
func (f *feeder) cut(ctx context.Context, take func(judge.Batch) error) error {
	files, err := f.store.Files(ctx, f.revision)
	if err != nil {
		return err
	}
	var (
		batch  judge.Batch
		weight int64
		wanted bool
	)
	send := func() error {
		full, due := batch, wanted
		batch.Cases, weight, wanted = make([]model.Case, 0, len(full.Cases)), 0, false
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
			if c.No > files[0].Last || f.size.Full(len(batch.Cases), weight) {
				if err := send(); err != nil {
					return err
				}
			}
			for c.No > files[0].Last {
				files = files[1:]
			}
			batch.File = files[0].File
			batch.Cases = append(batch.Cases, *c)
			weight += f.size.Weight(c)
			wanted = wanted || f.pending(c)
		}
	}
	return send()
}

func (f *feeder) send(ctx context.Context, batch judge.Batch, batches chan<- judge.Batch) error {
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
		if f.scratch, err = scratch.Dir("cases"); err != nil {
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
