package tetromino

import (
	"math/bits"

	"pzl/store/model"
)

// Width is the number of columns of every field.
const Width = 10

// MaxMoves is the most ways there are to drop one piece.
const MaxMoves = 34

// Field is the blocks, a word for each column with bit 0 at the floor. Its height is the caller's to keep.
type Field [Width]uint32

// Skyline is the height of each column's top block, or 0 for an empty column.
// Three spare columns let Drop treat every shape as four wide, without a branch.
type Skyline [Width + 3]int

// Move is a shape at rest, placed by its box's lower left corner.
type Move struct {
	Shape    *Shape
	Col, Row int
}

// Has reports whether a cell holds a block.
func (f *Field) Has(col, row int) bool { return f[col]>>row&1 != 0 }

// Skyline measures the columns.
func (f *Field) Skyline() (sky Skyline) {
	for col, blocks := range f {
		sky[col] = bits.Len32(blocks)
	}
	return sky
}

// Height is the number of rows up to the highest block.
func (f *Field) Height() int {
	return bits.Len32(f[0] | f[1] | f[2] | f[3] | f[4] | f[5] | f[6] | f[7] | f[8] | f[9])
}

// FullRows has a bit for each row without an empty cell.
func (f *Field) FullRows() uint32 {
	return f[0] & f[1] & f[2] & f[3] & f[4] & f[5] & f[6] & f[7] & f[8] & f[9]
}

// Put adds a move's cells and returns the rows that they complete.
func (f *Field) Put(m Move) (completed uint32) {
	for i, cells := range m.Shape.Cols[:m.Shape.Width] {
		f[m.Col+i] |= cells << (m.Row & 31)
	}
	return f.FullRows() & ((1<<(m.Shape.Height&31) - 1) << (m.Row & 31))
}

// Clear removes rows, and moves those above them down.
func (f *Field) Clear(rows uint32) {
	for ; rows != 0; rows = (rows & (rows - 1)) >> 1 {
		below := rows&-rows - 1
		for col, blocks := range f {
			f[col] = blocks&below | blocks>>1&^below
		}
	}
}

// Drop lets a shape fall from above the field. It must lie between the walls.
func (sky *Skyline) Drop(s *Shape, col int) Move {
	tops := sky[col : col+4]
	row := max(tops[0]-s.Bottoms[0], tops[1]-s.Bottoms[1], tops[2]-s.Bottoms[2], tops[3]-s.Bottoms[3])
	return Move{Shape: s, Col: col, Row: row}
}

// NewHoles counts the empty cells that a dropped piece is the first to cover.
func (sky *Skyline) NewHoles(m Move) int {
	holes := 0
	for i, bottom := range m.Shape.Bottoms[:m.Shape.Width] {
		holes += m.Row + bottom - sky[m.Col+i]
	}
	return holes
}

// Moves appends every drop of a piece that rests inside a field of this height, by turns and then by column.
func (sky *Skyline) Moves(dst []Move, p Piece, height int) []Move {
	all := p.Shapes()
	for i := range all {
		for col := 0; col+all[i].Width <= Width; col++ {
			if m := sky.Drop(&all[i], col); m.Top() <= height {
				dst = append(dst, m)
			}
		}
	}
	return dst
}

// Top is the height of a field that just holds the move.
func (m Move) Top() int { return m.Row + m.Shape.Height }

// Placement is the move as an archive records it.
func (m Move) Placement(lines, holes int) model.Placement {
	return model.Placement{
		Piece: m.Shape.Piece.Letter(), Turns: uint8(m.Shape.Turns), Col: uint8(m.Col), Row: uint8(m.Row),
		Lines: uint8(lines), Holes: uint8(holes),
	}
}
