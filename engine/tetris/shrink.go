package tetris

import (
	"iter"

	"pzl/engine/internal/shrink"
	"pzl/engine/internal/tetromino"
)

// Smaller comes to an end because each step leaves fewer rows or blocks, or else an earlier piece.
func (kind) Smaller(input []byte) iter.Seq[[]byte] {
	return shrink.Distinct(func(yield func([]byte) bool) {
		p, err := parsePosition(input)
		if err != nil {
			return
		}
		for _, next := range p.plainer() {
			if next != p && next.hasRoom() && !yield(next.appendCanonical(nil)) {
				return
			}
		}
	})
}

// plainer lists the steps from a position. Some change nothing, and some leave the piece no room.
func (p position) plainer() []position {
	steps := []position{{piece: p.piece}}
	stacked := p.field.Height()
	allRows, allCols := shrink.Span{To: stacked}, shrink.Span{To: width}
	for _, rows := range shrink.Spans(stacked) {
		steps = append(steps, p.without(rows))
	}
	for _, cols := range shrink.Spans(width) {
		steps = append(steps, p.emptied(allRows, cols))
	}
	for _, rows := range shrink.Spans(stacked) {
		steps = append(steps, p.emptied(rows, allCols))
	}
	for piece := range p.piece {
		steps = append(steps, position{piece, p.field})
	}
	sky := p.field.Skyline()
	for col, top := range sky[:width] { // all that a column's top block covers
		steps = append(steps, p.emptied(shrink.Span{To: max(top-1, 0)}, only(col)))
	}
	for row := stacked - 1; row >= 0; row-- {
		for col := range width {
			steps = append(steps, p.emptied(only(row), only(col)))
		}
	}
	// A fault that needs a gap of some depth may show in a shallower one with another piece.
	for row := range stacked {
		for piece := range tetromino.Piece(len(tetromino.Letters)) {
			steps = append(steps, position{piece, p.without(only(row)).field})
		}
	}
	return steps
}

func only(i int) shrink.Span { return shrink.Span{From: i, To: i + 1} }

func maskOf(rows shrink.Span) uint32 { return lowest(rows.To) &^ lowest(rows.From) }

// without takes rows out, and lets those above them down.
func (p position) without(rows shrink.Span) position {
	p.field.Clear(maskOf(rows))
	return p
}

func (p position) emptied(rows, cols shrink.Span) position {
	for col := cols.From; col < cols.To; col++ {
		p.field[col] &^= maskOf(rows)
	}
	return p
}
