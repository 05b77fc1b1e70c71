package web

import (
	"context"
	"net/url"
	"strconv"

	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// subject is what a case's page is about: a case of one revision, and a result for it.
type subject struct {
	revision model.Revision
	c        model.StoredCase
	attempt  *report.Attempt // nil if there is no result to show
}

// inRun is a case as a run had it.
func inRun(ctx context.Context, archive *store.Store, run model.Run, no int64) (s subject, err error) {
	s.revision = run.Revision
	if s.c, err = archive.Case(ctx, run.Revision, no); err != nil {
		return s, err
	}
	return s.withResultOf(ctx, archive, run)
}

func (s subject) withResultOf(ctx context.Context, archive *store.Store, run model.Run) (subject, error) {
	result, err := archive.Result(ctx, run, s.c.ID)
	if result != nil {
		s.attempt = &report.Attempt{Run: run, Result: result}
	}
	return s, err
}

// withFailingRepeat turns from a seed that did not fail to one that did, so that the last seed's luck does not head a page.
func (s subject) withFailingRepeat(ctx context.Context, archive *store.Store) (subject, error) {
	if s.attempt == nil || s.attempt.Result.Verdict.Failed() {
		return s, nil
	}
	run, err := report.WithRepeats(ctx, archive, s.attempt.Run)
	if err != nil {
		return s, err
	}
	for _, repeat := range run.Repeats {
		other, err := s.withResultOf(ctx, archive, repeat)
		if err != nil || other.attempt.Result.Verdict.Failed() {
			return other, err
		}
	}
	return s, nil
}

// withAgainst puts before the subject the same case in the run that the against parameter names, if both have a result.
func (s subject) withAgainst(r *request) ([]subject, error) {
	if r.query.Get("against") == "" {
		return []subject{s}, nil
	}
	run, err := r.runOf("against")
	if err != nil {
		return nil, err
	}
	if run.Revision.SetID != s.revision.SetID {
		return nil, model.Inputf("run %d is of %s, and this case is of %s", run.ID, run.Revision.SetName, s.revision.SetName)
	}
	result, err := r.archive.Result(r.ctx, run, s.c.ID)
	if result == nil || s.attempt == nil {
		return []subject{s}, err
	}
	other, err := inRun(r.ctx, r.archive, run, result.CaseNo)
	if err == nil && other.attempt == nil {
		err = removedMeanwhile(run)
	}
	return []subject{other, s}, err
}

func removedMeanwhile(run model.Run) error {
	return model.Unknownf("run %d was removed while it was being read", run.ID)
}

func (r *request) runOf(parameter string) (model.Run, error) {
	id, err := parseNumber(parameter, r.query.Get(parameter))
	if err != nil {
		return model.Run{}, err
	}
	return r.archive.Run(r.ctx, id)
}

// pin names the subject for the parts that a page fetches later, so that no new run or revision can take its place.
func (s subject) pin() string {
	query := url.Values{"no": {strconv.FormatInt(s.c.No, 10)}}
	if s.attempt != nil {
		query.Set("run", strconv.FormatInt(s.attempt.Run.ID, 10))
	}
	if s.attempt == nil || s.attempt.Run.Revision.ListID != s.revision.ListID {
		query.Set("set", s.revision.SetName)
		query.Set("revision", strconv.FormatInt(s.revision.Number, 10))
	}
	return query.Encode()
}

// pinned reads what pin wrote.
func pinned(r *request) (s subject, _ error) {
	no, err := parseNumber("no", r.query.Get("no"))
	if err != nil {
		return s, err
	}
	var run model.Run
	if r.query.Has("run") || !r.query.Has("set") {
		if run, err = r.runOf("run"); err != nil {
			return s, err
		}
	}
	if !r.query.Has("set") {
		return inRun(r.ctx, r.archive, run, no)
	}
	if s.revision, err = r.set("set"); err != nil {
		return s, err
	}
	if r.query.Get("revision") != strconv.FormatInt(s.revision.Number, 10) {
		return s, model.Unknownf("%s has been revised since the page was loaded; load it again", s.revision.SetName)
	}
	s.c, err = r.archive.Case(r.ctx, s.revision, no)
	if err != nil || run.Revision.SetID != s.revision.SetID {
		return s, err
	}
	return s.withResultOf(r.ctx, r.archive, run)
}
