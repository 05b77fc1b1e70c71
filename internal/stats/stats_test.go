package stats

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// Student's sleep data, whose paired test is in every textbook.
func TestPairedMatchesPublishedFigures(t *testing.T) {
	var p Paired
	for _, d := range []float64{1.2, 2.4, 1.3, 1.3, 0, 1.0, 1.8, 0.8, 4.6, 1.4} {
		p.Add(d)
	}
	got := p.Test()
	for name, pair := range map[string][2]float64{
		"mean": {got.Mean, 1.58}, "low": {got.Low, 0.7001142}, "high": {got.High, 2.4598858}, "p": {got.P, 0.002832890},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-6 {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
}

func calledDifferent(cases int, shift float64, draw func(*rand.Rand) float64) float64 {
	const trials = 4000
	random := rand.New(rand.NewPCG(1, uint64(cases)))
	called := 0
	for range trials {
		var p Paired
		for range cases {
			difficulty := 1 + 9*random.Float64()
			p.Add(difficulty*(draw(random)+shift) - difficulty*draw(random))
		}
		if p.Test().Significant() {
			called++
		}
	}
	return float64(called) / trials
}

func TestEqualVersionsAreCalledDifferentOneTimeInTwenty(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand) float64{
		"normal":  (*rand.Rand).NormFloat64,
		"skewed":  (*rand.Rand).ExpFloat64,
		"stepped": func(r *rand.Rand) float64 { return 1200 * float64(r.IntN(4)) },
	} {
		for _, cases := range []int{12, 50, 200} {
			if rate := calledDifferent(cases, 0, draw); rate < 0.03 || rate > 0.065 {
				t.Errorf("%s scores, %d cases: called different %.1f%% of the time", name, cases, 100*rate)
			}
		}
	}
}

func TestARealGainIsFound(t *testing.T) {
	if rate := calledDifferent(100, 0.7, (*rand.Rand).NormFloat64); rate < 0.95 {
		t.Errorf("found only %.1f%% of the time", 100*rate)
	}
}

func TestFewDifferingCasesShowNothing(t *testing.T) {
	var p Paired
	for range 1000 {
		p.Add(0)
	}
	for range MinDiffering - 1 {
		p.Add(10)
	}
	if got := p.Test(); !got.TooFew || got.Significant() {
		t.Errorf("got %+v, want too few", got)
	}
}

func TestTiming(t *testing.T) {
	const ms = time.Millisecond
	for _, test := range []struct {
		name           string
		batches, cases int
		each           time.Duration
		factor         float64
		changed        bool
	}{
		{"jitter alone", 200, 1, 20 * ms, 1, false},
		{"a machine a tenth slower", 200, 1, 20 * ms, 1.1, false},
		{"half as fast again", 200, 1, 20 * ms, 1.5, true},
		{"one batch is one measurement", 1, 5000, ms / 50, 1.5, false},
		{"one batch many times slower", 1, 5000, ms / 50, 5, true},
		{"too short to tell", 3, 1, ms / 2, 3, false},
	} {
		random := rand.New(rand.NewPCG(2, 3))
		jittered := func(factor float64) time.Duration {
			return time.Duration(float64(test.each) * factor * (0.9 + 0.2*random.Float64()))
		}
		var timing Timing
		for range test.batches {
			before, after := jittered(1), jittered(test.factor)
			for range test.cases {
				timing.Add(before, after)
			}
		}
		if timing.Changed() != test.changed {
			t.Errorf("%s: changed = %v at ratio %.2f", test.name, timing.Changed(), timing.Ratio())
		}
	}
}

func TestPairedHoldsAtAnyScale(t *testing.T) {
	test := func(scale float64) Test {
		var p Paired
		for _, d := range []float64{0, 1, 3, -2, 8, 5, 4, 100} {
			p.Add(d * scale)
		}
		return p.Test()
	}
	plain := test(1)
	for _, scale := range []float64{1e200, 1e-200, 1e306} {
		if got := test(scale); math.Abs(got.P-plain.P) > 1e-9 || math.Abs(got.High/scale-plain.High) > 1e-9 {
			t.Errorf("times %g: %+v, want %+v scaled", scale, got, plain)
		}
	}
}
