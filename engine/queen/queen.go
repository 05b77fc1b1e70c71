// Package queen is the puzzle of the fewest moves that take a queen from one
// square of an empty chessboard to another.
package queen

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"math/rand/v2"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/internal/fault"
	"pzl/internal/model"
	"pzl/internal/safetext"
)

// Kind is the queen puzzle.
var Kind engine.Puzzle = puzzle{}

const (
	side         = 8
	terminator   = "0 0 0 0\n"
	defaultCount = 10
)

// square is a row from the top and a column from the left, both from 1.
type square struct{ row, col int }

type puzzle struct{ numeric.Judge }

func (puzzle) Name() string { return "queen" }

func (puzzle) Traits() engine.Traits {
	return engine.Traits{
		Objective:      model.Exact,
		Versions:       []string{"breadth-first search", "closed form"},
		ManyPerProcess: true,
		Terminator:     terminator,
	}
}

func (puzzle) Read(src engine.Source) engine.Reader { return numeric.NewReader(newParser(src), src) }

func (puzzle) AppendCase(dst, input []byte, _ string) []byte {
	return append(append(dst, input...), '\n')
}

// solver is a way to count the moves.
type solver func(from, to square) int

var versions = [...]solver{1: searchMoves, 2: closedFormMoves}

func (puzzle) NewSolver(version int) engine.Solver { return versions[version] }

func (moves solver) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	if !isCanonical(input) {
		return dst, fault.Inputf("%s is not a queen case", safetext.Quote(input))
	}
	return moves.appendAnswer(dst, input), nil
}

func (moves solver) appendAnswer(dst, input []byte) []byte {
	return append(dst, '0'+byte(moves(squares(input))), '\n')
}

func (puzzle) Filter(ctx context.Context, version int, src engine.Source, w io.Writer) error {
	p, moves := newParser(src), versions[version]
	return numeric.Filter(ctx, p, w, func(dst []byte) ([]byte, error) { return moves.appendAnswer(dst, p.Input()), nil })
}

func (puzzle) Generate(w io.Writer, options engine.GenOptions) error {
	if options != (engine.GenOptions{Count: options.Count, Seed: options.Seed}) {
		return fault.Inputf("queen cases take only --count and --seed")
	}
	if options.Count < 0 {
		return fault.Inputf("--count is %d, expected 1 or more", options.Count)
	}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	out := bufio.NewWriter(w)
	line := []byte(terminator)
	for range cmp.Or(options.Count, defaultCount) {
		for i := 0; i < len(line); i += 2 {
			line[i] = '1' + byte(random.IntN(side))
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	if _, err := out.WriteString(terminator); err != nil {
		return err
	}
	return out.Flush()
}

// Recognize asks for more than small numbers in fours, which many problems have:
// the terminator, answers that are a queen's, or a long file that spans the board.
func (puzzle) Recognize(samples []engine.Sample) bool {
	const enoughAnswers, enoughCases = 3, 100
	var (
		e        numeric.Evidence
		closed   int // samples that end with the terminator
		cut      bool
		highest  byte
		answered [3]bool
	)
	for _, sample := range samples {
		p := newParser(engine.Source{Input: bytes.NewReader(sample.Input)})
		e.Add(numeric.Survey(sample, p, func() int {
			input := p.Input()
			highest = max(highest, input[0], input[2], input[4], input[6])
			moves := closedFormMoves(squares(input))
			answered[moves] = true
			return moves
		}, func(answer int64) bool { return 0 <= answer && answer <= 2 }))
		if p.terminated {
			closed++
		}
		cut = cut || sample.Cut
	}
	terminated := 2*closed > len(samples)
	switch {
	case e.Good == 0:
		return false
	case e.Answered():
		varied := answered[2] && (answered[0] || answered[1])
		return e.Agrees() && e.Bad <= e.Good && (terminated || varied && e.Right >= enoughAnswers*(1+e.Wrong+e.Bad))
	case terminated:
		return numeric.Few(e.Bad, e.Good) && e.Strange == 0
	}
	return e.Good >= enoughCases && highest == '0'+side && (e.Bad == 0 || cut && numeric.Few(e.Bad, e.Good))
}
