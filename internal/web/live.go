package web

import (
	"errors"
	"fmt"
	"hash/fnv"

	"pzl/store/model"
)

// errUnchanged ends the building of a page that the browser already has.
var errUnchanged = errors.New("nothing that the page shows has changed")

// live makes a page follow the archive: its script asks again each second, and says which Stamp it has.
type live struct {
	Stamp string
	Busy  bool // a change is due, so a browser without scripts reloads
}

// awaitingArchive is for the pages that have nothing to stamp yet.
var awaitingArchive = &live{Stamp: "none", Busy: true}

// follow stamps the sets and runs that a page is made from. It comes before any costly reading, which
// is then spared while they stay as they are; and what changes during that reading gets another stamp.
func (r *request) follow(sets []model.Revision, runs ...model.Run) (*live, error) {
	hash, l := fnv.New64a(), &live{}
	for _, set := range sets {
		fmt.Fprintln(hash, set.ID, set.SetName, set.Checksum)
	}
	for _, run := range runs {
		fmt.Fprintln(hash, run.ID, run.Revision.SetName, run.Status, run.Totals, run.Note, run.Stopped, len(run.Repeats))
		l.Busy = l.Busy || run.Status == model.Running
	}
	l.Stamp = fmt.Sprintf("%x", hash.Sum64())
	if r.http.Header.Get("If-None-Match") == `"`+l.Stamp+`"` {
		return nil, errUnchanged
	}
	return l, nil
}

// followSet follows a set and all its runs, which it returns from the oldest to the newest.
func (r *request) followSet(set model.Revision) (*live, []model.Run, error) {
	runs, err := r.archive.Runs(r.ctx, model.RunFilter{SetID: set.SetID})
	if err != nil {
		return nil, nil, err
	}
	l, err := r.follow([]model.Revision{set}, runs...)
	return l, runs, err
}

// followUnfinished follows runs only while one may still get results, as it may by being resumed.
func (r *request) followUnfinished(runs ...model.Run) (*live, error) {
	for _, run := range runs {
		if run.Status == model.Running || !run.Finished() {
			return r.follow(nil, runs...)
		}
	}
	return nil, nil
}
