package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/importer"
	"pzl/internal/checker"
	"pzl/internal/judge"
	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

var generatorLimits = model.Limits{Time: 30 * time.Second, MemoryMB: 2048, OutputMB: 128}

// stress is the programs of one search, built and ready.
type stress struct {
	StressOptions
	archive  *store.Store   // nil until there is one
	set      model.Revision // zero for a kind
	rules    engine.Puzzle
	own      model.Settings // the target's
	choices  model.Choices  // of Judging
	settings model.Settings // the two together
	like     model.File     // the test whose flags and arguments the new cases get

	engine    candidate
	reference *candidate // nil if none is needed
	generator *candidate // nil for the kind's own

	task     judge.Task
	together bool         // the engine gets many cases in one process
	judged   *judge.Judge // the engine
	answers  *judge.Judge // the reference, unchecked; nil where the checker needs no answers
	vouching *judge.Judge // the reference, as any solution
	sampling *judge.Judge // the same, under a short time limit
	quickest atomic.Int64 // the least time in which the engine has passed a case by itself

	runner     process.Runner
	generate   *program.Built
	validators checker.Validators
	closers    []func() error
}

func newStress(ctx context.Context, archive *store.Store, options StressOptions) (*stress, error) {
	s := &stress{StressOptions: options, archive: archive}
	s.runner.Sandbox = s.Sandbox
	for _, step := range []func(context.Context) error{s.findTarget, s.chooseLike, s.chooseEngine, s.chooseReference, s.buildGenerator, s.buildJudges, s.buildValidators, s.findOrder, s.tryReference} {
		if err := step(ctx); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *stress) close() {
	for _, closer := range append(s.closers, s.runner.Close) {
		_ = closer() // at worst a temporary folder stays
	}
}

func (s *stress) findTarget(ctx context.Context) (err error) {
	s.rules, err = registry.Rules(s.Target)
	isKind := err == nil
	if isKind && s.archive != nil {
		_, err = s.archive.Set(ctx, s.Target)
		isKind = errors.Is(err, model.ErrUnknown)
	}
	if isKind {
		s.settings = settingsOfKind(s.rules.Traits())
	} else if err := s.findSet(ctx); err != nil {
		return err
	}
	if s.settings.Scoring != nil { // a new case is in none of the groups
		s.settings.Scoring, s.settings.Objective, s.settings.RankBy = nil, model.Exact, ""
	}
	s.choices, err = s.Judging.Choices(s.settings.Objective)
	s.own, s.settings = s.settings, s.settings.With(s.choices)
	return cmp.Or(err, checkHidden(s.set, s.Sandbox, s.Warn))
}

// settingsOfKind stand in for a set's. Where a case takes microseconds, an endless loop need not be given the usual ten seconds.
func settingsOfKind(traits engine.Traits) model.Settings {
	settings := model.Settings{Objective: traits.Objective}
	if !traits.Opaque && !traits.Slow {
		settings.Limits.Time = 2 * time.Second
	}
	return settings
}

func (s *stress) findSet(ctx context.Context) (err error) {
	options := Options{Target: s.Target, Engines: []string{s.Engine}, Import: importer.ImportOptions{Create: s.Create}, Control: s.Control}
	if s.archive, s.set, err = findOrImport(ctx, s.archive, options); err != nil {
		return err
	}
	if s.rules, err = registry.Rules(s.set.Kind); err != nil {
		return err
	}
	s.settings, err = s.archive.Settings(ctx, s.set)
	return err
}

// chooseLike takes the last test, since a package's last group tends to be the one without extra bounds.
func (s *stress) chooseLike(ctx context.Context) error {
	if s.set.ID != 0 {
		files, err := s.archive.Files(ctx, s.set)
		if err != nil {
			return err
		}
		if len(files) > 0 {
			s.like = files[len(files)-1].File
		}
		unlike := func(f model.FileSpan) bool {
			return !slices.Equal(f.CheckerArgs, s.like.CheckerArgs) || !slices.Equal(f.Args, s.like.Args) || s.Order == "" && f.Order != s.like.Order
		}
		if slices.ContainsFunc(files, unlike) || len(s.like.Files) > 0 {
			s.Warn(fmt.Sprintf("the tests of %s have flags, files or an order of their own; new cases get those of %s", s.set.SetName, s.like.Name))
		}
	}
	orders := s.rules.Traits().Orders
	switch {
	case s.Order != "" && len(orders) == 0:
		return model.Inputf("%s cases have only one order, so option Order has no use", s.rules.Name())
	case s.Order != "" && !slices.Contains(orders, s.Order):
		return model.Unknown("order", s.Order, orders)
	case len(orders) > 0:
		s.like.Order = cmp.Or(s.Order, s.like.Order, orders[0])
	}
	return nil
}

func (s *stress) chooseEngine(ctx context.Context) (err error) {
	if s.Engine == "" {
		return model.Inputf("name the program to test with option Engine")
	}
	s.engine, err = s.resolve(ctx, s.Engine)
	return err
}

func (s *stress) resolve(ctx context.Context, argument string) (candidate, error) {
	c, err := resolveEngine(ctx, s.archive, argument, fenceFor(s.set, s.Sandbox), s.Warn)
	if err != nil {
		return c, err
	}
	c.warnOfLeftOut(s.Warn)
	return c, c.checkKept(s.set, s.Sandbox)
}

func (s *stress) buildGenerator(ctx context.Context) (err error) {
	if _, own := s.rules.(engine.Stresser); s.Generator == "" && own {
		return nil
	} else if strings.TrimSpace(s.Generator) == "" {
		return model.Inputf("pzl cannot make up %s cases; give a program that prints one for a seed with option Generator", s.rules.Name())
	}
	words := []string{s.Generator}
	if !naming.Exists(s.Generator) {
		if words, err = program.SplitWords(s.Generator); err != nil {
			return err
		}
	}
	generator, err := s.resolve(ctx, words[0])
	if errors.Is(err, model.ErrUnknown) && len(words) > 1 {
		err = model.Inputf("no file or engine is called %q; start option Generator with the program's own file, which pzl knows how to run", words[0])
	}
	if err == nil && generator.program == nil {
		err = model.Inputf("%s is a built-in solver; leave option Generator out for the kind's own cases", generator.label)
	}
	if err == nil {
		err = program.Settle(ctx, generator.program, s.Sandbox)
	}
	if err == nil {
		s.generate, err = program.Build(ctx, &s.runner, generator.program, generatorLimits)
	}
	if err != nil {
		return fmt.Errorf("the generator: %w", err)
	}
	s.generator, s.closers = &generator, append(s.closers, s.generate.Close)
	s.generate.Spec.Argv = slices.Concat(s.generate.Spec.Argv, words[1:])
	return nil
}

func (s *stress) buildJudges(ctx context.Context) (err error) {
	s.task, err = s.taskOf(ctx, s.engine)
	if err == nil {
		s.task.Isolate = s.Isolate
		s.judged, err = s.newJudge(ctx, s.task)
	}
	if err != nil {
		return s.engine.noteFailure(ctx, s.archive, err)
	}
	for _, warning := range s.judged.Warnings() {
		s.Warn(warning)
	}
	size, err := s.task.Batching()
	s.together = size.Shared
	if err != nil || s.reference == nil {
		return err
	}
	// A brute force may be slow, and may carry state from case to case as any program can.
	task, err := s.taskOf(ctx, *s.reference)
	limits := task.Settings.Limits
	task.Isolate = true
	task.Settings.Limits = model.Limits{Time: max(3*limits.Time, 30*time.Second), MemoryMB: max(limits.MemoryMB, 2048), OutputMB: limits.OutputMB}
	if err == nil {
		s.vouching, err = s.newJudge(ctx, task)
	}
	if err == nil && s.set.ID != 0 {
		brief := task
		brief.Settings.Limits.Time = time.Second
		s.sampling, err = s.newJudge(ctx, brief)
	}
	if err == nil && s.needsAnswers() {
		task.Blessing = true
		s.answers, err = s.newJudge(ctx, task)
	}
	if err != nil {
		return fmt.Errorf("the reference: %w", err)
	}
	return nil
}

func (s *stress) taskOf(ctx context.Context, c candidate) (judge.Task, error) {
	if c.builtin != nil && c.builtin.Kind != s.rules.Name() {
		return judge.Task{}, model.Inputf("%s solves %s cases, not %s ones", c.label, c.builtin.Kind, s.rules.Name())
	}
	return c.taskUnder(ctx, s.rules.Name(), s.settings, s.Sandbox)
}

func (s *stress) newJudge(ctx context.Context, task judge.Task) (*judge.Judge, error) {
	built, err := judge.New(ctx, task)
	if err == nil {
		s.closers = append(s.closers, built.Close)
	}
	return built, err
}

func (s *stress) buildValidators(ctx context.Context) (err error) {
	if s.validators, err = checker.NewValidators(ctx, &s.runner, s.settings.Vetting); err != nil {
		return err
	}
	s.closers = append(s.closers, s.validators.Close)
	for _, v := range s.validators {
		if v.Unusable != "" {
			s.Warn(fmt.Sprintf("the validator %s does not see the new cases: %s", v.Name, v.Unusable))
		}
	}
	return nil
}
