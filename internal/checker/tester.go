package checker

import (
	"context"
	"fmt"
	"slices"

	"pzl/engine"
	"pzl/internal/process"
	"pzl/store/model"
)

// StartTester starts a tester on a case, with the command that it is to start in turn. Its outcome goes to Heard.
func (s *Session) StartTester(ctx context.Context, k Case, standIn *process.StandIn) (process.Process, error) {
	spec := s.built.Spec
	spec.Argv, spec.Stdin, spec.StderrKept = slices.Concat(spec.Argv, standIn.Argv), k.Input, printedKept
	spec.StandIn = standIn
	spec.Limits.OutputMB = s.settings.Limits.OutputMB // it copies what the solution says, and that is the case's output
	return s.built.Start(ctx, s.runner, spec, process.Files{})
}

// tester differs from scorer in that a tester rejects only with a score of 0. Any other way out is its own failure.
func (s *Session) tester(r reply) engine.Judgement {
	o, found := r.lastScore(s.settings.AllowZero && r.code == 0)
	switch {
	case r.code != 0 && o.Verdict != model.WA:
		return broken("%s", r.explain(fmt.Sprintf("the tester ended with exit code %d", r.code)))
	case !found:
		return broken("%s", r.explain(`the tester printed no "Score = N" line on stderr`))
	}
	return o
}
