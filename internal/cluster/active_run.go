package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"pzl/internal/judge"
	"pzl/store/model"
)

// activeRun is one worker's part in one run.
type activeRun struct {
	*queue
	worker *worker
	notice notice
	heard  time.Time // when the last notice came

	// ctx ends when the worker stops, drops the run, or finds that it cannot do it.
	ctx  context.Context
	stop context.CancelFunc

	judge    *judge.Judge
	built    atomic.Bool
	pulling  sync.Mutex // held while a pull is open
	batches  sync.WaitGroup
	failures atomic.Int32 // of the worker's own, since the last batch that it finished

	answering sync.Mutex // keeps statuses in order, and guards the next two
	unable    string
	left      bool
}

func newActiveRun(ctx context.Context, w *worker, n notice) *activeRun {
	a := &activeRun{queue: &queue{link: w.link, timing: timing(n.RedeliverAfter), run: n.Run}, worker: w, notice: n, heard: time.Now()}
	a.ctx, a.stop = withoutDeadline(ctx)
	return a
}

// serve builds the run's programs, and keeps them until its ctx ends. Working is the worker's own context.
func (a *activeRun) serve(working context.Context) {
	if err := a.build(); err != nil {
		a.giveUp(err)
		a.sayIfLeaving(working) // or the build would be taken to have killed the worker
		return
	}
	defer a.judge.Close()
	a.worker.tell("Running " + a.notice.Engine)
	for _, warning := range a.judge.Warnings() {
		a.worker.tell("warning: " + warning)
	}
	a.built.Store(true)
	a.answer()
	signal(a.worker.newWork)

	<-a.ctx.Done()
	a.sayIfLeaving(working)
	a.awaitLastPull()
	a.batches.Wait()
}

func (a *activeRun) sayIfLeaving(working context.Context) {
	if working.Err() != nil {
		a.answering.Lock()
		a.left = true
		a.answering.Unlock()
		a.answer()
	}
}

func (a *activeRun) build() error {
	if a.notice.Protocol != protocol {
		return fmt.Errorf("this build's messages are of version %d and the coordinator's of version %d; use the same pzl on both", protocol, a.notice.Protocol)
	}
	if err := a.retry(a.ctx, func() error { return a.open(a.ctx) }); err != nil {
		return err
	}
	large := &model.Large{Digest: a.notice.Order, Size: a.notice.OrderSize}
	release, err := a.fetch(large.Digest, large)
	if err != nil {
		return err
	}
	defer release()
	file, err := os.Open(large.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	o, err := decode[setup](file)
	if err != nil {
		return fmt.Errorf("the task cannot be read (%w); use the same pzl on both", err)
	}
	if err := o.Probe.check(a.ctx, o.Task); err != nil {
		return err
	}
	a.judge, err = judge.New(a.ctx, o.Task)
	return err
}

// fetch gives a large content its Path, from the cache or the server's file of this name.
func (a *activeRun) fetch(name string, large *model.Large) (release func(), err error) {
	large.Path, release, err = a.worker.cache.use(*large, func() (string, error) {
		return a.downloadFile(a.ctx, name, a.worker.scratch, *large)
	})
	return release, err
}

// giveUp leaves the rest of the run to others, and says why unless it is over anyway.
func (a *activeRun) giveUp(reason error) {
	a.answering.Lock()
	first := a.ctx.Err() == nil
	if first {
		a.stop()
		a.unable = a.shortened(reason.Error())
	}
	a.answering.Unlock()
	if first {
		a.worker.tell(fmt.Sprintf("Cannot run %s, so it is left to other workers: %v", a.notice.Engine, reason))
		a.answer()
	}
}

// answer tells the coordinator how things stand.
func (a *activeRun) answer() {
	a.answering.Lock()
	defer a.answering.Unlock()
	s := status{Worker: a.worker.name, Unable: a.unable, Left: a.left}
	if a.built.Load() {
		s.Slots = cap(a.worker.slots)
	}
	if body, err := json.Marshal(s); err == nil {
		_ = a.conn.Publish(subject(a.run, topicStatus), body) // the next notice gets another
	}
}

// awaitLastPull returns once no more batches can arrive. Its ctx must have ended.
func (a *activeRun) awaitLastPull() {
	a.pulling.Lock()
	defer a.pulling.Unlock()
}
