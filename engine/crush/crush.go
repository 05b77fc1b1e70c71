// Package crush is the puzzle of the points that one swap earns on a match-three board.
// It owns its file format, engines, check and drawing, and touches no archive, process or other kind.
package crush

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// Kind is the crush puzzle.
var Kind engine.Puzzle = puzzle{}

// The orders that a file's fields come in.
const (
	boardFirst = "board-first"
	moveFirst  = "move-first"
)

type puzzle struct{ numeric.Judge }

func (puzzle) Name() string { return "crush" }

func (puzzle) Traits() engine.Traits {
	return engine.Traits{
		Objective:      model.Exact,
		Versions:       []string{"scans the whole board each wave", "bit planes, only the columns that fell"},
		Orders:         []string{boardFirst, moveFirst},
		ManyPerProcess: true,
	}
}

func checkOrder(order string) error {
	if order == "" || order == boardFirst || order == moveFirst {
		return nil
	}
	return model.Inputf("no order is called %q; choose %s or %s", order, boardFirst, moveFirst)
}

func (puzzle) Read(src engine.Source) engine.Reader { return numeric.NewReader(newParser(src), src) }

func (puzzle) AppendCase(dst, input []byte, order string) []byte {
	boardAt, swapAt := bytes.IndexByte(input, '\n')+1, bytes.LastIndexByte(input, '\n')+1
	if order != moveFirst {
		return append(append(dst, input...), '\n')
	}
	dst = append(dst, input[:boardAt]...)
	dst = append(append(dst, input[swapAt:]...), '\n')
	return append(dst, input[boardAt:swapAt]...)
}

func (puzzle) NewSolver(version int) engine.Solver {
	if version == 1 {
		return new(plainSolver)
	}
	return new(fastSolver)
}

func appendAnswer(dst []byte, points int) []byte {
	return append(strconv.AppendInt(dst, int64(points), 10), '\n')
}

func notACase(input []byte) error {
	return model.Inputf("%s is not a crush case", safetext.Quote(input))
}

func (k puzzle) Filter(ctx context.Context, version int, src engine.Source, w io.Writer) error {
	p, solver := newParser(src), k.NewSolver(version)
	return numeric.Filter(ctx, p, w, func(dst []byte) ([]byte, error) {
		if version == 2 { // checking the case has loaded its planes already
			return appendAnswer(dst, p.planes.play(p.swap)), nil
		}
		return solver.Solve(ctx, dst, p.Input())
	})
}
