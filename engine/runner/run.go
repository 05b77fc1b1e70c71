// Package runner goes from names and paths to recorded runs. It chooses the set and the engines, has
// the judge decide each case, here or on workers, and commits the results. It holds no SQL and prints nothing.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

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
	if err := options.Limits.Check(); err != nil {
		return nil, err
	}
	archive, set, err := findOrImport(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	if options.Cases.Count(set.Cases) == 0 {
		return nil, model.Inputf("option Cases %s selects nothing: the cases of %s go from 1 to %d", options.Cases, set.SetName, set.Cases)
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
	// A mistake in the second engine should not wait for the first one's run.
	for _, c := range named[min(1, len(named)):] {
		if err := s.tryBuild(ctx, c); err != nil {
			return s.outcomes, err
		}
	}
	s.amongRivals = len(named)+len(others) > max(len(named), 1)
	for i, c := range append(named, others...) {
		err := s.judge(ctx, c, func(task judge.Task) (*store.Recorder, error) { return s.startRun(ctx, c, task) })
		if i >= len(named) && c.isAtFault(err) {
			err = s.finish(s.unbuilt(c, err))
		}
		if err != nil {
			return s.outcomes, err
		}
	}
	return s.outcomes, nil
}

// Resume finishes a run that was interrupted, or stopped by FailFast, under the terms with which it began.
func Resume(ctx context.Context, archive *store.Store, runID int64, control Control) (Outcome, error) {
	run, err := archive.Run(ctx, runID)
	if err != nil {
		return Outcome{}, err
	}
	c, err := storedEngine(ctx, archive, run.Engine)
	if err != nil {
		return Outcome{}, err
	}
	s, err := newSession(ctx, archive, run.Revision, Options{Cases: run.Selection, Limits: run.Limits, Isolate: run.Isolated, Control: control.withDefaults()})
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	err = s.judge(ctx, c, func(judge.Task) (*store.Recorder, error) {
		recorder, err := archive.ResumeRun(ctx, runID)
		if err != nil {
			return nil, err
		}
		if err := recorder.MoveTo(ctx, hostName(), s.Build); err != nil {
			return nil, errors.Join(err, recorder.Finish(context.WithoutCancel(ctx), model.Interrupted))
		}
		return recorder, nil
	})
	if err != nil {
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
	workers     workers
	amongRivals bool
	warned      []string
	outcomes    []Outcome
}

func newSession(ctx context.Context, archive *store.Store, set model.Revision, options Options) (*session, error) {
	s := &session{Options: options, archive: archive, set: set, workers: workers{Control: options.Control}}
	settings, err := archive.Settings(ctx, set)
	if err == nil {
		s.solutions, err = archive.Solutions(ctx, set)
	}
	if err == nil && settings.Scoring != nil {
		s.grader, err = points.New(ctx, settings.Scoring)
	}
	return s, err
}

func (s *session) close() {
	s.workers.close()
	if s.grader != nil {
		_ = s.grader.Close() // at worst a temporary folder stays
	}
}

// judge builds an engine, and only then has begin put its run on record.
func (s *session) judge(ctx context.Context, c candidate, begin func(judge.Task) (*store.Recorder, error)) error {
	task, built, err := s.build(ctx, c)
	if err != nil {
		return err
	}
	if built != nil {
		defer built.Close()
		for _, warning := range built.Warnings() {
			if !slices.Contains(s.warned, warning) { // a checker's would come again for each engine
				s.warned = append(s.warned, warning)
				s.Warn(warning)
			}
		}
	}
	if err := s.workers.connect(ctx); err != nil {
		return err
	}
	recorder, err := begin(task)
	if err != nil {
		return err
	}
	run := recorder.Run()
	task.Engine = run.Engine.Label()
	start := Start{Engine: run.Engine, RunID: run.ID, Done: run.Tally.Total(), Cases: s.Cases.Count(s.set.Cases)}
	var executor judge.Executor = judge.Local{Judge: built, Jobs: s.Jobs}
	if s.Cluster != nil {
		spread := s.workers.coordinator.NewRun(task)
		defer spread.Close(ctx)
		executor, start.Workers = spread, spread.Workers
	}
	if run, err = s.record(ctx, recorder, task, executor, start); err != nil {
		return err
	}
	s.hintAtFiles(task, run)
	outcome := Outcome{Label: task.Engine, Run: run}
	switch promise := s.promiseOf(&run.Engine); {
	case promise == nil:
	case run.Status != model.Complete && (!s.FailFast || len(s.Cases) > 0):
		outcome.excused = model.Promise{Allowed: promise.Allowed}.KeptBy(run.Tally)
	default:
		outcome.Promise = promise
		if outcome.Breach, err = s.breach(ctx, promise, run); err != nil {
			return err
		}
	}
	return s.finish(outcome)
}

// unbuilt is the outcome of a solution that could not be run, which its package may have promised.
func (s *session) unbuilt(c candidate, err error) Outcome {
	outcome := Outcome{Label: c.label, Err: err}
	if promise := s.promiseOf(c.known); promise != nil && promise.MayNotCompile && !errors.Is(err, program.ErrUnavailable) {
		outcome.Promise = promise
	}
	return outcome
}

// hintAtFiles is for a solution that got nowhere, and seems to want files where the set has standard streams.
func (s *session) hintAtFiles(task judge.Task, run model.Run) {
	if task.Program == nil || run.Tally[model.AC] > 0 || run.Tally.Failed() == 0 {
		return
	}
	var hints []string
	input, output := program.NamedFiles(task.Program)
	if input != "" && input != task.Settings.InputFile {
		hints = append(hints, "option InputFile "+input)
	}
	if output != "" && output != task.Settings.OutputFile {
		hints = append(hints, "option OutputFile "+output)
	}
	if len(hints) > 0 {
		s.Warn(fmt.Sprintf("%s names files that the set does not have; if it is to use them, give %s", task.Engine, strings.Join(hints, " ")))
	}
}

func (s *session) finish(outcome Outcome) error {
	outcome.AmongRivals = s.amongRivals
	s.outcomes = append(s.outcomes, outcome)
	return s.Finished(outcome)
}

// build gives no judge for an engine that only the workers can run.
func (s *session) build(ctx context.Context, c candidate) (judge.Task, *judge.Judge, error) {
	task, err := c.task(ctx, s.archive, s.set, s.Limits)
	task.Isolate = s.Isolate
	var built *judge.Judge
	if err == nil {
		built, err = judge.New(ctx, task)
	}
	if s.Cluster != nil && errors.Is(err, program.ErrUnavailable) {
		s.Warn(fmt.Sprintf("%s is left for the workers to build: %v", c.label, err))
		return task, nil, nil
	}
	return task, built, c.noteFailure(ctx, s.archive, err)
}

func (s *session) tryBuild(ctx context.Context, c candidate) error {
	_, built, err := s.build(ctx, c)
	if built != nil {
		return built.Close()
	}
	return err
}

func (s *session) startRun(ctx context.Context, c candidate, task judge.Task) (*store.Recorder, error) {
	engine, err := c.keep(ctx, s.archive, s.Notify)
	if err != nil {
		return nil, err
	}
	run := model.Run{
		Revision: s.set, Engine: engine, Limits: task.Settings.Limits, Isolated: s.Isolate, Selection: s.Cases,
		Jobs: s.Jobs, Host: hostName(), Build: s.Build, GitCommit: c.gitCommit, Note: s.Note,
	}
	if s.Reuse {
		if run.Batches, err = sharedBatches(ctx, s.archive, s.set, s.Cases, task); err != nil {
			return nil, err
		}
	}
	return s.archive.StartRun(ctx, run, s.Reuse)
}

func hostName() string {
	host, _ := os.Hostname() // a run is worth having without it
	return host
}
