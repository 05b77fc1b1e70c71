package tetrisgame

import (
	"bytes"
	"testing"

	"pzl/engine/internal/kindtest"
)

func TestStressCasesAreValid(t *testing.T) { kindtest.Stress(t, Kind, 250) }

func TestSeedsReachTheLimits(t *testing.T) {
	heights, longest := map[int]bool{}, 0
	for seed := uint64(1); seed <= 2048; seed++ {
		g, err := parseGame(kind{}.CaseFor(seed))
		if err != nil || len(g.letters) == 0 || seed < 20 && len(g.letters) > 10 {
			t.Fatalf("seed %d has %d pieces, %v", seed, len(g.letters), err)
		}
		heights[g.height], longest = true, max(longest, len(g.letters))
	}
	if len(heights) != maxHeight-minHeight+1 || longest != maxPieces {
		t.Errorf("%d heights, and at most %d pieces", len(heights), longest)
	}
}

func TestShrinkingLeavesOnlyWhatMatters(t *testing.T) {
	runs := 0
	fails := func(input []byte) bool {
		runs++
		g, err := parseGame(input)
		return err == nil && g.height > 6 && bytes.Contains(g.letters, []byte("SZ")) && len(g.letters) > 2
	}
	input := "20 " + string(bytes.Repeat([]byte("JLTO"), 20000)) + "SZ" + string(bytes.Repeat([]byte("LJ"), 777))
	if got := kindtest.Shrink(Kind, []byte(input), fails); string(got) != "7 ISZ" && string(got) != "7 SZI" || runs > 1000 {
		t.Errorf("ended at %.50s after %d runs", got, runs)
	}
}
