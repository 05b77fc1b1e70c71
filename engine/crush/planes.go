package crush

import "math/bits"

// mask has a bit for each cell of a column, the floor's being the lowest.
type mask struct{ low, high uint64 }

func (m mask) and(o mask) mask    { return mask{m.low & o.low, m.high & o.high} }
func (m mask) or(o mask) mask     { return mask{m.low | o.low, m.high | o.high} }
func (m mask) xor(o mask) mask    { return mask{m.low ^ o.low, m.high ^ o.high} }
func (m mask) andNot(o mask) mask { return mask{m.low &^ o.low, m.high &^ o.high} }
func (m mask) up() mask           { return mask{m.low << 1, m.high<<1 | m.low>>63} }
func (m mask) down() mask         { return mask{m.low>>1 | m.high<<63, m.high >> 1} }
func (m mask) empty() bool        { return m.low|m.high == 0 }
func (m mask) count() int         { return bits.OnesCount64(m.low) + bits.OnesCount64(m.high) }

// below is the cells under the lowest one of m.
func (m mask) below() mask {
	low, borrow := bits.Sub64(m.low, 1, 0)
	return mask{low, m.high - borrow}.andNot(m)
}

// only is the cell at a height above the floor. One of the two shifts is out of range and gives 0.
func only(height int) mask { return mask{1 << uint(height), 1 << uint(height-64)} }

// column is the three binary digits of each of its pieces. An empty cell is 0.
type column struct{ ones, twos, fours mask }

func (c *column) filled() mask { return c.ones.or(c.twos).or(c.fours) }

// margin is the empty columns at each side of a board, which spare the loops any test for its edges.
const margin = 4

// planes is a board as columns of bits, so that one operation looks at 64 cells.
type planes struct {
	size
	columns [margin + maxSide + margin]column
	triples [margin + maxSide + margin]triples // as findTriples last saw them
}
