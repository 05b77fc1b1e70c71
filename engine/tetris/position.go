package tetris

import (
	"cmp"
	"fmt"
	"math/bits"

	"pzl/engine/internal/tetromino"
)

const (
	width  = tetromino.Width
	height = 18
)

// position is a case: the piece, and the field that it drops on.
type position struct {
	piece tetromino.Piece
	field tetromino.Field
}

// hasRoom reports whether the piece can rest anywhere inside the field.
func (p *position) hasRoom() bool {
	if p.field.Height() <= height-2 { // every piece has a shape at most two high
		return true
	}
	var room [tetromino.MaxMoves]tetromino.Move
	sky := p.field.Skyline()
	return len(sky.Moves(room[:0], p.piece, height)) > 0
}

// cells is four cells of the field, a byte each, numbered in reading order from
// 0 at the top left. The first is the top byte, so that sets of cells compare
// as numbers in the order that answers list them.
type cells uint32

// at is the i-th cell: its column, and its row from the floor.
func (c cells) at(i int) (col, row int) {
	n := int(uint8(c >> (24 - 8*i)))
	return n % width, height - 1 - n/width
}

// top is the height of a field that just holds the cells.
func (c cells) top() int {
	_, row := c.at(0)
	return row + 1
}

func (c cells) field() (f tetromino.Field) {
	for i := range 4 {
		col, row := c.at(i)
		f[col] |= 1 << row
	}
	return f
}

// String says where the cells are, for messages.
func (c cells) String() string {
	f := c.field()
	left, right, low := width, 0, height
	for col, blocks := range f {
		if blocks != 0 {
			left, right, low = min(left, col), col, min(low, bits.TrailingZeros32(blocks))
		}
	}
	return span("column", left, right) + ", " + span("row", low, c.top()-1)
}

func span(noun string, from, to int) string {
	if from == to {
		return fmt.Sprintf("%s %d", noun, from)
	}
	return fmt.Sprintf("%ss %d-%d", noun, from, to)
}

// counts is what a placement does to the field.
type counts struct{ lines, holes int }

// compare is positive if c is better than other.
func (c counts) compare(other counts) int {
	if c.lines != other.lines {
		return c.lines - other.lines
	}
	return other.holes - c.holes
}

func (c counts) String() string { return string(c.append(nil)) }

// tie is one placement in an answer or an output, with the counts that are stated for it.
type tie struct {
	cells cells
	counts
}

func inReadingOrder(a, b tie) int { return cmp.Compare(a.cells, b.cells) }
