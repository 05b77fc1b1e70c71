package tetris

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"pzl/engine"
	"pzl/internal/text/human"
	"pzl/store/model"
)

// reader pairs the cases of an input file with the blocks of its answer file.
type reader struct {
	src           engine.Source
	cases         *caseReader
	answers       *answerFile  // nil without one
	answered      int64        // cases that took their blocks
	bad           int64        // cases that are faulty themselves, and may or may not have blocks
	unanswered    *model.Fault // the first good case without blocks
	unreported    *model.Fault // the first of those that came after the last block
	input, answer []byte
	err           error // what ended the reading
}

func (kind) Read(src engine.Source) engine.Reader {
	r := &reader{src: src, cases: newCaseReader(src)}
	if src.Answers != nil {
		r.answers = newAnswerFile(src.AnswerName, src.Answers)
	}
	return r
}

func (*reader) Order() string { return "" }

func (r *reader) Next(c *model.Case) error {
	for r.err == nil {
		found, bad, err := r.cases.next()
		switch {
		case errors.Is(err, io.EOF) && r.answers != nil:
			r.err = r.compareCounts()
		case err != nil:
			r.err = err
		case bad != nil:
			r.bad++
			if r.answers != nil {
				r.answers.passOver()
			}
			return bad
		default:
			r.input = found.appendCanonical(r.input[:0])
			c.Line, c.Input, c.Answer, c.HasAnswer = found.line, model.Content{Bytes: r.input}, model.Content{}, false
			if r.answers == nil {
				return nil
			}
			if err := r.attachAnswer(c, found); !errors.Is(err, errAnswersEnded) {
				return err
			}
		}
	}
	return r.err
}

// errAnswersEnded means that the remaining cases need only be counted.
var errAnswersEnded = errors.New("the answers ended")

func (r *reader) attachAnswer(c *model.Case, found *fileCase) error {
	answer := r.answers.take(found.position)
	if r.err = r.answers.lines.Err(); r.err != nil {
		return r.err
	}
	if answer == nil {
		next := r.answers.upcoming()
		if next == nil || next.first.bad == nil || r.bad > 0 {
			return r.noAnswer(found, next)
		}
		answer = r.answers.take(next.first.position) // too broken to show its case, but in this one's place
	}
	r.answered++
	if b := &answer.first; b.bad != nil {
		bad := b.bad.at(r.src.AnswerName, b.badLine)
		bad.Case = r.cases.count
		return bad
	}
	slices.SortFunc(answer.ties, inReadingOrder)
	r.answer = found.appendAnswer(r.answer[:0], answer.ties)
	c.Answer, c.HasAnswer = model.Content{Bytes: r.answer}, true
	return nil
}

func (r *reader) noAnswer(found *fileCase, next *group) error {
	bad := &model.Fault{
		File: r.src.Name, Line: found.line, Case: r.cases.count,
		Found: "no block in " + r.src.AnswerName + " that shows this piece and field", Expected: "one for each best placement",
	}
	if !r.answers.ended {
		bad.Expected += fmt.Sprintf(", within %d blocks of the case's place", lookAhead)
	}
	r.unanswered = cmp.Or(r.unanswered, bad)
	if r.answers.ended && len(r.answers.byCase) == 0 {
		r.unreported = cmp.Or(r.unreported, bad)
		return errAnswersEnded
	}
	if next != nil {
		bad.Expected += fmt.Sprintf("; the next block is at its line %d", next.first.line)
	}
	return bad
}

// compareCounts returns io.EOF if every good case had an answer, and every answer a case.
func (r *reader) compareCounts() error {
	r.answers.drain()
	if err := r.answers.lines.Err(); err != nil {
		return err
	}
	answers, cases, stray := r.answered+r.answers.strays, r.cases.count, r.answers.stray
	mismatch := fmt.Sprintf("%s has %s but %s has %s",
		r.src.Name, human.PlainPlural(cases, "case"), r.src.AnswerName, human.PlainPlural(answers, "answer"))
	switch {
	case answers < cases-r.bad:
		return model.Inputf("%s; no block shows case %d, at line %d", mismatch, r.unanswered.Case, r.unanswered.Line)
	case answers > cases && stray.bad != nil:
		return model.Inputf("%v", stray.bad.at(r.src.AnswerName, stray.badLine))
	case answers > cases:
		return model.Inputf("%s; the block at its line %d is repeated, shows no case, or is over %d blocks out of place",
			mismatch, stray.line, lookAhead)
	case r.unreported != nil:
		return model.Inputf("%v", r.unreported)
	}
	return io.EOF
}
