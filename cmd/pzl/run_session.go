package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"pzl/engine/runner"
	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/internal/roster"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

// session is one `pzl run`: some engines, each run in turn on one set.
type session struct {
	*app
	flags     *runFlags
	set       model.Revision
	selection model.Selection
	solutions []model.Solution
	resuming  int64 // the run to finish, or 0

	entries []roster.Entry
	// named is how many of the first entries were named one by one. Any other that does not build is only listed.
	named    int
	outcomes []runOutcome
}

// runOutcome is a finished run, or an engine that could not be run.
type runOutcome struct {
	run     model.Run
	promise *model.Promise
	label   string
	err     error
}

// failed reports whether the outcome should fail the command. A solution that its package says is wrong may be wrong.
func (o runOutcome) failed() bool {
	if o.promise != nil {
		return !o.promise.KeptBy(o.run.Tally)
	}
	return o.err != nil || o.run.Tally.Failed() > 0
}

func (s *session) chooseEngines(ctx context.Context) error {
	for _, argument := range s.flags.engines {
		entry, err := roster.Resolve(ctx, s.archive, argument, s.warn)
		if err != nil {
			return err
		}
		s.entries = append(s.entries, entry)
	}
	switch s.named = len(s.entries); {
	case s.flags.folder != "":
		entries, unreadable, err := roster.FromFolder(ctx, s.archive, s.flags.folder)
		for _, file := range unreadable {
			s.passOver(file.File, file.Err)
		}
		s.entries = append(s.entries, entries...)
		return err
	case s.named > 0:
	case len(s.solutions) > 0:
		for _, solution := range s.solutions {
			entry, err := roster.Stored(ctx, s.archive, solution.Engine)
			if err != nil {
				return err
			}
			s.entries = append(s.entries, entry)
		}
	default:
		entry, ok := roster.Builtin(s.set.Kind)
		if !ok {
			return model.Inputf("%s is a %s set, which has no built-in engine; name your program: %s",
				s.set.SetName, s.set.Kind, s.command("run", s.set.SetName, "--engine", "FILE"))
		}
		s.entries = append(s.entries, entry)
	}
	return nil
}

func (s *session) passOver(label string, err error) {
	s.explain(err)
	s.outcomes = append(s.outcomes, runOutcome{label: label, err: err})
}

func (s *session) runAll(ctx context.Context) error {
	// A mistake in the second engine should not wait for the first one's run.
	for _, entry := range s.entries[min(1, s.named):s.named] {
		_, built, err := s.build(ctx, entry)
		if built != nil {
			err = built.Close()
		}
		if err != nil {
			return err
		}
	}
	for i, entry := range s.entries {
		switch err := s.runOne(ctx, entry); {
		case err == nil:
		case i >= s.named && s.resuming == 0 && isOwnFault(entry, err):
			s.passOver(entry.Label, err)
		default:
			return err
		}
	}
	if len(s.outcomes) > 1 || s.flags.output.Format != table.Aligned || s.flags.folder != "" {
		if err := s.sayOutcomes(); err != nil {
			return err
		}
	}
	for _, outcome := range s.outcomes {
		if outcome.failed() {
			return exitStatus(exitFailed)
		}
	}
	return nil
}

// isOwnFault tells a solution that cannot be built from a checker or set that stops them all.
func isOwnFault(entry roster.Entry, err error) bool {
	if compile, ok := errors.AsType[*program.CompileError](err); ok {
		return entry.Program != nil && compile.File == entry.Program.Main
	}
	return errors.Is(err, program.ErrUnavailable)
}

// build gives no judge for an engine that only the workers can run.
func (s *session) build(ctx context.Context, entry roster.Entry) (judge.Task, *judge.Judge, error) {
	task, err := entry.Task(ctx, s.archive, s.set, s.flags.limits, s.flags.isolate)
	if err != nil {
		return task, nil, err
	}
	built, err := judge.New(ctx, task)
	if s.flags.cluster.wanted() && errors.Is(err, program.ErrUnavailable) {
		s.warn(fmt.Sprintf("%s is left for the workers to build: %v", entry.Label, err))
		return task, nil, nil
	}
	return task, built, err
}

func (s *session) runOne(ctx context.Context, entry roster.Entry) error {
	run, err := s.judgeOne(ctx, entry)
	if err != nil {
		return err
	}
	outcome := runOutcome{run: run, label: run.Engine.Label()}
	for _, solution := range s.solutions {
		if solution.Engine.ID == run.Engine.ID && run.Status == model.Complete {
			outcome.promise = &solution.Promise
		}
	}
	s.outcomes = append(s.outcomes, outcome)
	return s.sayRun(ctx, outcome)
}

// judgeOne builds an engine, and only then records a run of it.
func (s *session) judgeOne(ctx context.Context, entry roster.Entry) (model.Run, error) {
	task, built, err := s.build(ctx, entry)
	if err != nil {
		return model.Run{}, err
	}
	if built != nil {
		defer built.Close()
		for _, warning := range built.Warnings() {
			s.warn(warning)
		}
	}
	if err := s.flags.cluster.connect(ctx, s.tell); err != nil {
		return model.Run{}, err
	}
	recorder, err := s.record(ctx, entry, task)
	if err != nil {
		return model.Run{}, err
	}
	run := recorder.Run()
	task.Engine = run.Engine.Label()
	resume := s.command(append([]string{"run", "--resume", strconv.FormatInt(run.ID, 10)}, s.flags.cluster.resumeWords()...)...)
	s.resumeCommand.Store(&resume)

	executor, workers, done := s.executor(task, built)
	defer done(ctx)
	bar := s.startProgress(task.Engine, run.Tally.Total(), s.selection.Count(s.set.Cases), workers)
	run, err = runner.Run(ctx, s.archive, recorder, task, executor,
		runner.Options{FailFast: s.flags.failFast, Progress: bar.update})
	if bar.stop(); err != nil {
		return run, fmt.Errorf("%w\nRun %d has stopped; finish it with: %s", err, run.ID, resume)
	}
	s.resumeCommand.Store(nil)
	return run, nil
}

// executor is what judges a run: the workers if there is a server, or else this machine.
func (s *session) executor(task judge.Task, built *judge.Judge) (_ judge.Executor, workers func() string, done func(context.Context)) {
	if coordinator := s.flags.cluster.coordinator; coordinator != nil {
		spread := coordinator.NewRun(task)
		return spread, spread.Workers, spread.Close
	}
	return judge.Local{Judge: built, Jobs: s.flags.jobs}, nil, func(context.Context) {}
}

// record starts the run in the archive, or takes over the one being resumed.
func (s *session) record(ctx context.Context, entry roster.Entry, task judge.Task) (*store.Recorder, error) {
	host, _ := os.Hostname() // a run is worth having without it
	if s.resuming != 0 {
		recorder, err := s.archive.ResumeRun(ctx, s.resuming)
		if err != nil {
			return nil, err
		}
		return recorder, recorder.MoveTo(ctx, host, version())
	}
	engine, err := s.keep(ctx, entry)
	if err != nil {
		return nil, err
	}
	run := model.Run{
		Revision: s.set, Engine: engine, Limits: task.Settings.Limits, Isolated: task.Isolate, Selection: s.selection,
		Jobs: s.flags.jobs, Host: host, Build: version(), GitCommit: entry.GitCommit, Note: s.flags.note,
	}
	if s.flags.reuse {
		if run.Batches, err = runner.Batches(ctx, s.archive, s.set, s.selection, task); err != nil {
			return nil, err
		}
	}
	return s.archive.StartRun(ctx, run, s.flags.reuse)
}

// keep makes sure that an engine is in the archive, and says so if it is a new version of a file.
func (a *app) keep(ctx context.Context, entry roster.Entry) (model.EngineVersion, error) {
	engine, added, err := entry.Keep(ctx, a.archive)
	if added && !engine.Builtin {
		a.tell(fmt.Sprintf("Kept %s as %s", entry.Label, engine.Label()))
	}
	return engine, err
}
