package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"pzl/internal/judge"
	"pzl/store/model"
)

const (
	// transfers is how many batches are being sent at once, and how many reports read.
	transfers = 16
	// reportsAhead is how many reports are fetched before they are needed.
	reportsAhead = 64
	// maxSends is how often a batch is sent before unusable reports make it JE.
	maxSends = 3
)

var (
	errAllDelivered = errors.New("every batch has been delivered")
	errSentTooOften = errors.New("sent too often")
)

// execution is the state of one Execute.
type execution struct {
	*queue
	workers *connectedWorkers
	window  *window
	deliver func(judge.Judged)
	// unacknowledged has the stream sequences of the reports that are being read or await their commit.
	unacknowledged sync.Map
}

// Execute implements judge.Executor.
func (r *Run) Execute(ctx context.Context, batches <-chan judge.Batch, deliver func(judge.Judged)) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	// A pull that a broken connection lost is made again when it expires.
	reports, err := r.queue.incoming.Messages(jetstream.PullMaxMessages(reportsAhead), jetstream.WithMessagesErrOnMissingHeartbeat(false))
	if err != nil {
		return err
	}
	e := &execution{queue: r.queue, workers: r.workers, window: newWindow(), deliver: deliver}
	group, running := errgroup.WithContext(ctx)
	outgoing, arrivals := make(chan *pendingBatch), make(chan jetstream.Msg)
	context.AfterFunc(running, reports.Stop)
	group.Go(func() error { return r.advertise(running) })
	group.Go(func() error { return e.feed(running, batches, outgoing) })
	group.Go(func() error {
		for {
			msg, err := reports.Next()
			if err != nil {
				return fmt.Errorf("lost the run's queue on the server: %w", err)
			}
			select {
			case arrivals <- msg:
			case <-running.Done():
			}
		}
	})
	for range transfers {
		group.Go(func() error { return each(running, outgoing, e.dispatch) })
		group.Go(func() error { return each(running, arrivals, e.collect) })
	}
	err = group.Wait()
	switch {
	case errors.Is(err, errAllDelivered):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return err
	}
}

func each[T any](ctx context.Context, items <-chan T, handle func(context.Context, T) error) error {
	for {
		select {
		case item := <-items:
			if err := handle(ctx, item); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// feed takes batches while the window has room, and then waits for it to empty.
func (e *execution) feed(ctx context.Context, batches <-chan judge.Batch, outgoing chan<- *pendingBatch) error {
	for batches != nil || !e.window.empty() {
		next := batches
		if !e.window.hasRoom(int(e.workers.slots.Load())) {
			next = nil
		}
		select {
		case batch, open := <-next:
			if !open {
				batches = nil
				continue
			}
			select {
			case outgoing <- e.window.add(batch):
			case <-ctx.Done():
			}
		case <-e.window.shrank:
		case <-e.workers.changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errAllDelivered
}

// dispatch queues a batch, for the first time or again.
func (e *execution) dispatch(ctx context.Context, f *pendingBatch) error {
	f.sending.Lock()
	defer f.sending.Unlock()
	if f.delivered {
		return nil
	}
	f.sent++
	if f.sent > maxSends {
		return errSentTooOften
	}
	if f.sent == 1 {
		for _, large := range largeContents(f.batch) {
			name := inputName(f.id, large)
			if err := e.upload(ctx, name, model.Content{Large: large}); err != nil {
				return fmt.Errorf("sending a file of %s to the server: %w", f.batch.File.Name, err)
			}
			f.objects = append(f.objects, name)
		}
	}
	object, err := send(ctx, e.queue, topicWork, f.id, f.batch)
	if err != nil {
		return fmt.Errorf("sending cases of %s to the server: %w", f.batch.File.Name, err)
	}
	f.objects = append(f.objects, object)
	return nil
}

// collect delivers the first good report of each batch, and drops any other.
func (e *execution) collect(ctx context.Context, msg jetstream.Msg) error {
	metadata, err := msg.Metadata()
	if err != nil {
		return err
	}
	if _, again := e.unacknowledged.LoadOrStore(metadata.Sequence.Stream, true); again {
		return nil
	}
	acknowledge := func() {
		_ = msg.Ack() // if this is lost, the report comes again and is dropped
		e.unacknowledged.Delete(metadata.Sequence.Stream)
	}
	f := e.window.find(msg.Headers().Get(headerBatch))
	results, objects, err := e.read(ctx, msg, f)
	e.discard(ctx, objects...)
	if err != nil && f != nil {
		if ctx.Err() != nil || isLocal(err) {
			return err
		}
		if sendErr := e.dispatch(ctx, f); !errors.Is(sendErr, errSentTooOften) {
			acknowledge()
			return sendErr
		}
		results = failAll(f.batch, "", fmt.Sprintf("the workers' results were unusable %d times: %v", maxSends, err))
	}
	if f == nil || !f.markDelivered() {
		judge.DiscardOutputs(results)
		acknowledge()
		return nil
	}
	e.deliver(judge.Judged{Batch: f.batch, Results: results, Committed: acknowledge})
	e.discard(ctx, f.objects...)
	e.window.remove(f)
	return nil
}

// read returns a report's results with their large outputs in files, and the objects that it came with.
// Without a pending batch, only the objects are wanted.
func (e *execution) read(ctx context.Context, msg jetstream.Msg, f *pendingBatch) (results []model.Result, objects []string, err error) {
	objects = append(objects, msg.Headers().Get(headerObject))
	r, err := receive[report](ctx, e.queue, msg)
	for i := range r.Results {
		if large := r.Results[i].Output.Large; large != nil {
			objects = append(objects, large.Path)
		}
	}
	if err != nil || f == nil {
		return nil, objects, err
	}
	results, err = r.resultsFor(f.batch)
	if err != nil {
		return nil, objects, err
	}
	for i := range results {
		if large := results[i].Output.Large; large != nil {
			large.Path, err = e.downloadFile(ctx, large.Path, "", *large)
			if err != nil {
				judge.DiscardOutputs(results[:i])
				return nil, objects, err
			}
		}
	}
	return results, objects, nil
}
