package tetris

import (
	"math/bits"
	"slices"

	"pzl/internal/tetromino"
)

// searchBitboards is version 2.
func searchBitboards(dst []tie, p *position) []tie {
	var room [tetromino.MaxMoves]tetromino.Move
	sky := p.field.Skyline()
	start, best := len(dst), counts{lines: -1}
	for _, m := range sky.Moves(room[:0], p.piece, height) {
		c := p.count(&sky, m)
		switch order := c.compare(best); {
		case order > 0:
			dst, best = append(dst[:start], tie{cellsOf(m), c}), c
		case order == 0:
			dst = append(dst, tie{cellsOf(m), c})
		}
	}
	slices.SortFunc(dst[start:], inReadingOrder)
	return dst
}

func (p *position) count(sky *tetromino.Skyline, m tetromino.Move) counts {
	after := p.field
	return counts{bits.OnesCount32(after.Put(m)), sky.NewHoles(m)}
}

// cornerCells is each shape in the field's top left corner, by piece and turns.
var cornerCells = func() (table [len(tetromino.Letters)][4]cells) {
	for piece := range table {
		for turns, s := range tetromino.Piece(piece).Shapes() {
			for down := range s.Height {
				for col := range s.Width {
					if s.Cols[col]>>(s.Height-1-down)&1 != 0 {
						table[piece][turns] = table[piece][turns]<<8 | cells(down*width+col)
					}
				}
			}
		}
	}
	return table
}()

// cellsOf is where a move that rests inside the field puts the piece.
func cellsOf(m tetromino.Move) cells {
	return cornerCells[m.Shape.Piece][m.Shape.Turns] + cells((height-m.Top())*width+m.Col)*0x01010101
}

// shapeOf is the move that has these cells, whether or not a piece would rest there.
func shapeOf(piece tetromino.Piece, c cells) (tetromino.Move, bool) {
	left := width
	for i := range 4 {
		col, _ := c.at(i)
		left = min(left, col)
	}
	for turns := range piece.Shapes() {
		s := piece.Turned(turns)
		m := tetromino.Move{Shape: s, Col: left, Row: c.top() - s.Height}
		if left+s.Width <= width && cellsOf(m) == c {
			return m, true
		}
	}
	return tetromino.Move{}, false
}
