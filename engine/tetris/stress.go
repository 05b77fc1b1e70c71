package tetris

import (
	"math/rand/v2"

	"pzl/engine/internal/tetromino"
)

// CaseFor starts with each piece on the empty field. The fields then grow to the full height.
func (kind) CaseFor(seed uint64) []byte {
	const seedsForARow = 8
	if n := seed - 1; n < uint64(len(tetromino.Letters)) {
		return (&position{piece: tetromino.Piece(n)}).appendCanonical(nil)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	tallest := int(min(1+seed/seedsForARow, height))
	for {
		rows := 1 + random.IntN(tallest)
		if random.IntN(4) == 0 {
			rows = tallest
		}
		p := position{piece: randomPiece(random)}
		p.field = landscapes[random.IntN(len(landscapes))](p.piece, rows, random)
		if random.IntN(16) == 0 {
			fillRow(&p.field, random.IntN(rows))
		} else {
			openFullRows(&p.field, random)
		}
		if p.hasRoom() {
			return p.appendCanonical(nil)
		}
	}
}

// landscapes make fields of at most so many rows, each for another corner of the rules.
var landscapes = [...]func(piece tetromino.Piece, rows int, random *rand.Rand) tetromino.Field{
	noise, towers, plateau, socket, socket, played,
}

func lowest(rows int) uint32 { return 1<<rows - 1 }

// noise has holes, overhangs and blocks in mid-air.
func noise(_ tetromino.Piece, rows int, random *rand.Rand) (field tetromino.Field) {
	tenths := 1 + random.IntN(9)
	for col := range field {
		for row := range rows {
			if random.IntN(10) < tenths {
				field[col] |= 1 << row
			}
		}
	}
	return field
}

// towers are so uneven that every placement may make many holes.
func towers(_ tetromino.Piece, rows int, random *rand.Rand) (field tetromino.Field) {
	for col := range field {
		field[col] = lowest([...]int{0, rows, random.IntN(rows + 1)}[random.IntN(3)])
	}
	return field
}

// plateau is nearly level, which makes ties, and at the full height leaves little room.
func plateau(_ tetromino.Piece, rows int, random *rand.Rand) (field tetromino.Field) {
	dip := 1 + random.IntN(4)
	for col := range field {
		field[col] = lowest(max(rows-random.IntN(dip), 0))
	}
	return field
}

// socket is solid but for a gap or two that the piece fits, so that it completes rows, though not always adjacent ones.
func socket(piece tetromino.Piece, rows int, random *rand.Rand) (field tetromino.Field) {
	for col := range field {
		field[col] = lowest(rows)
	}
	for range 1 + random.IntN(4)/3 {
		shape := piece.Turned(random.IntN(4))
		left, floor := random.IntN(width-shape.Width+1), max(rows-1-random.IntN(shape.Height+1), 0)
		for i, bottom := range shape.Bottoms[:shape.Width] {
			field[left+i] &= lowest(floor + bottom)
		}
	}
	for range random.IntN(3) {
		field[random.IntN(width)] ^= 1 << max(rows-1-random.IntN(4), 0)
	}
	return field
}

// played is the bottom of a game in progress.
func played(_ tetromino.Piece, rows int, random *rand.Rand) tetromino.Field {
	field := midGame(random)
	for col := range field {
		field[col] &= lowest(rows)
	}
	return field
}

func fillRow(field *tetromino.Field, row int) {
	for col := range field {
		field[col] |= 1 << row
	}
}

func openFullRows(field *tetromino.Field, random *rand.Rand) {
	for full := field.FullRows(); full != 0; full &= full - 1 {
		field[random.IntN(width)] &^= full & -full
	}
}
