// Package tetris is the puzzle of the best places for one tetromino on a field 10 wide and 18 high.
// It owns its file format, engines, check and drawing, and touches no archive, process or other kind.
package tetris

import (
	"bufio"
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
	const bufferSize, casesBetweenChecks = 256 << 10, 256
	var (
		cases  = newCaseReader(src)
		out    = bufio.NewWriterSize(w, bufferSize)
		faults model.FaultList
		ties   []tie
	)
	for n := 0; ; n++ {
		if n%casesBetweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		c, bad, err := cases.next()
		switch {
		case errors.Is(err, io.EOF), bad != nil && !faults.Add(bad):
			return cmp.Or(out.Flush(), faults.Err())
		case err != nil:
			return cmp.Or(out.Flush(), errors.Join(faults.Err(), err))
		case len(faults.Faults) > 0:
			continue
		}
		if out.Available() < len(emptyField)*maxBlocks {
			if err := out.Flush(); err != nil {
				return err
			}
		}
		text := out.AvailableBuffer()
		if n > 0 {
			text = append(text, '\n')
		}
		ties = searches[version-1](ties[:0], &c.position)
		text = c.appendBlocks(text, ties, c.rows)
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
}
