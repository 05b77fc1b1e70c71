package kindtest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pzl/engine"
	"pzl/store/model"
)

// Stress checks a kind's cases for the seeds up to last, and the steps down from some of them.
// The steps are taken at random, as the faults of some solver might take them.
func Stress(t *testing.T, kind engine.Puzzle, last uint64) {
	t.Helper()
	const walks, widest, longestWalk = 10, 200, 2000
	stresser, random := kind.(engine.Stresser), rand.New(rand.NewPCG(1, 0))
	for _, seed := range []uint64{0, math.MaxUint64} {
		readsBack(t, kind, stresser.CaseFor(seed))
	}
	for seed := uint64(1); seed <= last; seed++ {
		input := stresser.CaseFor(seed)
		readsBack(t, kind, input)
		if seed%(last/walks) != 0 {
			continue
		}
		clear(stresser.CaseFor(seed))
		if again := stresser.CaseFor(seed); !bytes.Equal(again, input) {
			t.Fatalf("seed %d gave %.200q and then %.200q", seed, input, again)
		}
		visited := map[string]bool{}
		for input != nil {
			visited[string(input)] = true
			var steps [][]byte
			for next := range stresser.Smaller(input) {
				if visited[string(next)] || len(next) > len(input) || len(visited) > longestWalk {
					t.Fatalf("step %d from seed %d goes from %.200q to %.200q", len(visited), seed, input, next)
				}
				steps = append(steps, next)
				if len(steps) == widest {
					break
				}
			}
			input = nil
			for i, next := range steps { // only now, so that a slice that was used again shows
				if slices.ContainsFunc(steps[:i], func(other []byte) bool { return bytes.Equal(other, next) }) {
					t.Fatalf("%.200q is yielded twice", next)
				}
				readsBack(t, kind, next)
				if random.IntN(i+1) == 0 {
					input = next
				}
			}
		}
	}
	for next := range stresser.Smaller([]byte("no case")) {
		t.Fatalf("what is no case has the step %q", next)
	}
}

// readsBack checks that a file of this case alone is valid, in no need of an order, and spells it the same.
func readsBack(t *testing.T, kind engine.Puzzle, input []byte) {
	t.Helper()
	var c model.Case
	err := kind.Read(engine.Source{Input: bytes.NewReader(kind.AppendCase(nil, input, ""))}).Next(&c)
	if err != nil || !bytes.Equal(c.Input.Bytes, input) {
		t.Fatalf("%.200q is read as %.200q, %v", input, c.Input.Bytes, err)
	}
}

// Shrink takes the first step that still fails, until there is none.
func Shrink(kind engine.Puzzle, input []byte, fails func(input []byte) bool) []byte {
	for next := range kind.(engine.Stresser).Smaller(input) {
		if fails(next) {
			return Shrink(kind, next, fails)
		}
	}
	return input
}
