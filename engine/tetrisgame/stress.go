package tetrisgame

import (
	"math/rand/v2"
	"strconv"

	"pzl/engine/internal/tetromino"
)

func (g game) canonical() []byte {
	return append(append(strconv.AppendInt(nil, int64(g.height), 10), ' '), g.letters...)
}

// CaseFor favours the lowest field, where games end soon, and the highest.
func (kind) CaseFor(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	height := [...]int{minHeight, maxHeight, 0, 0, 0}[random.IntN(5)]
	if height == 0 {
		height = minHeight + random.IntN(maxHeight-minHeight+1)
	}
	deal := [...]func([]byte, *rand.Rand, int) []byte{dealUniformly, dealFromBags, dealFromFew, dealInStreaks}[random.IntN(4)]
	return game{height, deal(nil, random, piecesFor(seed, random))}.canonical()
}

// piecesFor makes long games rare, since a good player takes seconds over one.
func piecesFor(seed uint64, random *rand.Rand) int {
	switch {
	case seed < 200:
		return 1 + random.IntN(1+int(seed/2))
	case seed%2048 == 0:
		return maxPieces
	case seed%256 == 0:
		return 1 + random.IntN(maxPieces>>(3+random.IntN(5)))
	case seed%16 == 0:
		return 1 + random.IntN(2000)
	}
	return 1 + random.IntN(150)
}

// dealFromFew uses up to three letters: only I, say, for four rows at once, or S and Z to fill the field.
func dealFromFew(dst []byte, random *rand.Rand, pieces int) []byte {
	few := dealUniformly(nil, random, 1+random.IntN(3))
	for range pieces {
		dst = append(dst, few[random.IntN(len(few))])
	}
	return dst
}

func dealInStreaks(dst []byte, random *rand.Rand, pieces int) []byte {
	const meanStreak = 6
	letter := 0
	for i := range pieces {
		if i == 0 || random.IntN(meanStreak) == 0 {
			letter = random.IntN(len(tetromino.Letters))
		}
		dst = append(dst, tetromino.Letters[letter])
	}
	return dst
}
