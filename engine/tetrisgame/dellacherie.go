package tetrisgame

import (
	"math"
	"math/bits"

	"pzl/engine/internal/tetromino"
)

// dellacherie is version 2. A move's rating is twice the sum of Dellacherie's six features.
//
// Rating a move takes the whole field, but a bound on the rating takes only the cells that the piece touches.
// So every move gets a bound, and only those are rated whose bound passes the best rating so far.
type dellacherie struct {
	height int
	field  tetromino.Field
	rows   [maxHeight + 8]band // the same blocks a row each, between the walls; the first is the floor
	rating int                 // what rateField gives

	// What survey finds.
	sky   tetromino.Skyline
	bands [32]band // by the row on which a piece lands
	gains [16]int  // what the heights and wells of the columns left of each take off the cost of a piece that covers them
}

func (d *dellacherie) start(height int) {
	*d = dellacherie{height: height}
	for i := range d.rows {
		d.rows[i] = leftWall | rightWall
	}
	d.rows[0] = fullRow
	d.rating = rateField(&d.field, height)
}

// A key orders moves by a rating and then by preference, and names the move.
type key int

func keyOf(rating, turns, col int) key { return key(rating<<6 - turns<<4 - col + 63) }

func (k key) plus(rating int) key { return k + key(rating<<6) }

func (k key) move() (turns, col int) { return int(^k >> 4 & 3), int(^k & 15) }

const (
	noMove   key = math.MinInt32
	mustRate key = 1 << 30 // lifts a key above those of all ratings
)

func (d *dellacherie) place(piece tetromino.Piece) (best tetromino.Move) {
	d.survey()
	var room [tetromino.MaxMoves]key
	shapes, moves, likeliest := piece.Shapes(), 0, noMove
	for turns := range shapes {
		s := &shapes[turns]
		bounds := room[moves:][:width+1-s.Width]
		likeliest = max(likeliest, d.bound(bounds, s, &outlines[piece][turns]))
		moves += len(bounds)
	}
	if likeliest == noMove {
		return best
	}
	highest := noMove
	try := func(bound key) {
		turns, col := bound.move()
		m := d.sky.Drop(&shapes[turns], col)
		ofMove, ofField := d.rate(m)
		if k := keyOf(ofMove+ofField, turns, col); k > highest {
			best, highest, d.rating = m, k, ofField
		}
	}
	try(likeliest)
	for _, bound := range room[:moves] {
		if bound > highest && bound != likeliest {
			try(bound)
		}
	}
	d.put(best)
	return best
}

// survey reads from the field what the bounds of all moves share.
func (d *dellacherie) survey() {
	for row, b := d.height+3, band(0); row >= 0; row-- {
		b = b<<bandWidth | d.rows[row&31]
		d.bands[row&31] = b
	}
	wall := uint32(1)<<(d.height&31) - 1
	left, gain := wall, 0
	for col := range width {
		blocks, right := d.field[col], wall
		if col+1 < width {
			right = d.field[col+1]
		}
		d.sky[col] = bits.Len32(blocks)
		gain += 8*d.sky[col] + 2*countWells(uint64(left&right), uint64(wall&^blocks))
		d.gains[col+1], left = gain, blocks
	}
}

// bound gives a shape's drop in each column a key that its rating cannot pass, and returns the highest.
//
// A move that clears no row adds the piece's outline to the changes along rows and columns, less twice
// what it touches. Its holes are the gaps below it. At best it ends all the wells in its own columns, and it ends no other.
func (d *dellacherie) bound(bounds []key, s *tetromino.Shape, o *outline) key {
	// In a loop of its own, since the compiler makes branches of a max that picks an element, and these cannot be predicted.
	var landings [width]int
	rows := landings[:len(bounds)]
	for col := range rows {
		rows[col] = d.sky.Drop(s, col).Row
	}
	highest, base, highestRow := noMove, keyOf(d.rating-o.cost, s.Turns, 0), d.height-s.Height
	gainsThrough := (*[width]int)(d.gains[s.Width:])
	for col, row := range rows {
		around := d.bands[row&31]
		k := base.plus(gainsThrough[col]-d.gains[col]-o.costOfRow*row+4*o.touches(around>>col)) - key(col)
		if (around | o.cells<<col).hasFullRow() {
			k += mustRate
		}
		if row > highestRow {
			k = noMove
		}
		bounds[col], highest = k, max(highest, k)
	}
	return highest
}

// put plays a move.
func (d *dellacherie) put(m tetromino.Move) {
	completed := d.field.Put(m)
	cells := outlines[m.Shape.Piece][m.Shape.Turns].cells << m.Col
	for i := 1; i <= 4; i++ {
		d.rows[m.Row+i] |= cells >> (i * bandWidth) & fullRow
	}
	d.field.Clear(completed)
	for ; completed != 0; completed = (completed & (completed - 1)) >> 1 {
		row := 1 + bits.TrailingZeros32(completed)
		copy(d.rows[row:], d.rows[row+1:])
	}
}

// rate returns the part of a rating that is the move's own, and that of the field after it.
func (d *dellacherie) rate(m tetromino.Move) (ofMove, ofField int) {
	after, eroded := d.field, 0
	if completed := after.Put(m); completed != 0 {
		for _, cells := range m.Shape.Cols {
			eroded += bits.OnesCount32(cells << m.Row & completed)
		}
		eroded *= bits.OnesCount32(completed)
		after.Clear(completed)
	}
	return 2*eroded - doubleLanding(m), rateField(&after, d.height)
}

// rateField is twice the sum of the four features that are read from the field.
func rateField(f *tetromino.Field, height int) int {
	// A word holds two columns that lie five apart, so neighbouring words hold neighbouring columns.
	const floor = 1<<32 | 1
	wall := uint64(1)<<(height&31) - 1
	pair := func(col int) uint64 { return uint64(f[col+5])<<32 | uint64(f[col]) }
	a, b, c, d, e := pair(0), pair(1), pair(2), pair(3), pair(4)
	before, beyond := e<<32|wall, a>>32|wall<<32

	across := count(before^a) + count(a^b) + count(b^c) + count(c^d) + count(d^e) + count(e>>32^wall)
	upward := count(a^(a<<1|floor)) + count(b^(b<<1|floor)) + count(c^(c<<1|floor)) + count(d^(d<<1|floor)) + count(e^(e<<1|floor))
	holes := countHoles(a) + countHoles(b) + countHoles(c) + countHoles(d) + countHoles(e)
	inside := wall<<32 | wall
	wells := countWells(before&b, inside&^a) + countWells(a&c, inside&^b) + countWells(b&d, inside&^c) +
		countWells(c&e, inside&^d) + countWells(d&beyond, inside&^e)
	return -2 * (across + upward + 4*holes + wells)
}

func count(word uint64) int { return bits.OnesCount64(word) }

func countHoles(pair uint64) int {
	return bits.Len32(uint32(pair)) + bits.Len32(uint32(pair>>32)) - bits.OnesCount64(pair)
}

// countWells lets each empty cell between two blocks sink through the empty cells below it, and counts it once a row.
func countWells(flanked, empty uint64) (sum int) {
	for well := flanked & empty; well != 0; well = well >> 1 & empty {
		sum += bits.OnesCount64(well)
	}
	return sum
}
