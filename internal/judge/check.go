package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pzl/engine"
	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// bytesOf reads a content for a kind or a Go engine, which can only take it whole.
func bytesOf(c model.Content) ([]byte, error) {
	if c.Large == nil {
		return c.Bytes, nil
	}
	return os.ReadFile(c.Large.Path)
}

// checkOpaque has the checker judge the output that r holds.
func (j *Judge) checkOpaque(ctx context.Context, file *model.File, c *model.Case, r *model.Result) error {
	if j.checker == nil {
		r.Verdict = model.Unjudged
		return nil
	}
	o, err := j.checker.Check(ctx, checker.Case{Input: c.Input, Answer: c.Answer, HasAnswer: c.HasAnswer, Output: r.Output, Args: file.CheckerArgs})
	r.Verdict, r.Message, r.HasScore, r.Score = o.Verdict, o.Message, o.HasScore, o.Score
	if r.Verdict == model.AC && !r.HasScore && j.task.Settings.Objective.Scored() {
		r.Verdict = model.JE
		r.Message = fmt.Sprintf("the checker accepted the output and gave no score, which the objective %s needs", j.task.Settings.Objective)
	}
	return err
}

// checkPuzzle judges one case's own output, and fills in all of r but its measurements.
func (j *Judge) checkPuzzle(ctx context.Context, file *model.File, c *model.Case, output []byte, r *model.Result) error {
	input, err := bytesOf(c.Input)
	if err != nil {
		return err
	}
	var answer []byte
	if c.HasAnswer {
		answer, err = bytesOf(c.Answer)
		if err != nil {
			return err
		}
		if answer == nil {
			answer = []byte{} // nil would mean that there is none
		}
	}
	own := j.askKind(input, answer, output)
	r.Verdict, r.Message, r.HasScore, r.Score = own.Verdict, own.Message, own.HasScore, own.Score
	r.Output, r.Placements = model.Content{Bytes: own.Kept}, own.Placements
	if j.checker != nil {
		o, err := j.checker.Check(ctx, checker.Case{
			Input:  model.Content{Bytes: append(j.rules.AppendCase(nil, input, file.Order), j.traits.Terminator...)},
			Answer: model.Content{Bytes: slices.Concat(answer, []byte("\n"))}, HasAnswer: c.HasAnswer,
			Output: model.Content{Bytes: output}, Args: file.CheckerArgs,
		})
		if err != nil {
			return err
		}
		r.Verdict, r.Message = o.Verdict, o.Message
		if o.HasScore {
			r.HasScore, r.Score = true, o.Score
		}
	}
	return spillOutput(r)
}

// askKind guards against the check of a kind that another module has registered.
func (j *Judge) askKind(input, answer, output []byte) (own engine.Judgement) {
	defer func() {
		if reason := recover(); reason != nil {
			own = engine.Judgement{Verdict: model.JE, Message: fmt.Sprint("the kind's check panicked: ", reason)}
		} else if own.Verdict < model.AC || own.Verdict > model.JE {
			own = engine.Judgement{Verdict: model.JE, Message: "the kind's check gave no verdict"}
		}
	}()
	return j.rules.Check(input, answer, output)
}

// spillOutput moves an output from memory to a file if it is large.
func spillOutput(r *model.Result) error {
	output := r.Output.Bytes
	if len(output) <= model.MaxInMemory {
		return nil
	}
	f, err := scratch.File("output")
	if err != nil {
		return err
	}
	_, err = f.Write(output)
	large := model.Content{Large: &model.Large{Size: int64(len(output)), Path: f.Name()}}
	if err := errors.Join(err, f.Close()); err != nil {
		process.Discard(large)
		return err
	}
	r.Output = large
	return nil
}
