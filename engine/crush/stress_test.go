package crush

import (
	"testing"

	"pzl/engine/internal/kindtest"
)

func TestStressCasesAreValid(t *testing.T) { kindtest.Stress(t, Kind, 600) }

// played is a case, and what its swap leads to.
type played struct {
	draft
	course
}

func playCase(input []byte) *played {
	var p played
	p.swap, _ = p.load(input)
	p.course = new(plainSolver).follow(&p.board, p.swap)
	return &p
}

func TestSeedsReachTheCorners(t *testing.T) {
	small := func(p *played) bool { return p.rows*p.cols <= 25 }
	missing := map[string]func(*played) bool{
		"no run":               func(p *played) bool { return p.waves == 0 && p.at(p.swap.a) != p.at(p.swap.b) },
		"equal pieces swapped": func(p *played) bool { return p.at(p.swap.a) == p.at(p.swap.b) },
		"a swap upwards":       func(p *played) bool { return p.waves > 0 && p.swap.b.row < p.swap.a.row },
		"five colours":         func(p *played) bool { return small(p) && len(p.colours()) == pieces },
		"three crossings":      func(p *played) bool { return small(p) && p.crossings >= 3 },
		"a run of eight":       func(p *played) bool { return small(p) && p.longest == 8 },
		"six in a column":      func(p *played) bool { return p.cols == 3 && p.longest == 6 },
		"eight waves":          func(p *played) bool { return small(p) && p.waves == 8 },
		"an emptied board":     func(p *played) bool { return p.cleared == p.rows*p.cols },
		"the largest board":    func(p *played) bool { return p.size == size{maxSide, maxSide} },
		"over 65,535 points":   func(p *played) bool { return p.cleared*60/5 > 65535 },
	}
	for seed := uint64(1); seed <= 4000 && len(missing) > 0; seed++ {
		p := playCase(puzzle{}.CaseFor(seed))
		if seed <= smallSeeds && !small(p) {
			t.Errorf("seed %d is %v", seed, p.size)
		}
		for name, reached := range missing {
			if reached(p) {
				delete(missing, name)
			}
		}
	}
	for name := range missing {
		t.Errorf("no case has %s", name)
	}
}

func TestLargeBoardsShrinkTo25Cells(t *testing.T) {
	for name, fails := range map[string]func(*played) bool{
		"three waves": func(p *played) bool { return p.waves >= 3 },
		"a crossing":  func(p *played) bool { return p.crossings > 0 },
		"a later run": func(p *played) bool { return p.longestLater >= 4 },
	} {
		for seed, tried := uint64(smallSeeds), 0; tried < 3; seed++ {
			input := puzzle{}.CaseFor(seed)
			if p := playCase(input); p.rows*p.cols < 60 || !fails(p) {
				continue
			}
			tried++
			input = kindtest.Shrink(Kind, input, func(input []byte) bool { return fails(playCase(input)) })
			if p := playCase(input); p.rows*p.cols > 25 {
				t.Errorf("%s, from seed %d, ends at\n%s", name, seed, input)
			}
		}
	}
}

func TestShrinkingFindsTheSizeThatMatters(t *testing.T) {
	for seed := uint64(1); ; seed++ {
		input := puzzle{}.CaseFor(seed)
		tooWide := func(input []byte) bool { return playCase(input).cols > 64 }
		if !tooWide(input) {
			continue
		}
		if got := playCase(kindtest.Shrink(Kind, input, tooWide)).size; got != (size{3, 65}) {
			t.Errorf("ended at %v", got)
		}
		return
	}
}
