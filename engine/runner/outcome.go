package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/store/model"
)

// conclude reports a run that is to get no more cases.
func (s *session) conclude(ctx context.Context, e *entrant) (err error) {
	e.concluded = true
	run := e.run
	s.hintAtFiles(e.task, run)
	outcome := Outcome{Label: run.Engine.Label(), Run: run, OneOfMany: e.oneOfMany}
	switch promise := s.promiseOf(&run.Engine); {
	case promise == nil:
	case run.Status != model.Complete && (!e.failedFast || len(e.cases) > 0):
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
func (s *session) unbuilt(c *candidate, err error) Outcome {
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
		s.warnOnce(fmt.Sprintf("%s names files that the set does not have; if it is to use them, give %s", task.Engine, strings.Join(hints, " ")))
	}
}

func (s *session) finish(outcome Outcome) error {
	outcome.AmongRivals = s.amongRivals
	s.outcomes = append(s.outcomes, outcome)
	return s.Finished(outcome)
}
