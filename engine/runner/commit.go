package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pzl/internal/bitset"
	"pzl/internal/judge"
	"pzl/internal/process"
	"pzl/store"
	"pzl/store/model"
)

const (
	// Results are committed when they are this old or this many, whichever comes first.
	commitInterval = 200 * time.Millisecond
	commitResults  = 32 << 10
	commitBytes    = 8 << 20

	heartbeatInterval = 2 * time.Second
	// After an interrupt, this is how long the last commit may wait for another writer.
	gracePeriod = 500 * time.Millisecond
)

var errFailedFast = errors.New("stopped at the first failure")

// record judges those of some cases that the recorder's run has no result for, and lets go of the run.
// If ctx ends or anything fails, the run is left interrupted with all that had been judged.
func (s *session) record(ctx context.Context, e *entrant, recorder *store.Recorder, cases model.Selection, executor judge.Executor, workers func() string) error {
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, stopWriting) })()

	defer func() {
		if recorder.Run().Status == model.Running { // a callback has panicked
			_ = recorder.Finish(writing, model.Interrupted)
		}
	}()
	e.run = recorder.Run()
	s.Started(Start{
		Label: e.run.Label(), Engine: e.run.Engine, RunID: e.run.ID, Done: e.run.Tally.Total(), Cases: e.cases.Count(s.set.Cases),
		MoreToCome: s.moreToCome(e), Workers: workers,
	})
	err := s.findBaseline(ctx, e)
	if err == nil {
		err = s.judgeMissing(ctx, writing, e, recorder, cases, executor)
	}
	status := model.Partial
	if recorder.Run().Tally.Total() == s.set.Cases {
		status, err = model.Complete, s.grade(writing, recorder)
	}
	switch {
	case errors.Is(err, errFailedFast):
		e.failedFast, err = true, nil
	case err != nil:
		status = model.Interrupted
	}
	err = cmp.Or(err, recorder.Finish(writing, status))
	e.run = recorder.Run()
	return err
}

func (s *session) judgeMissing(ctx, writing context.Context, e *entrant, recorder *store.Recorder, cases model.Selection, executor judge.Executor) error {
	archive, run := s.archive, recorder.Run()
	size, err := e.task.Batching()
	if err != nil {
		return err
	}
	recorded, reused := bitset.New(run.Revision.Cases), bitset.New(run.Revision.Cases)
	err = archive.Recorded(ctx, run, func(caseNo int64, wasReused bool) {
		recorded.Add(caseNo)
		if wasReused {
			reused.Add(caseNo)
		}
	})
	if err != nil {
		return err
	}
	f := &feeder{
		store: archive, revision: run.Revision, selection: cases, size: size,
		belongs: func(c *model.Case) bool { return !reused.Has(c.No) },
		pending: func(c *model.Case) bool { return !recorded.Has(c.No) },
	}
	c := &committer{recorder: recorder, recorded: recorded, options: s.Control, promise: s.promiseOf(&run.Engine), tally: run.Tally, committed: s.liveScore(ctx, e)}
	return f.judgeAll(ctx, executor, func(judged <-chan judge.Judged) error { return c.consume(writing, judged) })
}

// committer gathers judged batches into transactions.
type committer struct {
	recorder  *store.Recorder
	recorded  bitset.Set // before this process began
	options   Control
	promise   *model.Promise
	tally     model.Tally
	committed func(model.Run)

	waiting        []judge.Judged
	results, bytes int
}

func (c *committer) consume(ctx context.Context, judged <-chan judge.Judged) error {
	ticker := time.NewTicker(commitInterval)
	defer ticker.Stop()
	lastCommit := time.Now()
	for {
		select {
		case j, open := <-judged:
			if !open {
				return c.commit(ctx)
			}
			if c.take(j) {
				if err := c.commit(ctx); err != nil {
					return err
				}
				return errFailedFast
			}
			if c.results < commitResults && c.bytes < commitBytes {
				continue
			}
		case <-ticker.C:
			if len(c.waiting) == 0 && time.Since(lastCommit) < heartbeatInterval {
				continue
			}
		}
		if err := c.commit(ctx); err != nil {
			return err
		}
		lastCommit = time.Now()
		c.committed(c.recorder.Run())
	}
}

// take queues the results that are new, and reports whether the run is to stop here.
func (c *committer) take(j judge.Judged) (stop bool) {
	kept := 0
	for i := range j.Results {
		result := &j.Results[i]
		// A batch that was cut short is given to the program whole again, so some of it may be recorded.
		if stop || c.recorded.Has(result.CaseNo) {
			process.Discard(result.Output)
			continue
		}
		c.tally[result.Verdict]++
		c.results += 1 + len(result.Placements)
		c.bytes += int(result.Output.Size())
		stop = c.options.FailFast && result.Verdict.Failed() && settles(c.promise, result.Verdict)
		if kept != i {
			j.Results[kept] = *result
		}
		kept++
	}
	c.waiting = append(c.waiting, judge.Judged{Results: j.Results[:kept], Committed: j.Committed})
	c.options.Progress(c.tally)
	return stop
}

func (c *committer) commit(ctx context.Context) error {
	batches := make([][]model.Result, len(c.waiting))
	for i, j := range c.waiting {
		batches[i] = j.Results
	}
	// Rows that arrive in order are appended, which is faster and leaves the pages full.
	slices.SortFunc(batches, func(a, b []model.Result) int { return int(firstID(a) - firstID(b)) })
	err := c.recorder.Record(ctx, batches)
	for _, j := range c.waiting {
		judge.DiscardOutputs(j.Results)
		if err == nil && j.Committed != nil {
			j.Committed()
		}
	}
	c.waiting, c.results, c.bytes = nil, 0, 0
	return err
}

func firstID(results []model.Result) int64 {
	if len(results) == 0 {
		return 0
	}
	return results[0].CaseID
}
