package crush

import (
	"math/rand/v2"
	"testing"
)

func TestTransposingAgreesWithThePortableWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for cols := minSide; cols <= maxSide; cols++ {
		for range 20 {
			s, stride := size{minSide + random.IntN(maxSide-minSide+1), cols}, 2*cols+random.IntN(2)
			text := make([]byte, s.rows*stride+wordSize)
			for row := range s.rows {
				for col := range cols {
					copy(text[row*stride+2*col:], []byte{'0' + byte(random.IntN(8)), ' '})
				}
				text[(row+1)*stride-1] = '\n'
			}
			// The ends of a row, where the strips overlap, get more than their share of the slips.
			at := [...]int{0, 2*cols - 2, 2*cols - 1, random.IntN(2 * cols), random.IntN(2 * cols)}[random.IntN(5)]
			flip := byte(1) << random.IntN(8)
			text[random.IntN(s.rows)*stride+at] ^= flip
			valid := at == 2*cols-1 || at%2 == 0 && flip < 8

			got, want := planes{size: s}, planes{size: s}
			if got.transpose(text, stride) != valid || want.transposeByWords(text, stride) != valid || valid && got != want {
				t.Fatalf("%v, stride %d, byte %d of a row changed by %#x", s, stride, at, flip)
			}
		}
	}
}

func TestFindingTriplesAgreesWithThePortableWay(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		var got planes
		tallest := 1 + random.IntN(maxSide)
		for i := range got.columns {
			digits := func() mask { return mask{random.Uint64(), random.Uint64()}.and(only(tallest).below()) }
			got.columns[i] = column{digits(), digits(), digits()}
		}
		first := random.IntN(margin + maxSide)
		last, want := min(first+random.IntN(1+random.IntN(maxSide)), margin+maxSide+1), got
		if got.findTriples(first, last) != want.findTriplesByWords(first, last) || got != want {
			t.Fatalf("columns %d to %d, %d high", first, last, tallest)
		}
	}
}
