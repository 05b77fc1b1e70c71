package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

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
	// reportsExpiry is how soon a pull is made again after a server has taken it with it.
	reportsExpiry = 2 * time.Second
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
	room    *room
	deliver func(judge.Judged)
	// unacknowledged has the stream sequences of the reports that are being read or await their commit.
	unacknowledged sync.Map
}

// Execute implements judge.Executor.
func (r *Run) Execute(ctx context.Context, batches <-chan judge.Batch, deliver func(judge.Judged)) error {
	e := &execution{queue: r.queue, workers: r.workers, window: newWindow(), deliver: deliver}
	open, cancel := withoutDeadline(ctx)
	defer cancel()
	group, running := errgroup.WithContext(open)
	group.Go(func() error { return r.queue.awaitRefusal(running) })
	group.Go(func() error { return r.start(running, group, e, batches) })
	err := group.Wait()
	deadly, isDeadly := errors.AsType[deadlyBuild](err)
	switch {
	case errors.Is(err, errAllDelivered):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case isDeadly:
		return e.failRest(ctx, batches, deadly.Error())
	default:
		return err
	}
}

// start puts the run on the server, and its work in the group, whose context running is.
func (r *Run) start(running context.Context, group *errgroup.Group, e *execution, batches <-chan judge.Batch) (err error) {
	e.room, err = r.makeQueue(running)
	if err != nil {
		return err
	}
	group.Go(func() error { return e.room.watch(running) })
	if err := r.sendOrder(running); err != nil {
		return err
	}
	reports, err := e.incoming.Messages(jetstream.PullMaxMessages(e.pullSize(reportsAhead)), jetstream.PullExpiry(reportsExpiry),
		jetstream.WithMessagesErrOnMissingHeartbeat(false))
	if err != nil {
		return err
	}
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
	return nil
}

// failRest gives JE to every batch that has no results. The group must have ended.
func (e *execution) failRest(ctx context.Context, batches <-chan judge.Batch, reason string) error {
	fail := func(batch judge.Batch) {
		e.deliver(judge.Judged{Batch: batch, Results: failAll(batch, "", reason), Committed: func() {}})
	}
	for f := range e.window.all() {
		fail(f.batch)
	}
	for batch := range batches {
		fail(batch)
	}
	return ctx.Err()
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
			if err := e.admit(ctx, e.window.add(batch), outgoing); err != nil {
				return err
			}
		case <-e.window.shrank:
		case <-e.workers.changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errAllDelivered
}

// admit passes a batch on once the server has room for it.
func (e *execution) admit(ctx context.Context, f *pendingBatch, outgoing chan<- *pendingBatch) error {
	for {
		next := outgoing
		if !e.window.fits(e.room.forCases()) {
			next = nil
		}
		select {
		case next <- f:
			return nil
		case <-e.window.shrank:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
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
	what := fmt.Sprintf("case %d (%s)", f.batch.Cases[0].No, f.batch.File.Name)
	if len(f.batch.Cases) > 1 {
		what = "the batch from " + what
	}
	if f.bytes > e.room.most {
		return e.room.exhausted(shortage{What: what, Bytes: f.bytes})
	}
	if f.sent == 1 {
		for _, large := range largeContents(f.batch) {
			f.hasFiles = true
			if err := e.upload(ctx, fileOf(f.id, large.Digest), "a file of "+what, model.Content{Large: large}); err != nil {
				return fmt.Errorf("sending a file of %s to the server: %w", f.batch.File.Name, err)
			}
		}
	}
	inFile, err := send(ctx, e.queue, topicWork, f.id, what, f.batch)
	if err != nil {
		return fmt.Errorf("sending cases of %s to the server: %w", f.batch.File.Name, err)
	}
	f.hasFiles = f.hasFiles || inFile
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
	results, files, err := e.read(ctx, msg, f)
	if err != nil && f != nil {
		e.discard(ctx, files...)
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
		e.discard(ctx, files...)
		judge.DiscardOutputs(results)
		acknowledge()
		return nil
	}
	e.deliver(judge.Judged{Batch: f.batch, Results: results, Committed: acknowledge})
	if f.hasFiles || len(files) > 0 {
		e.discardBatch(ctx, f.id)
	}
	e.room.ease()
	e.window.remove(f)
	return nil
}

// read returns a report's results with their large outputs in files, and the server's files that it came with.
// Without a pending batch, only those are wanted.
func (e *execution) read(ctx context.Context, msg jetstream.Msg, f *pendingBatch) (results []model.Result, files []string, err error) {
	if name := msg.Headers().Get(headerFile); name != "" {
		files = append(files, name)
	}
	r, err := receive[report](ctx, e.queue, msg)
	for i := range r.Results {
		if large := r.Results[i].Output.Large; large != nil {
			files = append(files, large.Path)
		}
	}
	if err != nil || f == nil {
		return nil, files, err
	}
	results, err = r.resultsFor(f.batch)
	if err != nil {
		return nil, files, err
	}
	for i := range results {
		if large := results[i].Output.Large; large != nil {
			large.Path, err = e.downloadFile(ctx, large.Path, "", *large)
			if err != nil {
				judge.DiscardOutputs(results[:i])
				return nil, files, err
			}
		}
	}
	return results, files, nil
}
