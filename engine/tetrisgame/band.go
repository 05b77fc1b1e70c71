package tetrisgame

import "pzl/engine/internal/tetromino"

// band is five rows with their walls, the lowest first: the row below a piece's box, and all that the box can reach.
type band uint64

const (
	bandWidth           = width + 2
	leftWall, rightWall = 1, 1 << (bandWidth - 1)
	fullRow             = 1<<bandWidth - 1
)

// hasFullRow reports whether any row but the lowest is full.
func (b band) hasFullRow() bool {
	const leftWalls = (1<<(5*bandWidth)-1)/fullRow - leftWall
	const rightWalls = leftWalls * rightWall
	return (b&^rightWalls+leftWalls)&rightWalls != 0 // a carry gets from wall to wall
}

// outline is a shape in a band, against the left wall.
type outline struct {
	cells, beside, below band
	// What it takes off a rating on the floor of a field where it touches nothing, and for each row higher.
	cost, costOfRow int
}

// touches counts the sides of the shape that lie against a block, a wall or the floor.
func (o *outline) touches(b band) int {
	// A cell may be both beside the shape and below it. No shape reaches the right half of a row, where one of the two can go.
	return count(uint64(b&o.beside | b&o.below<<(bandWidth/2)))
}

var outlines = func() (table [len(tetromino.Letters)][4]outline) {
	for piece := range table {
		for turns, s := range tetromino.Piece(piece).Shapes() {
			o := &table[piece][turns]
			o.cost, o.costOfRow = 4*(s.Width+s.Height)+s.Height-1, 8*s.Width+2
			for col := range s.Width {
				o.cost += 8 * s.Bottoms[col]
				for row := range s.Height {
					o.cells |= band(s.Cols[col]>>row&1) << ((1+row)*bandWidth + 1 + col)
				}
			}
			o.beside, o.below = o.cells<<1|o.cells>>1, o.cells>>bandWidth
		}
	}
	return table
}()
