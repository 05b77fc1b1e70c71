package cluster

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A pull is never cancelled, since a batch on its way would be lost until redelivery. So it is kept short.
	pullWait = 200 * time.Millisecond
	// pollPause is the rest after several runs have all had nothing.
	pollPause = 50 * time.Millisecond
	// maxPull keeps what is on its way below what a server buffers for one client.
	maxPull = 32
)

// pull asks for as many batches as there are free slots, from each run in turn.
func (w *worker) pull(ctx context.Context) {
	for turn, fruitless := 0, 0; ctx.Err() == nil; turn++ {
		free := w.reserve(ctx)
		ready := w.ready()
		taken := 0
		if len(ready) > 0 && free > 0 {
			taken = ready[turn%len(ready)].pull(free, len(ready) == 1)
		}
		for range free - taken {
			<-w.slots
		}
		fruitless++
		if taken > 0 {
			fruitless = 0
		}
		switch {
		case len(ready) == 0:
			select {
			case <-w.newWork:
			case <-ctx.Done():
			}
		case len(ready) > 1 && fruitless >= len(ready):
			fruitless = 0
			_ = sleep(ctx, pollPause)
		}
	}
}

// reserve waits for a free slot, and takes all that there are.
func (w *worker) reserve(ctx context.Context) (free int) {
	select {
	case w.slots <- struct{}{}:
	case <-ctx.Done():
		return 0
	}
	w.alone.RLock() // nothing could start beside a batch that runs alone
	defer w.alone.RUnlock()
	for free = 1; free < maxPull && len(w.slots) < cap(w.slots); free++ {
		w.slots <- struct{}{}
	}
	return free
}

func (w *worker) ready() (ready []*activeRun) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, a := range w.runs {
		if a.built.Load() && a.ctx.Err() == nil {
			ready = append(ready, a)
		}
	}
	slices.SortFunc(ready, func(a, b *activeRun) int { return strings.Compare(a.run, b.run) })
	return ready
}

// pull starts up to so many batches, each of which frees its slot. It waits for work only if no other run might have some.
func (a *activeRun) pull(free int, wait bool) (taken int) {
	a.pulling.Lock()
	defer a.pulling.Unlock()
	var (
		pulled jetstream.MessageBatch
		err    error
	)
	switch {
	case a.ctx.Err() != nil:
		return 0
	case !a.conn.IsConnected():
		err = nats.ErrDisconnected
	case wait:
		pulled, err = a.incoming.Fetch(a.pullSize(free), jetstream.FetchMaxWait(pullWait))
	default:
		pulled, err = a.incoming.FetchNoWait(a.pullSize(free))
	}
	if err == nil {
		for msg := range pulled.Messages() {
			taken++
			a.batches.Go(func() { a.handle(msg) })
		}
		err = pulled.Error()
	}
	if err != nil {
		_ = sleep(a.ctx, pollPause) // the break heals, or the run is dropped
	}
	return taken
}
