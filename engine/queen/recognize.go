package queen

import (
	"bytes"

	"pzl/engine"
	"pzl/engine/internal/numeric"
)

// Recognize asks for more than small numbers in fours, which many problems have:
// the terminator, answers that are a queen's, or a long file that spans the board.
func (puzzle) Recognize(samples []engine.Sample) bool {
	const enoughAnswers, enoughCases = 3, 100
	var (
		e        numeric.Evidence
		closed   int // samples that end with the terminator
		cut      bool
		far      int // coordinates above 5, which are three in eight on a chessboard
		answered [3]bool
	)
	for _, sample := range samples {
		p := newParser(engine.Source{Input: bytes.NewReader(sample.Input)})
		e.Add(numeric.Survey(sample, p, func() int {
			input := p.Input()
			for _, b := range input {
				if b > '5' {
					far++
				}
			}
			moves := closedFormMoves(squares(input))
			answered[moves] = true
			return moves
		}, func(answer int64) bool { return 0 <= answer && answer <= 2 }))
		if p.terminated && (!p.scanner.Start() || p.cases > enoughAnswers) {
			closed++
		}
		cut = cut || sample.Cut
	}
	terminated := 2*closed > len(samples)
	switch {
	case e.Good == 0:
		return false
	case e.Right == 0 && e.Strange > 0:
		return false
	case e.Answered():
		varied := answered[2] && (answered[0] || answered[1])
		return e.Agrees() && e.Bad <= e.Good && (terminated || varied && e.Right >= enoughAnswers*(1+e.Wrong+e.Bad))
	case terminated:
		return numeric.Few(e.Bad, e.Good) && e.Strange == 0
	}
	return e.Good >= enoughCases && 2*far >= e.Good && far <= 3*e.Good && (e.Bad == 0 || cut && numeric.Few(e.Bad, e.Good))
}
