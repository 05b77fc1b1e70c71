package tetrisgame

import (
	"context"
	"math"
	"math/bits"

	"pzl/engine/internal/tetromino"
)

// piecesBetweenChecks is how often a player looks whether it has been cancelled.
const piecesBetweenChecks = 256

// A rule keeps a field, and plays each piece where it rates it highest, without looking ahead.
// Among equals it takes the fewest turns, then the leftmost column.
type rule interface {
	start(height int)
	// place returns a move with no shape if the piece has no room.
	place(piece tetromino.Piece) tetromino.Move
}

// greedy plays a game by a rule.
type greedy struct{ rule }

func (p greedy) play(ctx context.Context, dst []byte, g game) ([]byte, error) {
	p.start(g.height)
	for i := range g.letters {
		if i%piecesBetweenChecks == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		m := p.place(g.piece(i))
		if m.Shape == nil {
			break
		}
		dst = appendMove(dst, m.Shape.Turns, m.Col)
	}
	return dst, nil
}

// doubleLanding is twice the height of the piece's middle, which keeps it whole.
func doubleLanding(m tetromino.Move) int { return 2*m.Row + m.Shape.Height - 1 }

// byLines is version 1: most lines, then fewest new holes, then the lowest landing.
type byLines struct {
	height int
	field  tetromino.Field
}

func (r *byLines) start(height int) { *r = byLines{height: height} }

func (r *byLines) place(piece tetromino.Piece) (best tetromino.Move) {
	var room [tetromino.MaxMoves]tetromino.Move
	sky, highest := r.field.Skyline(), math.MinInt
	for _, m := range sky.Moves(room[:0], piece, r.height) {
		after := r.field
		if rating := bits.OnesCount32(after.Put(m))<<16 - sky.NewHoles(m)<<8 - doubleLanding(m); rating > highest {
			best, highest = m, rating
		}
	}
	if best.Shape != nil {
		r.field.Clear(r.field.Put(best))
	}
	return best
}
