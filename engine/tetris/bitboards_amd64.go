package tetris

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"pzl/engine/internal/tetromino"
)

// appendBest is appendBestByWords. Its branches cannot be predicted, so it is quicker to rate every drop with vectors.
func (p *position) appendBest(dst []tie) []tie {
	if !cpu.X86.HasAVX2 {
		return p.appendBestByWords(dst)
	}
	var all drops
	shapes := p.piece.Shapes()
	for best := dropAVX2(&all, &p.field, &profiles[p.piece]); best != 0; best &= best - 1 {
		i := bits.TrailingZeros64(best) % len(all.rows)
		m := tetromino.Move{Shape: &shapes[i/vectorLanes], Col: i % vectorLanes, Row: int(all.rows[i])}
		dst = append(dst, tie{cellsOf(m), counts{int(all.lines[i]), int(all.holes[i])}})
	}
	return dst
}

const vectorLanes = 16

// drops has a vector for each number of turns, with a lane for each column.
type drops struct{ rows, lines, holes [4 * vectorLanes]uint8 }

// profile is a shape as dropAVX2 reads it. The zero profile fits nowhere.
type profile struct {
	bottoms [4]uint8 // of each column
	within  [4]uint8 // all ones for the columns that it has
	lacks   [4]uint8 // how many blocks the field needs for each of its rows to be complete; past its height, too many
	// How many rows and columns its lower left corner may be in.
	rows, cols uint8
}

var profiles = func() (table [len(tetromino.Letters)][4]profile) {
	for piece := range table {
		for turns, s := range tetromino.Piece(piece).Shapes() {
			p := &table[piece][turns]
			p.rows, p.cols = uint8(height+1-s.Height), uint8(width+1-s.Width)
			for i := range 4 {
				p.bottoms[i], p.lacks[i] = uint8(s.Bottoms[i]), width+1
				if i < s.Width {
					p.within[i] = 0xff
				}
				if i < s.Height {
					p.lacks[i] = width - uint8(s.Cols[0]>>i&1+s.Cols[1]>>i&1+s.Cols[2]>>i&1+s.Cols[3]>>i&1)
				}
			}
		}
	}
	return table
}()

// dropAVX2 fills in all, and returns a bit for each of its lanes that is a best placement.
//
//go:noescape
func dropAVX2(all *drops, field *tetromino.Field, shapes *[4]profile) (best uint64)
