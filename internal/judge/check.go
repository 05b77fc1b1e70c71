package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/store/model"
)

// bytesOf reads a puzzle's content, which its kind can only take whole.
func bytesOf(c model.Content) ([]byte, error) {
	if c.Large == nil {
		return c.Bytes, nil
	}
	return os.ReadFile(c.Large.Path)
}

// checkGeneric judges the output that r holds.
func (j *Judge) checkGeneric(ctx context.Context, file *model.File, c *model.Case, r *model.Result) error {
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
		if answer, err = bytesOf(c.Answer); err != nil {
			return err
		}
		if answer == nil {
			answer = []byte{} // nil would mean that there is none
		}
	}
	own := j.puzzle.Check(input, answer, output)
	r.Verdict, r.Message, r.HasScore, r.Score = own.Verdict, own.Message, own.HasScore, own.Score
	r.Output, r.Placements = model.Content{Bytes: own.Kept}, own.Placements
	if j.checker != nil {
		o, err := j.checker.Check(ctx, checker.Case{
			Input:  model.Content{Bytes: append(j.puzzle.AppendCase(nil, input, file.Order), j.traits.Terminator...)},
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
	if len(own.Kept) > model.MaxInMemory {
		r.Output, err = spill(own.Kept)
	}
	return err
}

func spill(output []byte) (model.Content, error) {
	f, err := os.CreateTemp("", "pzl-output-")
	if err != nil {
		return model.Content{}, err
	}
	_, err = f.Write(output)
	large := model.Content{Large: &model.Large{Size: int64(len(output)), Path: f.Name()}}
	if err = errors.Join(err, f.Close()); err != nil {
		process.Discard(large)
		return model.Content{}, err
	}
	return large, nil
}
