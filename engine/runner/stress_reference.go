package runner

import (
	"bytes"
	"context"
	"slices"

	"pzl/engine/registry"
	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/store/model"
)

// needsAnswers is false where a checker or an interactor judges by the input alone.
func (s *stress) needsAnswers() bool {
	checking, talking := s.settings.Checker.Method, s.settings.Interactor.Method
	byInput := checking == model.CheckDefault && s.rules.Traits().IgnoresAnswers || checking == model.CheckScorer ||
		talking == model.CheckKattis || talking == model.CheckTester || s.settings.Passes > 1
	return !byInput
}

func (s *stress) chooseReference(ctx context.Context) error {
	if s.Against != "" {
		reference, err := s.resolve(ctx, s.Against)
		if err == nil && reference.sameAs(s.engine) {
			err = model.Inputf("the reference %s is the engine itself, and would always agree with it; give another with option Against", reference.label)
		}
		s.reference = &reference
		return err
	}
	trusted, err := s.trusted(ctx)
	switch i := slices.IndexFunc(trusted, func(c candidate) bool { return !c.sameAs(s.engine) }); {
	case err != nil:
		return err
	case i >= 0:
		s.reference = &trusted[i]
	case s.needsAnswers() && len(trusted) > 0:
		return model.Inputf("%s is the only trusted solution, and would always agree with itself; name another with option Against", s.engine.label)
	case s.needsAnswers():
		return model.Inputf("new %s cases need answers; name a solution that you trust, such as a brute force, with option Against", s.Target)
	}
	return nil
}

// trusted lists the engines that may stand as the reference unasked, the best first.
func (s *stress) trusted(ctx context.Context) (all []candidate, err error) {
	for _, builtin := range slices.Backward(registry.Engines()) {
		if builtin.Name == s.rules.Name() && s.needsAnswers() {
			all = append(all, goEngine(builtin))
		}
	}
	if s.set.ID == 0 {
		return all, nil
	}
	solutions, err := s.archive.Solutions(ctx, s.set)
	for _, solution := range solutions {
		if !slices.Equal(solution.Promise.Allowed, []model.Verdict{model.AC}) || solution.Promise.Partial {
			continue
		}
		runs, err := s.archive.Runs(ctx, model.RunFilter{SetID: s.set.SetID, EngineName: solution.Engine.Name, Version: solution.Engine.Version})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(runs, func(run model.Run) bool { return run.Tally[model.WA]+run.Tally[model.RE] > 0 && s.isOfTarget(run) }) {
			continue
		}
		c, err := storedEngine(ctx, s.archive, solution.Engine)
		if err != nil {
			return nil, err
		}
		if solution.Promise.Label == "main" {
			all = slices.Insert(all, 0, c)
		} else {
			all = append(all, c)
		}
	}
	return all, err
}

func (c candidate) sameAs(other candidate) bool {
	if c.program == nil || other.program == nil {
		return c.builtin != nil && other.builtin != nil && c.label == other.label
	}
	return program.Unchanged(c.program, other.program)
}

func (s *stress) isOfTarget(run model.Run) bool {
	return run.Terms().Unlike(s.set.Terms())&^model.OtherLimits == 0
}

// tryReference holds the reference to the first few of the set's own tests that are small enough for a brute force.
func (s *stress) tryReference(ctx context.Context) error {
	const mostTried, mostRead, mostBytes = 3, 20, 256
	if s.vouching == nil || s.reference.builtin != nil || s.set.ID == 0 {
		return nil
	}
	files, err := s.archive.Files(ctx, s.set)
	if err != nil {
		return err
	}
	tried := 0
	for c, err := range s.archive.Cases(ctx, s.set, model.Span{First: 1, Last: mostRead}) {
		if err != nil || tried == mostTried {
			return err
		}
		if c.Input.Size() > mostBytes || !c.HasAnswer || c.Answer.Large != nil {
			continue
		}
		tried++
		file := model.FileOf(files, c.No).File
		file.Order = s.like.Order
		results, err := s.sampling.RunOnce(ctx, judge.Batch{File: file, Cases: []model.Case{*c}})
		// A brute force may run out of anything on a short input with large numbers.
		if err != nil || results[0].Verdict == model.TLE {
			return err
		}
		if results[0].Verdict == model.WA {
			return model.Inputf("the reference %s fails case %d of %s (%s), so its answers cannot be trusted: %s",
				s.reference.label, c.No, s.set.SetName, file.Name, describeFailure(results[0]))
		}
	}
	return nil
}

// checkNotSilent refuses a failure against an empty answer, if the reference prints nothing for other seeds either.
func (s *stress) checkNotSilent(ctx context.Context, found *failure) error {
	const seeds = 10
	isBlank := func(c specimen) bool { return c.answered && len(bytes.TrimSpace(c.answer)) == 0 }
	if !isBlank(found.cases[found.at]) || found.verdict != model.WA || s.settings.Interactor.Method != model.CheckDefault {
		return nil
	}
	for i := range uint64(seeds) {
		cases, err := s.casesFor(ctx, found.seed()+1+i)
		if err == nil {
			err = s.prepare(ctx, cases)
		}
		if err != nil || !isBlank(cases[0]) {
			return err
		}
	}
	return model.Inputf("the reference %s prints nothing for seed %d and the next %d; it is to answer as any solution does", s.reference.label, found.seed(), seeds)
}
