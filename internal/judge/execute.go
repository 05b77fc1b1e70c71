package judge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/text/human"
	"pzl/store/model"
)

// maxPuzzleOutput is the most that is read into memory for a puzzle to check. No right answer comes near it.
const maxPuzzleOutput = 64 << 20

// execute gives cases to one process of the user's program.
func (j *Judge) execute(ctx context.Context, file model.File, cases []model.Case, limits model.Limits) (process.Outcome, error) {
	input := cases[0].Input
	if !j.traits.Opaque {
		var text []byte
		for i := range cases {
			one, err := bytesOf(cases[i].Input)
			if err != nil {
				return process.Outcome{}, err
			}
			text = j.rules.AppendCase(text, one, file.Order)
		}
		input = model.Content{Bytes: append(text, j.traits.Terminator...)}
	}
	o, err := j.runProgram(ctx, file, input, limits)
	if !j.traits.Opaque && o.Verdict == 0 && o.Output.Size() > maxPuzzleOutput {
		o.Verdict, o.Message = model.WA, fmt.Sprintf("printed %d MB, far more than any answer", o.Output.Size()>>20)
	}
	return o, err
}

func (j *Judge) runProgram(ctx context.Context, file model.File, input model.Content, limits model.Limits) (process.Outcome, error) {
	retryStarved := limits == j.task.Settings.Limits // shorter ones decide no verdict
	o, err := j.runner.Schedule(retryStarved, func() (process.Outcome, error) {
		spec, cleanUp, err := j.specFor(ctx, file, input, limits)
		if err != nil {
			return process.Outcome{}, err
		}
		defer cleanUp()
		return j.program.Run(ctx, &j.runner, spec)
	})
	return o, j.explain(err)
}

// explain blames the engine for a process that the system refused to start.
func (j *Judge) explain(err error) error {
	if _, refused := errors.AsType[*process.StartError](err); refused {
		return program.Unavailablef("%s: %v", j.task.Engine, err)
	}
	return err
}

// takeOutput moves an outcome's output into memory.
func takeOutput(o process.Outcome) ([]byte, error) {
	defer process.Discard(o.Output)
	return bytesOf(o.Output)
}

// shareOf starts the result of one of the n cases that a process was given.
func shareOf(o process.Outcome, n int) model.Result {
	measured := *o.Process
	measured.Wall /= time.Duration(n)
	return model.Result{Verdict: o.Verdict, Message: o.Message, Time: o.Time / time.Duration(n), Process: &measured}
}

// runGroup judges several cases in one process. If that process fails, or prints
// the wrong number of answers, it returns the failure and leaves results alone.
func (j *Judge) runGroup(ctx context.Context, batch Batch, limits model.Limits, results []model.Result) (process.Outcome, error) {
	o, err := j.execute(ctx, batch.File, batch.Cases, limits)
	if err != nil || o.Verdict != 0 {
		process.Discard(o.Output)
		return o, err
	}
	output, err := takeOutput(o)
	if err != nil {
		return o, err
	}
	answers, count := splitAnswers(output, len(results))
	if count != len(results) {
		o.Verdict, o.Message = model.WA, miscount(count, len(results))
		return o, nil
	}
	share, countsLines := shareOf(o, len(results)), j.checker != nil && checker.CountsLines(j.task.Settings.Checker)
	for i, answer := range answers {
		r := &results[i]
		process.Discard(r.Output)
		*r = share
		if err := j.checkPuzzle(ctx, &batch.File, &batch.Cases[i], answer, r); err != nil {
			return o, err
		}
		// Such a checker forgives this at the end of a file, which is all that it has been shown.
		if breaks := bytes.Count(answer, []byte("\n")); countsLines && r.Verdict == model.AC && i < len(answers)-1 && breaks != 1 {
			r.Verdict, r.Message = model.WA, fmt.Sprintf("expected one line break before the next answer, found %d", breaks)
		}
	}
	return o, nil
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// splitAnswers counts an output's tokens and returns the first limit of them, each with
// the whitespace after it. The first also has any before it, so that no byte escapes a checker.
func splitAnswers(output []byte, limit int) (answers [][]byte, count int) {
	answers = make([][]byte, 0, limit)
	start := 0
	for i, b := range output {
		if isSpace(b) || i > 0 && !isSpace(output[i-1]) {
			continue
		}
		if count > 0 && count <= limit {
			answers, start = append(answers, output[start:i:i]), i
		}
		count++
	}
	if count > 0 && count <= limit {
		answers = append(answers, output[start:])
	}
	return answers, count
}

func miscount(answers, cases int) string {
	return fmt.Sprintf("printed %s for %s", human.PlainPlural(answers, "answer"), human.PlainPlural(cases, "case"))
}
