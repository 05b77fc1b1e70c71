package tetris

import (
	"testing"

	"pzl/engine/internal/kindtest"
)

func TestStressCasesAreValid(t *testing.T) { kindtest.Stress(t, Kind, 1000) }

func TestSeedsReachTheCorners(t *testing.T) {
	missing := map[string]func(p position, best []tie) bool{
		"an empty field":     func(p position, _ []tie) bool { return p.field.Height() == 0 },
		"a row that is full": func(p position, _ []tie) bool { return p.field.FullRows() != 0 },
		"four lines":         func(_ position, best []tie) bool { return best[0].lines == 4 },
		"a tie with lines":   func(_ position, best []tie) bool { return best[0].lines > 0 && len(best) > 1 },
		"a line with a hole": func(_ position, best []tie) bool { return best[0].lines > 0 && best[0].holes > 0 },
		"ten new holes":      func(_ position, best []tie) bool { return best[0].holes >= 10 },
		"a line at the top":  func(_ position, best []tie) bool { return best[0].lines > 0 && best[0].cells.top() == height },
		"a single place left": func(p position, _ []tie) bool {
			sky := p.field.Skyline()
			return len(sky.Moves(nil, p.piece, height)) == 1
		},
	}
	for seed := uint64(1); seed <= 2000; seed++ {
		p, err := parsePosition(kind{}.CaseFor(seed))
		if err != nil || seed < 16 && p.field.Height() > 2 {
			t.Fatalf("seed %d is %d high, %v", seed, p.field.Height(), err)
		}
		for name, reached := range missing {
			if reached(p, searchBitboards(nil, &p)) {
				delete(missing, name)
			}
		}
	}
	for name := range missing {
		t.Errorf("no case has %s", name)
	}
}

func TestShrinkingLeavesOnlyWhatMatters(t *testing.T) {
	clears := func(input []byte) bool {
		p, err := parsePosition(input)
		return err == nil && searchBitboards(nil, &p)[0].lines > 0
	}
	input := "J,+.......++,+....+++++,++.+++++++,++.+++++++,++.+++++++,++++++.+++"
	if got := kindtest.Shrink(Kind, []byte(input), clears); string(got) != "T,++++...+++" {
		t.Errorf("ended at %s", got)
	}
}
