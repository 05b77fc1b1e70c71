package tetris

import (
	"math"
	"math/bits"
	"slices"

	"pzl/internal/tetromino"
)

// searchBitboards is version 2. Rating a move takes no branch, since which move is best cannot be predicted.
func searchBitboards(dst []tie, p *position) []tie {
	const (
		padded     = width + 3 // so that every shape can be treated as four wide
		holesShift = 32
		linesShift = 40
	)
	var (
		blocks          [padded]uint32
		leftOf, rightOf [padded + 1]uint32 // the rows that are filled in all columns before this one, and from it on
		topsBefore      [padded + 1]int
	)
	sky := p.field.Skyline()
	leftOf[0] = ^p.field.FullRows() // a row that is full already is not the piece's doing
	for col := width; col < padded; col++ {
		blocks[col], rightOf[col] = math.MaxUint32, math.MaxUint32
	}
	rightOf[padded] = math.MaxUint32
	for col := range width {
		blocks[col] = p.field[col]
		leftOf[col+1] = leftOf[col] & p.field[col]
		rightOf[width-1-col] = rightOf[width-col] & p.field[width-1-col]
		topsBefore[col+1] = topsBefore[col] + sky[col]
	}

	// A rank holds the lines short of four, the holes and the cells, so the lowest ranks are the answer, in order.
	var ranks [tetromino.MaxMoves]uint64
	n, best := 0, uint64(math.MaxUint64)
	for turns := range p.piece.Shapes() {
		s, corner := p.piece.Turned(turns), cornerCells[p.piece][turns]
		bottoms := 0
		for _, bottom := range s.Bottoms[:s.Width] {
			bottoms += bottom
		}
		for col := 0; col+s.Width <= width; col++ {
			row := sky.Drop(s, col).Row & 31
			above := height - row - s.Height
			if above < 0 {
				continue
			}
			under := blocks[col : col+4]
			completed := leftOf[col] & rightOf[col+4] &
				(under[0] | s.Cols[0]<<row) & (under[1] | s.Cols[1]<<row) & (under[2] | s.Cols[2]<<row) & (under[3] | s.Cols[3]<<row)
			holes := s.Width*row + bottoms - (topsBefore[col+s.Width] - topsBefore[col])
			rank := uint64(4-bits.OnesCount32(completed))<<linesShift | uint64(holes)<<holesShift | uint64(corner.moved(above, col))
			ranks[n], best = rank, min(best, rank)
			n++
		}
	}

	tied := 0
	for _, rank := range ranks[:n] {
		if ranks[tied] = rank; rank>>holesShift == best>>holesShift {
			tied++
		}
	}
	slices.Sort(ranks[:tied])
	for _, rank := range ranks[:tied] {
		dst = append(dst, tie{cells(rank), counts{4 - int(rank>>linesShift), int(uint8(rank >> holesShift))}})
	}
	return dst
}

// count is what one drop does.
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
	return cornerCells[m.Shape.Piece][m.Shape.Turns].moved(height-m.Top(), m.Col)
}

func (c cells) moved(down, right int) cells { return c + cells(down*width+right)*0x01010101 }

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
