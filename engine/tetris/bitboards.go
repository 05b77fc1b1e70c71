package tetris

import (
	"math"
	"math/bits"

	"pzl/engine/internal/tetromino"
)

// searchBitboards is version 2.
func searchBitboards(dst []tie, p *position) []tie {
	start := len(dst)
	dst = p.appendBest(dst)
	// The ties are too few for slices.SortFunc to pay, and differ only in their cells.
	for i := start + 1; i < len(dst); i++ {
		last := dst[i].cells
		for k := start; k < i; k++ {
			dst[k].cells, last = min(dst[k].cells, last), max(dst[k].cells, last)
		}
		dst[i].cells = last
	}
	return dst
}

// appendBestByWords appends the best placements in any order.
func (p *position) appendBestByWords(dst []tie) []tie {
	start, sky := len(dst), p.field.Skyline()
	dst = p.appendMostLines(dst, &sky)
	if len(dst) == start {
		dst = p.appendFewestHoles(dst, &sky)
	}
	return dst
}

// appendMostLines appends the best of the moves that complete a row, if any does.
// A row with a hole cannot be completed. The gaps of the lowest other row are open to the sky,
// so they are gaps of every row above it too, and only the few moves that span them all need trying.
func (p *position) appendMostLines(dst []tie, sky *tetromino.Skyline) []tie {
	closed := p.field.FullRows()
	for col := range width {
		closed |= (1<<(sky[col]&31) - 1) &^ p.field[col]
	}
	lowest, filled := bits.TrailingZeros32(^closed)&31, uint32(0)
	for col := range width {
		filled |= (p.field[col] >> lowest & 1) << col
	}
	gaps := ^filled & (1<<width - 1)
	first, end := bits.TrailingZeros32(gaps), bits.Len32(gaps)

	start, best, shapes := len(dst), counts{lines: 1, holes: math.MaxInt32}, p.piece.Shapes()
	for i := range shapes {
		s := &shapes[i]
		for col := max(end-s.Width, 0); col <= min(first, width-s.Width); col++ {
			m := sky.Drop(s, col)
			if c := p.count(sky, m); m.Top() <= height && c.compare(best) >= 0 {
				if c != best {
					dst, best = dst[:start], c
				}
				dst = append(dst, tie{cellsOf(m), c})
			}
		}
	}
	return dst
}

// A word of lanes holds a number for each column, six bits each.
const (
	laneBits  = 6
	everyLane = (1<<(laneBits*width) - 1) / (1<<laneBits - 1)
	laneTops  = everyLane << (laneBits - 1)
	laneRests = laneTops - everyLane
)

// atLeast sets the top bit of each lane in which a is at least b. All lanes must be under 32.
func atLeast(a, b uint64) uint64 { return ((a | laneTops) - b) & laneTops }

// appendFewestHoles appends the moves that make the fewest holes. It drops a shape in all columns at once.
func (p *position) appendFewestHoles(dst []tie, sky *tetromino.Skyline) []tie {
	const lift = 3 // keeps a column's top, less a shape's bottom there, from going below 0
	var tops uint64
	for col := width - 1; col >= 0; col-- {
		tops = tops<<laneBits | uint64(sky[col])
	}
	var drops [4]struct{ rows, holes, inside uint64 }
	shapes, anyInside := p.piece.Shapes(), uint64(0)
	for i := range shapes {
		s := &shapes[i]
		var rows, sum uint64
		for k, bottom := range s.Bottoms[:s.Width] {
			touch := tops>>(laneBits*k&63) + uint64(lift-bottom)*everyLane // where this column alone would stop it
			higher := atLeast(touch, rows)
			rows ^= (rows ^ touch) & (higher - higher>>(laneBits-1))
			sum += touch
		}
		inside := atLeast(uint64(height+lift-s.Height)*everyLane, rows) & (laneTops >> (laneBits * (s.Width - 1) & 63))
		drops[i].rows, drops[i].holes, drops[i].inside = rows, uint64(s.Width)*rows-sum, inside
		anyInside |= inside
	}
	for start, holes := len(dst), 0; len(dst) == start && anyInside != 0; holes++ {
		for i := range shapes {
			other := drops[i].holes ^ uint64(holes)*everyLane
			for found := drops[i].inside &^ (other | (other&laneRests + laneRests)); found != 0; found &= found - 1 {
				col := bits.TrailingZeros64(found) / laneBits
				row := int(drops[i].rows>>(laneBits*col&63)&31) - lift
				dst = append(dst, tie{cellsOf(tetromino.Move{Shape: &shapes[i], Col: col, Row: row}), counts{holes: holes}})
			}
		}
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
