package tetrisgame

import (
	"math/rand/v2"

	"pzl/engine/internal/tetromino"
)

func dealUniformly(dst []byte, random *rand.Rand, pieces int) []byte {
	for range pieces {
		dst = append(dst, tetromino.Letters[random.IntN(len(tetromino.Letters))])
	}
	return dst
}

// dealFromBags appends all seven letters in a random order, again and again. The last bag may be cut short.
func dealFromBags(dst []byte, random *rand.Rand, pieces int) []byte {
	bag := []byte(tetromino.Letters)
	for ; pieces > 0; pieces -= len(bag) {
		random.Shuffle(len(bag), func(i, j int) { bag[i], bag[j] = bag[j], bag[i] })
		dst = append(dst, bag[:min(pieces, len(bag))]...)
	}
	return dst
}
