package tetrisgame

import (
	"context"
	"math"
	"math/bits"

	"pzl/internal/tetromino"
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
}

func (p *greedy) play(ctx context.Context, dst []byte, g game) ([]byte, error) {
	var room [tetromino.MaxMoves]tetromino.Move
	p.height, p.field = g.height, tetromino.Field{}
	for i := range g.letters {
		if i%piecesBetweenChecks == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.sky = p.field.Skyline()
		best, highest := tetromino.Move{}, math.MinInt
		for _, m := range p.sky.Moves(room[:0], g.piece(i), g.height) {
			if rating := p.rate(p, m); rating > highest {
				best, highest = m, rating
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
	wall := uint32(1)<<p.height - 1
	left, blocks, penalty := wall, after[0], bits.OnesCount32(after[width-1]^wall)
	for col := range width {
		right := wall
		if col+1 < width {
			right = after[col+1]
		}
		// Changes from the column on the left, and from the cell below.
		penalty += bits.OnesCount64(uint64(blocks^left)<<32 | uint64(blocks^(blocks<<1|1)))
		penalty += 4 * (bits.Len32(blocks) - bits.OnesCount32(blocks))
		// Each well cell sinks through the empty cells below it, and counts once a row.
		for well := left & right &^ blocks; well != 0; well = well >> 1 &^ blocks {
			penalty += bits.OnesCount32(well)
		}
		left, blocks = blocks, right
	}
	return 2*(eroded-penalty) - doubleLanding(m)
}
