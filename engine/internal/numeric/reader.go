package numeric

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"pzl/engine"
	"pzl/store/model"
)

// Parser streams the cases of a kind's input file.
type Parser interface {
	// Next reads a case and returns its first line. Its errors are those of engine.Reader.
	Next() (line int64, err error)
	// Input is that case's canonical text, valid until the next call of Next.
	Input() []byte
	Order() string
}

// asFault returns err if it is a fault that reading can go on after.
func asFault(err error) *model.Fault {
	var f *model.Fault
	errors.As(err, &f)
	return f
}

type reader struct {
	Parser
	src     engine.Source
	answers *Scanner // nil without an answer file
	answer  []byte
	cases   int64 // read so far, the bad ones included
	bad     int64
	err     error // the final one
}

// NewReader pairs the cases of src, as parser reads them, with its answers.
func NewReader(parser Parser, src engine.Source) engine.Reader {
	r := &reader{Parser: parser, src: src}
	if src.Answers != nil {
		r.answers = NewScanner(src.AnswerName, src.Answers)
	}
	return r
}

func (r *reader) Next(c *model.Case) error {
	if r.err != nil {
		return r.err
	}
	line, caseErr := r.nextCase()
	if r.err != nil {
		return r.finish(r.cases)
	}
	var answer []byte
	if r.answers != nil {
		if !r.answers.Start() {
			return r.finish(r.cases - 1)
		}
		token := r.answers.Next()
		if caseErr == nil && !token.IsNumber {
			return &model.Fault{
				File: r.src.AnswerName, Line: token.Line, Case: r.cases,
				Found: token.String(), Expected: "a whole number as the answer",
			}
		}
		r.answer = appendNumber(r.answer[:0], token.Value)
		answer = r.answer
	}
	if caseErr != nil {
		return caseErr
	}
	c.Line, c.HasAnswer = line, answer != nil
	c.Input, c.Answer = model.Content{Bytes: r.Input()}, model.Content{Bytes: answer}
	return nil
}

func appendNumber(dst []byte, value int64) []byte {
	if 0 <= value && value <= 9 {
		return append(dst, '0'+byte(value))
	}
	return strconv.AppendInt(dst, value, 10)
}

func (r *reader) nextCase() (line int64, err error) {
	line, err = r.Parser.Next()
	switch {
	case err == nil:
		r.cases++
	case asFault(err) != nil:
		r.cases++
		r.bad++
	default:
		r.err = err
	}
	return line, err
}

// finish counts what is left of both files once either has ended, and settles the final error.
func (r *reader) finish(answers int64) error {
	for r.err == nil {
		_, _ = r.nextCase() // it keeps the counts and the final error
	}
	if r.answers == nil || !errors.Is(r.err, io.EOF) {
		return r.err
	}
	for ; r.answers.Start(); answers++ {
		r.answers.Next()
	}
	if err := r.answers.Err(); err != nil {
		r.err = err
	} else if answers != r.cases {
		cases := counted(r.cases, "case")
		if r.bad > 0 {
			cases += fmt.Sprintf(" (%d bad)", r.bad)
		}
		r.err = model.Inputf("%s has %s but %s has %s", r.src.Name, cases, r.src.AnswerName, counted(answers, "answer"))
	}
	return r.err
}

func counted(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// Filter writes what solve appends for each case that parser reads. From the
// first bad case on it only gathers faults, so that line N always answers case N.
func Filter(ctx context.Context, parser Parser, w io.Writer, solve func(dst []byte) ([]byte, error)) error {
	const flushAt, casesPerLook = 32 << 10, 64
	out := make([]byte, 0, 2*flushAt)
	var err error
	for n := 0; err == nil; n++ {
		if n%casesPerLook == 0 && ctx.Err() != nil {
			err = ctx.Err()
		} else {
			_, err = parser.Next()
		}
		if err == nil {
			out, err = solve(out)
		}
		if len(out) >= flushAt || err != nil && len(out) > 0 {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	return gatherFaults(ctx, parser, err)
}

func gatherFaults(ctx context.Context, parser Parser, err error) error {
	var faults model.FaultList
	for ; ctx.Err() == nil; _, err = parser.Next() {
		if err == nil {
			continue
		}
		f := asFault(err)
		if f == nil && !errors.Is(err, io.EOF) {
			return errors.Join(faults.Err(), err)
		}
		if f == nil || !faults.Add(f) {
			return faults.Err()
		}
	}
	return ctx.Err()
}
