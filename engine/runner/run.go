// Package runner goes from names and paths to recorded runs. It chooses the set and the engines, has
// the judge decide each case, here or on workers, and commits the results. It holds no SQL and prints nothing.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pzl/internal/judge"
	"pzl/internal/points"
	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

// Run judges each engine on a set in turn, and records every result. The archive may be nil if Options.Import can create it.
//
// A failed case is no error. If ctx ends or anything fails, the run in progress is left interrupted with all that
// had been judged, and Resume finishes it, given the number that Events.Started was told.
func Run(ctx context.Context, archive *store.Store, options Options) ([]Outcome, error) {
	options.Control = options.withDefaults()
	if err := cmp.Or(options.Limits.Check(), options.checkSweep(), options.checkSandbox()); err != nil {
		return nil, err
	}
	archive, set, err := findOrImport(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	s, err := newSession(ctx, archive, set, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	named, others, err := s.chooseEngines(ctx)
	if err != nil {
		return s.outcomes, err
	}
	sweeps, err := s.plan(ctx, slices.Concat(named, others))
	if err != nil {
		return s.outcomes, err
	}
	// A mistake in the second engine should not wait for the first one's run.
	for i := 1; i < len(named); i++ {
		if err := s.tryBuild(ctx, sweeps[i][0]); err != nil {
			return s.outcomes, err
		}
	}
	s.amongRivals = len(named)+len(others) > max(len(named), 1)
	for i, sweep := range sweeps {
		s.sweepsLeft = sweeps[i:]
		err := s.runSweep(ctx, sweep)
		if c := sweep[0].candidate; i >= len(named) && c.isAtFault(err) {
			err = s.finish(s.unbuilt(c, err))
		}
		if err != nil {
			return s.outcomes, err
		}
	}
	return s.outcomes, s.keepBuildFailures(ctx)
}

// Resume finishes a run that was interrupted, or stopped by FailFast or StopEarly, under the terms with which it began.
func Resume(ctx context.Context, archive *store.Store, runID int64, control Control) (Outcome, error) {
	run, err := archive.Run(ctx, runID)
	if err != nil {
		return Outcome{}, err
	}
	control = control.withDefaults()
	if control.Sandbox, err = sandboxToResume(run, control.Sandbox); err != nil {
		return Outcome{}, err
	}
	c, err := storedEngine(ctx, archive, run.Engine)
	if err != nil {
		return Outcome{}, err
	}
	s, err := newSession(ctx, archive, run.Revision, Options{Limits: run.Limits, Isolate: run.Isolated, Control: control})
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	e := &entrant{candidate: &c, cases: run.Selection, params: run.Params, seed: run.Seed, ambient: s.ambient(&c, run.Params), run: run, moved: true}
	if err := s.runWhole(ctx, e); err != nil {
		return Outcome{}, err
	}
	return s.outcomes[0], nil
}

// session is some engines, each run in turn on one set.
type session struct {
	Options
	archive     *store.Store
	set         model.Revision
	solutions   []model.Solution
	grader      *points.Grader // nil unless the set has Scoring
	against     *model.Run
	workers     workers
	sweepsLeft  [][]*entrant // the one in progress first
	amongRivals bool
	warned      []string
	outcomes    []Outcome
}

// entrant is one run to be made: an engine with all that it is given.
type entrant struct {
	*candidate
	cases   model.Selection
	params  model.Vars
	seed    int
	ambient []string

	task       judge.Task
	run        model.Run  // zero until it is on record
	baseline   *model.Run // nil if there is none, or no need of one
	moved      bool       // another process began it
	failedFast bool
	oneOfMany  bool
	concluded  bool
}

func newSession(ctx context.Context, archive *store.Store, set model.Revision, options Options) (*session, error) {
	s := &session{Options: options, archive: archive, set: set, workers: workers{Control: options.Control}}
	settings, err := archive.Settings(ctx, set)
	if err == nil {
		s.solutions, err = archive.Solutions(ctx, set)
	}
	if err == nil {
		err = checkHidden(set, options.Sandbox, s.warnOnce)
	}
	if err == nil && settings.Scoring != nil {
		s.grader, err = points.New(ctx, settings.Scoring, options.Sandbox)
	}
	return s, err
}

func (s *session) close() {
	s.workers.close()
	if s.grader != nil {
		_ = s.grader.Close() // at worst a temporary folder stays
	}
}

// warnOnce is for what would come again with each engine or run.
func (s *session) warnOnce(warning string) {
	if !slices.Contains(s.warned, warning) {
		s.warned = append(s.warned, warning)
		s.Warn(warning)
	}
}

func (s *session) runWhole(ctx context.Context, e *entrant) error {
	if err := s.judge(ctx, e, e.cases); err != nil {
		return err
	}
	return s.conclude(ctx, e)
}

// judge builds an engine, only then puts its run on record or takes it up again, and gives it some of its cases.
func (s *session) judge(ctx context.Context, e *entrant, cases model.Selection) error {
	built, err := s.build(ctx, e)
	if err != nil {
		return err
	}
	if built != nil {
		defer built.Close()
		for _, warning := range built.Warnings() {
			s.warnOnce(warning)
		}
	}
	if err := s.workers.connect(ctx); err != nil {
		return err
	}
	recorder, err := s.begin(ctx, e)
	if err != nil {
		return err
	}
	e.task.Engine = recorder.Run().Engine.Label()
	if s.Cluster == nil {
		return s.record(ctx, e, recorder, cases, judge.Local{Judge: built, Jobs: s.Jobs}, nil)
	}
	spread := s.workers.coordinator.NewRun(e.task)
	defer spread.Close(ctx)
	return s.record(ctx, e, recorder, cases, spread, spread.Workers)
}

// build gives no judge for an engine that only the workers can run.
func (s *session) build(ctx context.Context, e *entrant) (built *judge.Judge, err error) {
	e.task, err = e.taskFor(ctx, s.archive, s.set, s.Limits, s.Sandbox)
	e.task.Isolate, e.task.Params, e.task.Seed = s.Isolate, e.params, e.seed
	if err == nil {
		built, err = judge.New(ctx, e.task)
	}
	if s.Cluster != nil && errors.Is(err, program.ErrUnavailable) {
		s.warnOnce(fmt.Sprintf("%s is left for the workers to build: %v", e.label, err))
		return nil, nil
	}
	return built, e.noteFailure(ctx, s.archive, err)
}

func (s *session) tryBuild(ctx context.Context, e *entrant) error {
	built, err := s.build(ctx, e)
	if built != nil {
		return built.Close()
	}
	return err
}

func (s *session) begin(ctx context.Context, e *entrant) (*store.Recorder, error) {
	if e.run.ID == 0 {
		return s.startRun(ctx, e)
	}
	recorder, err := s.archive.ResumeRun(ctx, e.run.ID)
	if err != nil || !e.moved {
		return recorder, err
	}
	if err := recorder.MoveTo(ctx, hostName(), s.Build, e.ambient); err != nil {
		return nil, errors.Join(err, recorder.Finish(context.WithoutCancel(ctx), model.Interrupted))
	}
	return recorder, nil
}

func (s *session) startRun(ctx context.Context, e *entrant) (*store.Recorder, error) {
	engine, err := e.keep(ctx, s.archive, s.Notify)
	if err != nil {
		return nil, err
	}
	e.known = &engine // the file may be saved and run again while a sweep goes on
	run := model.Run{
		Revision: s.set, Engine: engine, Limits: e.task.Settings.Limits, Isolated: s.Isolate, Selection: e.cases,
		Params: e.params, Seed: e.seed, Seeds: s.Repeat, Ambient: e.ambient, Sandbox: s.Sandbox,
		Jobs: s.Jobs, Host: hostName(), Build: s.Build, GitCommit: e.gitCommit, Note: s.Note,
	}
	if s.Reuse {
		if run.Batches, err = sharedBatches(ctx, s.archive, s.set, e.cases, e.task); err != nil {
			return nil, err
		}
	}
	return s.archive.StartRun(ctx, run, s.Reuse)
}

func hostName() string {
	host, _ := os.Hostname() // a run is worth having without it
	return host
}
