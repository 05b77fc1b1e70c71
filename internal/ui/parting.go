package ui

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"pzl/engine"
	"pzl/internal/checker"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// Parting is where two results for one case first differ.
type Parting struct {
	Step     int // of their drawings; negative for the last, in which a kind shows what came of an output
	Sentence string
	ByMoves  bool // each output plays a game of its own, where other kinds draw the same solution under both
}

// replayer is a kind whose steps are an output's moves.
type replayer interface {
	Parting(a, b engine.Scene) (step int, found bool)
}

// Part finds where two scenes of one case part. A generic output in which no fault is marked is marked there.
func Part(ctx context.Context, a, b *Scene) (Parting, error) {
	kind, replays := a.kind.(replayer)
	switch {
	case !a.HasOutput || !b.HasOutput:
		return Parting{Step: -1}, nil
	case a.output != nil && b.output != nil:
		sentence, err := partTexts(ctx, a, b)
		return Parting{Step: -1, Sentence: sentence}, err
	case replays:
		if step, found := kind.Parting(a.Scene, b.Scene); found {
			return Parting{step, fmt.Sprintf("They part at move %d.", step), true}, nil
		}
		return Parting{-1, "They make the same moves.", true}, nil
	case bytes.Equal(a.Output, b.Output):
		return Parting{Step: -1, Sentence: sameOutputs}, nil
	}
	return Parting{Step: -1, Sentence: "The outputs differ."}, nil
}

const sameOutputs = "The outputs are the same."

// partTexts prefers a difference that the set's checker would mind to one of spelling, and that to one of spacing.
func partTexts(ctx context.Context, a, b *Scene) (sentence string, _ error) {
	for _, by := range []model.Checker{b.checker, {Method: model.CheckTokens, Args: []string{"case_sensitive"}}, {Method: model.CheckExact}} {
		d, err := checker.Locate(ctx, by, b.fileArgs, a.output, b.output)
		if err != nil {
			return "", err
		}
		if d.Answer == nil || d.Output == nil {
			continue
		}
		if a.stoppedBlank() || b.stoppedBlank() {
			return "One of the two stopped before it printed a value, so there is nothing to compare.", nil
		}
		if a.stopsShortAt(d.Answer) || b.stopsShortAt(d.Output) {
			return "The outputs agree before the last value of an unfinished one, which may be cut short.", nil
		}
		var inAnswer *engine.Place
		if !a.Cut && bytes.Equal(a.Answer, b.Answer) {
			inAnswer = cmp.Or(a.Difference.Answer, b.Difference.Answer)
		}
		a.markParting(d.Answer, inAnswer)
		b.markParting(d.Output, inAnswer)
		sentence = fmt.Sprintf("The outputs part on line %d", d.Output.Line+int64(bytes.Count(d.Output.Around[:d.Output.Start], []byte("\n"))))
		if !a.marks(d.Answer) && !b.marks(d.Output) {
			sentence += fmt.Sprintf(", with %s on the left and %s on the right. That is not marked: the marks show where each is wrong", quotePlace(d.Answer), quotePlace(d.Output))
		}
		return sentence + ".", nil
	}
	if a.unfinished || b.unfinished {
		return "What is kept of the outputs is the same.", nil
	}
	return sameOutputs, nil
}

func (s *Scene) stoppedBlank() bool {
	return s.unfinished && !s.Cut && len(bytes.TrimSpace(s.Output)) == 0
}

// marks reports whether the output's mark starts at a place.
func (s *Scene) marks(p *engine.Place) bool {
	mark := s.Difference.Output
	return mark.Line == p.Line && mark.Column == p.Column && mark.Start == p.Start
}

func quotePlace(p *engine.Place) string {
	if p.Start == p.End {
		return "nothing more"
	}
	return safetext.Quote(p.Around[p.Start:p.End])
}

// markParting also takes over the other scene's place in the answer, so that the two show one part of it.
func (s *Scene) markParting(inOutput, inAnswer *engine.Place) {
	if s.Difference.Output == nil {
		s.Difference, s.parted = &engine.Difference{Answer: inAnswer, Output: inOutput}, true
	}
}

// Parted reports whether the mark in the output is where it parts from another, and so no fault.
func (s *Scene) Parted() bool { return s.parted }
