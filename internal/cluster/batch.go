package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/store/model"
)

const (
	// From this delivery on, a batch is suspected of killing its workers.
	suspectDelivery = 3
	// A worker that fails at this many batches in a row is itself at fault.
	maxFailures = 3
)

// handle sees one batch through: it ends acknowledged with its report queued, or handed back.
func (a *activeRun) handle(msg jetstream.Msg) {
	defer func() { <-a.worker.slots }()
	id := msg.Headers().Get(headerBatch)
	metadata, err := msg.Metadata()
	if err != nil {
		return
	}
	stopBeating := a.keepAlive(msg)
	if metadata.NumDelivered < suspectDelivery {
		a.worker.alone.RLock()
		err = a.judgeBatch(id, msg)
		a.worker.alone.RUnlock()
	} else {
		err = a.judgeSuspect(id, msg)
	}
	stopBeating()

	if err != nil && a.ctx.Err() == nil && !errors.Is(err, errNoFile) {
		// A batch that fails again and again counts once, since it may be the one at fault.
		if errors.Is(err, program.ErrUnavailable) || metadata.NumDelivered == 1 && a.failures.Add(1) >= maxFailures {
			a.giveUp(err)
		} else {
			a.worker.tell(fmt.Sprintf("warning: handing back a batch of %s: %v", a.notice.Engine, err))
		}
	}
	// If any of these is lost, the batch comes again after the redelivery wait.
	switch {
	case err == nil:
		a.failures.Store(0)
		_ = msg.Ack()
	case a.ctx.Err() != nil:
		a.awaitLastPull() // or the batch would come straight back
		_ = msg.Nak()
	default:
		_ = msg.NakWithDelay(a.beat())
	}
}

// keepAlive holds off redelivery for as long as this process runs.
func (a *activeRun) keepAlive(msg jetstream.Msg) (stop func()) {
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(a.beat())
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				_ = msg.InProgress() // several in a row must be lost to matter
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

// judgeSuspect gives a batch one last try, with the worker to itself. Its deliveries prove nothing: it may have been handed
// back, or have run beside the batch that killed. So the try leaves a mark, and whoever finds the mark reports JE.
func (a *activeRun) judgeSuspect(id string, msg jetstream.Msg) error {
	mark := fileOf(id, "last-try")
	var found bytes.Buffer
	err := a.download(a.ctx, mark, &found)
	if err == nil {
		return a.report(id, report{Worker: found.String(), Failure: "this work keeps killing its workers: the last one died or stalled while it ran nothing else"})
	}
	if !errors.Is(err, errNoFile) {
		return err
	}
	a.worker.alone.Lock()
	defer a.worker.alone.Unlock()
	err = a.upload(a.ctx, mark, "the mark of a last try", model.Content{Bytes: []byte(a.worker.name)})
	if err == nil {
		err = a.judgeBatch(id, msg)
	}
	switch {
	case err == nil:
	case a.ctx.Err() != nil || errors.Is(err, program.ErrUnavailable):
		ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
		defer cancel()
		a.discard(ctx, mark) // without a server, this worker is as good as lost
	default:
		return a.report(id, report{Worker: a.worker.name, Failure: fmt.Sprintf("the workers keep failing at this work: %v", err)})
	}
	return err
}

func (a *activeRun) judgeBatch(id string, msg jetstream.Msg) error {
	batch, err := receive[judge.Batch](a.ctx, a.queue, msg)
	if err != nil {
		return err
	}
	for _, large := range largeContents(batch) {
		release, err := a.fetch(fileOf(id, large.Digest), large)
		if err != nil {
			return err
		}
		defer release()
	}
	results, err := a.judge.Run(a.ctx, batch)
	if err != nil {
		return err
	}
	var files []model.Result
	for i := range results {
		if results[i].Output.Large != nil {
			files = append(files, results[i])
		}
	}
	defer judge.DiscardOutputs(files)
	for i := range results {
		if output := results[i].Output; output.Large != nil {
			name := fileOf(id, rand.Text())
			digest, err := digestOfFile(output.Large.Path)
			if err == nil {
				err = a.upload(a.ctx, name, fmt.Sprint("the output of case ", results[i].CaseNo), output)
			}
			if err != nil {
				return err
			}
			results[i].Output.Large = &model.Large{Digest: digest, Size: output.Large.Size, Path: name}
		}
	}
	return a.report(id, newReport(a.worker.name, results))
}

func (a *activeRun) report(id string, r report) error {
	_, err := send(a.ctx, a.queue, topicResults, id, "a batch's results", r)
	return err
}
