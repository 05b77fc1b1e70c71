package tetrisgame

import (
	"slices"
	"testing"

	"pzl/engine"
)

func TestABagHoldsEachPieceOnce(t *testing.T) {
	orders := map[string]bool{}
	for _, input := range generate(t, engine.GenOptions{Count: 3, Seed: 1, Pieces: 75, Bag: true}) {
		letters := input[len("18 "):]
		if _, err := parseGame(input); err != nil || len(letters) != 75 {
			t.Fatalf("got %q, %v", input, err)
		}
		for bag := range slices.Chunk(letters, 7) {
			orders[string(bag)] = true
			if len(slices.Compact(slices.Sorted(slices.Values(bag)))) != len(bag) {
				t.Errorf("the bag %s repeats a piece", bag)
			}
		}
	}
	if len(orders) < 30 {
		t.Errorf("33 bags came in only %d orders", len(orders))
	}
}
