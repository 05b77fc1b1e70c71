// Package cluster spreads a run over many machines, on NATS JetStream.
//
// Each run has a work-queue stream of its own, under a random name.
// The coordinator announces the run and queues its batches; workers pull them, and queue their results.
// The package only carries work: the judge decides the results, and it never touches the archive.
package cluster

import (
	"errors"
	"fmt"
	"time"

	"pzl/internal/judge"
	"pzl/store/model"
)

// protocol rises whenever a build can no longer work with the one before: when anything
// sent as gob changes its meaning, the model's types included. Notices and statuses are
// JSON and only ever gain fields, so that any two builds can tell each other that they differ.
const protocol = 4

// notice announces a run, again and again for as long as its coordinator lives.
type notice struct {
	Protocol       int           `json:"protocol"`
	Run            string        `json:"run"`
	Engine         string        `json:"engine"`
	Order          string        `json:"order"` // the digest of the run's setup, which names its file
	OrderSize      int64         `json:"order_size"`
	RedeliverAfter time.Duration `json:"redeliver_after_ns"`
	Over           bool          `json:"over,omitempty"`
}

// status is a worker's answer to each notice. With nothing but its name, the worker is still building.
type status struct {
	Worker string `json:"worker"`
	Slots  int    `json:"slots,omitempty"`
	Unable string `json:"unable,omitempty"` // why it takes none of this run's work
	Left   bool   `json:"left,omitempty"`
}

// setup is what a worker needs before a run's first batch.
type setup struct {
	Task  judge.Task
	Probe probe
}

// report is a worker's results for one batch. The Path of a large output is the name of its file on the server.
type report struct {
	Worker  string
	Failure string // if set, there are no results and every case is JE
	Results []model.Result
	// Many cases may share one process and its stderr, which gob would send once for each.
	Processes []model.Process
	ProcessOf []int // for each result, its place in Processes from 1, or 0 for none
}

func newReport(worker string, results []model.Result) report {
	r := report{Worker: worker, Results: results, ProcessOf: make([]int, len(results))}
	places := map[*model.Process]int{}
	for i := range results {
		p := results[i].Process
		if p == nil {
			continue
		}
		if places[p] == 0 {
			r.Processes = append(r.Processes, *p)
			places[p] = len(r.Processes)
		}
		r.ProcessOf[i], results[i].Process = places[p], nil
	}
	return r
}

// resultsFor checks that the report answers the batch, and returns one result for each case.
func (r report) resultsFor(batch judge.Batch) ([]model.Result, error) {
	if r.Worker == "" {
		return nil, errors.New("they name no worker")
	}
	if r.Failure != "" {
		return failAll(batch, r.Worker, r.Failure), nil
	}
	if len(r.Results) != len(batch.Cases) || len(r.ProcessOf) != len(batch.Cases) {
		return nil, fmt.Errorf("%s sent %d results for %d cases", r.Worker, len(r.Results), len(batch.Cases))
	}
	for i := range r.Results {
		result, c, place := &r.Results[i], &batch.Cases[i], r.ProcessOf[i]
		switch {
		case result.CaseID != c.ID || result.CaseNo != c.No:
			return nil, fmt.Errorf("%s sent a result for another case in place of case %d", r.Worker, c.No)
		case result.Verdict < model.AC || result.Verdict > model.JE || place < 0 || place > len(r.Processes):
			return nil, fmt.Errorf("%s sent a malformed result for case %d", r.Worker, c.No)
		case place > 0:
			result.Process = &r.Processes[place-1]
		}
		result.Worker = r.Worker
	}
	return r.Results, nil
}

func failAll(batch judge.Batch, worker, reason string) []model.Result {
	results := make([]model.Result, len(batch.Cases))
	for i, c := range batch.Cases {
		results[i] = model.Result{CaseID: c.ID, CaseNo: c.No, Verdict: model.JE, Message: reason, Worker: worker}
	}
	return results
}

// largeContents lists the inputs and answers of a batch that live in files.
func largeContents(batch judge.Batch) (all []*model.Large) {
	for i := range batch.Cases {
		if large := batch.Cases[i].Input.Large; large != nil {
			all = append(all, large)
		}
		if large := batch.Cases[i].Answer.Large; large != nil {
			all = append(all, large)
		}
	}
	return all
}
