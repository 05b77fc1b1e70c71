package tetrisgame

import (
	"context"
	"math"
	"math/bits"

	"pzl/engine/internal/tetromino"
)

// piecesBetweenChecks is how often a player looks whether it has been cancelled.
const piecesBetweenChecks = 256

// greedy plays each piece where its rule rates it highest, without looking ahead.
// Among equals it takes the fewest turns, then the leftmost column.
type greedy struct {
	rate   func(g *greedy, m tetromino.Move) int
	height int
	field  tetromino.Field
	sky    tetromino.Skyline
	toBeat int // the highest rating so far; a rule may stop short on a move that cannot pass it
}

func (p *greedy) play(ctx context.Context, dst []byte, g game) ([]byte, error) {
	var room [tetromino.MaxMoves]tetromino.Move
	p.height, p.field = g.height, tetromino.Field{}
	for i := range g.letters {
		if i%piecesBetweenChecks == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.sky = p.field.Skyline()
		var best tetromino.Move
		p.toBeat = math.MinInt
		for _, m := range p.sky.Moves(room[:0], g.piece(i), g.height) {
			if rating := p.rate(p, m); rating > p.toBeat {
				best, p.toBeat = m, rating
			}
		}
		if best.Shape == nil {
			break
		}
		p.field.Clear(p.field.Put(best))
		dst = appendMove(dst, best.Shape.Turns, best.Col)
	}
	return dst, nil
}

// doubleLanding is twice the height of the piece's middle, which keeps it whole.
func doubleLanding(m tetromino.Move) int { return 2*m.Row + m.Shape.Height - 1 }

// rateByLines is version 1: most lines, then fewest new holes, then the lowest landing.
func rateByLines(p *greedy, m tetromino.Move) int {
	after := p.field
	return bits.OnesCount32(after.Put(m))<<16 - p.sky.NewHoles(m)<<8 - doubleLanding(m)
}

// rateByDellacherie is version 2: twice the sum of Dellacherie's six features.
func rateByDellacherie(p *greedy, m tetromino.Move) int {
	after, eroded := p.field, 0
	if completed := after.Put(m); completed != 0 {
		for _, cells := range m.Shape.Cols {
			eroded += bits.OnesCount32(cells << m.Row & completed)
		}
		eroded *= bits.OnesCount32(completed)
		after.Clear(completed)
	}
	// A word holds two columns that lie five apart, so neighbouring words hold neighbouring columns.
	const floor = 1<<32 | 1
	wall := uint64(1)<<(p.height&31) - 1
	pair := func(col int) uint64 { return uint64(after[col+5])<<32 | uint64(after[col]) }
	a, b, c, d, e := pair(0), pair(1), pair(2), pair(3), pair(4)
	before, beyond := e<<32|wall, a>>32|wall<<32

	across := count(before^a) + count(a^b) + count(b^c) + count(c^d) + count(d^e) + count(e>>32^wall)
	upward := count(a^(a<<1|floor)) + count(b^(b<<1|floor)) + count(c^(c<<1|floor)) + count(d^(d<<1|floor)) + count(e^(e<<1|floor))
	holes := countHoles(a) + countHoles(b) + countHoles(c) + countHoles(d) + countHoles(e)
	rating := 2*(eroded-across-upward-4*holes) - doubleLanding(m)
	if rating <= p.toBeat {
		return rating
	}
	inside := wall<<32 | wall
	wells := countWells(before&b, inside&^a) + countWells(a&c, inside&^b) + countWells(b&d, inside&^c) +
		countWells(c&e, inside&^d) + countWells(d&beyond, inside&^e)
	return rating - 2*wells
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
