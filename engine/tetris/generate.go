package tetris

import (
	"bufio"
	"cmp"
	"io"
	"math/rand/v2"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/store/model"
)

func (kind) Generate(w io.Writer, options engine.GenOptions) error {
	if options != (engine.GenOptions{Count: options.Count, Seed: options.Seed}) {
		return model.Inputf("a tetris field is always 10 by 18: it takes no option Rows, option Order, option Height, option Pieces or option Bag")
	}
	if options.Count < 0 {
		return model.Inputf("found a count of %d, expected 1 or more", options.Count)
	}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	out := bufio.NewWriter(w)
	var text []byte
	for range cmp.Or(options.Count, 1) {
		p := position{randomPiece(random), midGame(random)}
		text = p.appendRows(text[:0], height)
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return out.Flush()
}

func randomPiece(random *rand.Rand) tetromino.Piece {
	return tetromino.Piece(random.IntN(len(tetromino.Letters)))
}

// midGame plays a few dozen pieces like a fair player who misjudges now and then.
// Every other player keeps a side column open, waiting to clear several rows at once.
func midGame(random *rand.Rand) (field tetromino.Field) {
	const (
		ceiling                              = height - 2 // leaves room for any piece
		fewestPieces, mostPieces             = 10, 36
		holeCost, rowCost, wellCost, maxSlip = 8, 2, 30, 8
	)
	well := [...]int{0, width - 1, -1, -1}[random.IntN(4)]
	var room [tetromino.MaxMoves]tetromino.Move
	for range fewestPieces + random.IntN(mostPieces-fewestPieces+1) {
		sky := field.Skyline()
		var best tetromino.Move
		lowest, slips := 0, random.Uint64()
		for _, m := range sky.Moves(room[:0], randomPiece(random), ceiling) {
			cost := holeCost*sky.NewHoles(m) + rowCost*(m.Row+m.Top()) + int(slips%maxSlip)
			slips = slips>>3 | slips<<61
			if m.Col <= well && well < m.Col+m.Shape.Width {
				cost += wellCost
			}
			if best.Shape == nil || cost < lowest {
				best, lowest = m, cost
			}
		}
		if best.Shape == nil {
			break
		}
		field.Clear(field.Put(best))
	}
	return field
}
