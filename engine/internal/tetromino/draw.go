package tetromino

import (
	"math/bits"
	"slices"
	"strconv"

	"pzl/engine/picture"
)

// View is a field with a piece on it, before any row clears.
type View struct {
	Field      Field
	Piece      Piece
	Cells      Field // where the piece is; all empty for the field alone
	Impossible bool  // the piece cannot rest there
}

var (
	blockCell     = picture.Cell{Glyph: '+', Tone: picture.Neutral}
	completedCell = picture.Cell{Glyph: '+', Tone: picture.Neutral, Mark: picture.Cleared}
	holeCell      = picture.Cell{Glyph: 'o', Mark: picture.Flawed}
	outsideCell   = picture.Cell{Glyph: '/'}
)

func (p Piece) cell(mark picture.Mark) picture.Cell {
	return picture.Cell{Glyph: '#', Tone: picture.Hue1 + picture.Tone(p), Mark: mark}
}

// Board draws the lowest rows, with completed rows and new holes marked.
func (v *View) Board(rows int) *picture.Board {
	board := &picture.Board{Rows: rows, Cols: Width}
	for col := range Width {
		board.ColLabels = append(board.ColLabels, strconv.Itoa(col))
	}
	both := v.Field
	for col := range both {
		both[col] |= v.Cells[col]
	}
	completed := both.FullRows() &^ v.Field.FullRows()
	for row := rows - 1; row >= 0; row-- {
		board.RowLabels = append(board.RowLabels, strconv.Itoa(row))
		for col := range Width {
			board.Cells = append(board.Cells, v.cell(col, row, completed>>row&1 != 0))
		}
	}
	return board
}

func (v *View) cell(col, row int, completed bool) picture.Cell {
	piece, block := v.Cells.Has(col, row), v.Field.Has(col, row)
	switch {
	case piece && v.Impossible:
		return v.Piece.cell(picture.Flawed)
	case piece && completed:
		return v.Piece.cell(picture.Cleared)
	case piece:
		return v.Piece.cell(picture.Moved)
	case block && completed && !v.Impossible:
		return completedCell
	case block:
		return blockCell
	case !v.Impossible && row >= bits.Len32(v.Field[col]) && row < bits.Len32(v.Cells[col]):
		return holeCell
	}
	return picture.Cell{}
}

// PastTheWall draws a move that is off the side, on a board widened to hold it. The piece rests
// on what is under the part of it that is inside. One far out is drawn one column clear of the wall.
func PastTheWall(field Field, m Move, rows int) *picture.Board {
	shape, sky := m.Shape, field.Skyline()
	m.Col = min(max(m.Col, -shape.Width-1), Width+1)
	for col := max(m.Col, 0); col < min(m.Col+shape.Width, Width); col++ {
		m.Row = max(m.Row, sky[col]-shape.Bottoms[col-m.Col])
	}
	inside := (&View{Field: field}).Board(max(rows, m.Top()))
	left, right := max(-m.Col, 0), max(m.Col+shape.Width-Width, 0)
	board := &picture.Board{
		Rows: inside.Rows, Cols: left + Width + right, RowLabels: inside.RowLabels,
		ColLabels: slices.Concat(slices.Repeat([]string{"<"}, left), inside.ColLabels, slices.Repeat([]string{">"}, right)),
	}
	outside := []picture.Cell{outsideCell}
	for row := range slices.Chunk(inside.Cells, Width) {
		board.Cells = append(board.Cells, slices.Concat(slices.Repeat(outside, left), row, slices.Repeat(outside, right))...)
	}
	for i, cell := range shape.cells(picture.Flawed) {
		if cell != (picture.Cell{}) {
			board.Cells[(board.Rows-m.Top()+i/shape.Width)*board.Cols+left+m.Col+i%shape.Width] = cell
		}
	}
	return board
}

// Board draws the piece by itself, unturned.
func (p Piece) Board() *picture.Board {
	s := p.Turned(0)
	return &picture.Board{Rows: s.Height, Cols: s.Width, Cells: s.cells(picture.Unmarked)}
}

// cells fills the shape's box, row by row from the top.
func (s *Shape) cells(mark picture.Mark) []picture.Cell {
	cells := make([]picture.Cell, s.Height*s.Width)
	for i := range cells {
		if s.Cols[i%s.Width]>>(s.Height-1-i/s.Width)&1 != 0 {
			cells[i] = s.Piece.cell(mark)
		}
	}
	return cells
}

// Legend explains the marks that the panels use.
func Legend(p Piece, panels []picture.Panel) []picture.Key {
	keys := []picture.Key{
		{Cell: blockCell, Meaning: "block"},
		{Cell: p.cell(picture.Moved), Meaning: "the piece"},
		{Cell: p.cell(picture.Cleared), Meaning: "the piece, in a completed row"},
		{Cell: completedCell, Meaning: "completed row"},
		{Cell: holeCell, Meaning: "new hole"},
		{Cell: p.cell(picture.Flawed), Meaning: "the piece cannot rest here"},
		{Cell: outsideCell, Meaning: "outside the field"},
	}
	return slices.DeleteFunc(keys, func(key picture.Key) bool {
		return !slices.ContainsFunc(panels, func(panel picture.Panel) bool {
			return panel.Board != nil && slices.Contains(panel.Board.Cells, key.Cell)
		})
	})
}
