// Package tetris is the puzzle of the best places for one tetromino on a field 10 wide and 18 high.
// It owns its file format, engines, check and drawing, and touches no archive, process or other kind.
package tetris

import (
	"cmp"
	"context"
	"errors"
	"io"

	"pzl/engine"
	"pzl/store/model"
)

// Kind is the tetris puzzle.
var Kind engine.Puzzle = kind{}

type kind struct{}

func (kind) Name() string { return "tetris" }

func (kind) Traits() engine.Traits {
	return engine.Traits{
		Objective:       model.Exact,
		Versions:        []string{"cell by cell", "bitboards"},
		AnswerSeparator: "\n",
	}
}

func (kind) AppendCase(dst, input []byte, _ string) []byte {
	p, err := parsePosition(input)
	if err != nil {
		return append(append(dst, input...), '\n')
	}
	return p.appendRows(dst, height)
}

// A search appends a position's best placements in canonical order; none if the piece fits nowhere.
type search func(dst []tie, p *position) []tie

var searches = []search{searchCells, searchBitboards}

type solver struct {
	search   search
	position position
	ties     []tie
}

func (kind) NewSolver(version int) engine.Solver { return &solver{search: searches[version-1]} }

func (s *solver) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	var err error
	if s.position, err = parsePosition(input); err != nil {
		return dst, err
	}
	s.ties = s.search(s.ties[:0], &s.position)
	if len(s.ties) == 0 {
		return dst, model.Inputf("the piece has no room on the field")
	}
	return s.position.appendBlocks(dst, s.ties, 0), nil
}

func (kind) Filter(ctx context.Context, version int, src engine.Source, w io.Writer) error {
	// Writes that start and end at multiples of a large power of two let the system take a file's memory in large pieces.
	const writeSize, casesBetweenChecks = 256 << 10, 256
	var (
		cases  = newCaseReader(src)
		out    = make([]byte, 0, writeSize+maxBlocks*fieldSize)
		faults model.FaultList
		ties   []tie
	)
	flush := func(size int) (err error) {
		if size > 0 {
			_, err = w.Write(out[:size])
		}
		out = append(out[:0], out[size:]...)
		return err
	}
	for n := 0; ; n++ {
		if n%casesBetweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		c, bad, err := cases.next()
		switch {
		case errors.Is(err, io.EOF), bad != nil && !faults.Add(bad):
			return cmp.Or(flush(len(out)), faults.Err())
		case err != nil:
			return cmp.Or(flush(len(out)), errors.Join(faults.Err(), err))
		case len(faults.Faults) > 0:
			continue
		}
		if n > 0 {
			out = append(out, '\n')
		}
		ties = searches[version-1](ties[:0], &c.position)
		out = c.appendBlocks(out, ties)
		if len(out) >= writeSize {
			if err := flush(writeSize); err != nil {
				return err
			}
		}
	}
}
