package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"pzl/engine"
	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/internal/text/textio"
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
	found, err := j.checker.Check(ctx, caseOf(file, c, r.Output))
	take(r, found)
	j.needScore(r)
	return err
}

func caseOf(file *model.File, c *model.Case, output model.Content) checker.Case {
	return checker.Case{Input: c.Input, Answer: c.Answer, HasAnswer: c.HasAnswer, Output: output, Args: file.CheckerArgs, Worth: file.Worth}
}

func take(r *model.Result, found checker.Finding) {
	r.Verdict, r.Message, r.HasScore, r.Score = found.Verdict, found.Message, found.HasScore, found.Score
	r.Metrics = process.MergeMetrics(r.Metrics, found.Metrics)
}

// needScore guesses no full marks, since on the wrong scale a partial score would beat them.
func (j *Judge) needScore(r *model.Result) {
	switch s := j.task.Settings; {
	case r.Verdict != model.AC || r.HasScore || !s.Objective.Scored():
	case s.FullMarks > 0:
		r.HasScore, r.Score = true, s.FullMarks
	default:
		r.Verdict, r.Message = model.JE, fmt.Sprintf("the checker accepted the output and gave no score, which the objective %s needs; "+
			"if that means full marks, say what they are with pzl edit SET --full-marks N", s.Objective)
	}
}

// noteEncoding ends the message of a failure with what may have caused it, and cannot be seen in an editor.
func noteEncoding(c *model.Case) (note string) {
	for i, content := range []model.Content{c.Input, c.Answer} {
		file, err := content.Open()
		if err != nil {
			continue
		}
		start, _ := io.ReadAll(io.LimitReader(file, 8)) // what cannot be read gets no note
		_ = file.Close()
		if oddity := textio.Oddity(start); oddity != "" {
			note += fmt.Sprintf(" (the %s %s; save it as plain UTF-8)", []string{"input", "answer"}[i], oddity)
		}
	}
	return note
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
		r.Verdict, r.Message, r.Metrics = o.Verdict, o.Message, process.MergeMetrics(r.Metrics, o.Metrics)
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
