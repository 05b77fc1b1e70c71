package queen_test

import (
	"testing"

	"pzl/engine"
	"pzl/engine/internal/kindtest"
	"pzl/engine/queen"
)

func TestStressCasesAreValid(t *testing.T) { kindtest.Stress(t, queen.Kind, 500) }

func TestEachRoundOfSeedsHasEveryCase(t *testing.T) {
	for round := range uint64(3) {
		seen := map[string]bool{}
		for seed := range uint64(4096) {
			seen[string(queen.Kind.(engine.Stresser).CaseFor(4096*round+seed+1))] = true
		}
		if len(seen) != 4096 {
			t.Errorf("round %d has %d cases", round, len(seen))
		}
	}
}

func TestShrinkingKeepsADiagonal(t *testing.T) {
	rises := func(c []byte) bool { return c[0] < c[4] && c[0]+c[2] == c[4]+c[6] }
	if got := kindtest.Shrink(queen.Kind, []byte("3 8 7 4"), rises); string(got) != "1 2 2 1" {
		t.Errorf("ended at %s", got)
	}
}
