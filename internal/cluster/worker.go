package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/judge"
	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// WorkerOptions describe a worker.
type WorkerOptions struct {
	Access Access
	Host   string // empty for the machine's name
	Jobs   int
	// Sandbox, if it is on, confines all work, whatever a coordinator asks for. A confined run with other folders is declined.
	Sandbox model.Sandbox
	Tell    func(string) // gets the worker's news, from any goroutine
}

// worker follows the notices on a server, and has an activeRun for each run that it hears of.
type worker struct {
	*link
	name    string
	tell    func(string)
	scratch string
	cache   cache
	slots   chan struct{} // holds a value for each batch that has been asked for or is in hand
	// alone is held for writing by a batch that must have the worker to itself, and for reading by any other.
	alone    sync.RWMutex
	newWork  chan struct{}
	finished sync.WaitGroup

	mutex sync.Mutex
	runs  map[string]*activeRun
}

// Work judges batches for every run on the server, until ctx ends or the server refuses it.
func Work(ctx context.Context, options WorkerOptions) (err error) {
	w := &worker{
		tell: options.Tell, cache: cache{limit: cacheBytes, files: map[string]*cachedFile{}},
		slots: make(chan struct{}, options.Jobs), newWork: make(chan struct{}, 1), runs: map[string]*activeRun{},
	}
	w.name, err = workerName(options.Host)
	if err != nil {
		return err
	}
	if err := process.CheckSandbox(options.Sandbox); err != nil {
		return err
	}
	ctx = judge.Confining(ctx, options.Sandbox)
	w.link, err = dial(ctx, options.Access, w.tell)
	if err != nil {
		return err
	}
	defer w.close()
	w.scratch, err = scratch.Dir("cluster")
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.scratch)
	defer w.finished.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w.finished.Go(func() { w.pull(ctx) })
	return w.follow(ctx, options.Access.Redacted())
}

func workerName(host string) (string, error) {
	if strings.ContainsFunc(host, func(r rune) bool { return r == ':' || !unicode.IsPrint(r) }) {
		return "", model.Inputf("option Host %q: expected printable text without a colon", host)
	}
	own, _ := os.Hostname() // a worker is worth having without it
	return cmp.Or(host, own, "unknown") + ":" + strings.ToLower(rand.Text()[:6]), nil
}

// follow takes runs up as they are announced, and drops them when they end.
func (w *worker) follow(ctx context.Context, server string) error {
	notices := make(chan *nats.Msg, 1024)
	if _, err := w.conn.ChanSubscribe(subject("*", topicNotice), notices); err != nil {
		return err
	}
	changes := w.conn.StatusChanged(nats.CONNECTED, nats.RECONNECTING, nats.CLOSED)
	if err := w.greet(); err != nil {
		return err
	}
	ticker := time.NewTicker(retryPause)
	defer ticker.Stop()
	for connected := true; ; {
		select {
		case msg := <-notices:
			var n notice
			if json.Unmarshal(msg.Data, &n) != nil || msg.Subject != subject(n.Run, topicNotice) || n.RedeliverAfter < time.Millisecond {
				continue
			}
			if err := w.hear(ctx, n); err != nil {
				return err
			}
		case <-ticker.C:
			if len(notices) == 0 {
				w.dropSilent(ctx)
			}
		case change := <-changes:
			switch {
			case change == nats.CLOSED:
				return fmt.Errorf("%s closed the connection: %w", server, cmp.Or(w.conn.LastError(), nats.ErrConnectionClosed))
			case change == nats.CONNECTED:
				if err := w.greet(); err != nil {
					return err
				}
				w.dropVanished(ctx)
			case connected:
				w.tell("Waiting for the server at " + server)
			}
			connected = change == nats.CONNECTED
		case err := <-w.refused:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (w *worker) hear(ctx context.Context, n notice) error {
	a := w.runs[n.Run] // only this goroutine changes the map
	switch {
	case n.Over && a != nil:
		w.drop(a)
	case n.Over:
	case a != nil:
		a.heard = time.Now()
		a.answer()
	default:
		// The server may have been started anew, with other settings, since the last run.
		if err := w.checkGuarded(); err != nil {
			return err
		}
		a = newActiveRun(ctx, w, n)
		w.mutex.Lock()
		w.runs[n.Run] = a
		w.mutex.Unlock()
		a.answer()
		w.finished.Go(func() { a.serve(ctx) })
	}
	return nil
}

func (w *worker) drop(a *activeRun) {
	a.stop()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.runs, a.run)
}

// dropSilent gives up on runs whose coordinator seems dead, and later tidies up after them.
func (w *worker) dropSilent(ctx context.Context) {
	for _, a := range w.runs {
		if time.Since(a.heard) > a.patience() {
			w.drop(a)
			w.finished.Go(func() {
				if sleep(ctx, a.lease()) == nil {
					w.sweep(ctx)
				}
			})
		}
	}
}

// dropVanished frees the slots of runs that did not outlive a break, as when the server was a coordinator's own.
func (w *worker) dropVanished(ctx context.Context) {
	for _, a := range w.runs {
		if _, err := w.js.Stream(ctx, streamPrefix+a.run); errors.Is(err, jetstream.ErrStreamNotFound) {
			w.drop(a)
		}
	}
}
