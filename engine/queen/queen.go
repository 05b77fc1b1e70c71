// Package queen is the puzzle of the fewest moves that take a queen from one
// square of an empty chessboard to another.
// It owns its file format, engines, check and drawing, and touches no archive, process or other kind.
package queen

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math/rand/v2"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/internal/text/safetext"
	"pzl/store/model"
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
		return dst, model.Inputf("%s is not a queen case", safetext.Quote(input))
	}
	return moves.appendAnswer(dst, input), nil
}

func (moves solver) appendAnswer(dst, input []byte) []byte {
	return append(dst, '0'+byte(moves(squares(input))), '\n')
}

func (puzzle) Filter(ctx context.Context, version int, src engine.Source, w io.Writer) error {
	p, moves := newParser(src), versions[version]
	return numeric.Filter(ctx, p, w, func(dst []byte) ([]byte, error) {
		return p.solveTidyLines(moves.appendAnswer(dst, p.Input()), moves), nil
	})
}

func (puzzle) Generate(w io.Writer, options engine.GenOptions) error {
	if options != (engine.GenOptions{Count: options.Count, Seed: options.Seed}) {
		return model.Inputf("queen cases take only option Count and option Seed")
	}
	if options.Count < 0 {
		return model.Inputf("option Count is %d, expected 1 or more", options.Count)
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
