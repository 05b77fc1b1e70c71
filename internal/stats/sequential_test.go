package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// firstStop looks after every case. It is 0 if the version is never stopped.
func firstStop(gains []float64) int {
	var test Sequential
	for i, gain := range gains {
		test.Add(gain)
		if test.Losing(Alpha) {
			return i + 1
		}
	}
	return 0
}

func draw(count int, gain func() float64) []float64 {
	gains := make([]float64, count)
	for i := range gains {
		gains[i] = gain()
	}
	return gains
}

func TestEqualVersionsAreSeldomStopped(t *testing.T) {
	t.Parallel()
	const trials = 1000
	for name, gain := range map[string]func(*rand.Rand) float64{
		"normal":        func(r *rand.Rand) float64 { return r.NormFloat64() },
		"skewed scores": func(r *rand.Rand) float64 { return math.Exp(2*r.NormFloat64()) - math.Exp(2*r.NormFloat64()) },
		"skewed gains":  func(r *rand.Rand) float64 { return r.ExpFloat64() - 1 },
		"mostly ties":   func(r *rand.Rand) float64 { return [10]float64{-1, 1}[r.IntN(10)] },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, stops := rand.New(rand.NewPCG(1, 2)), 0
			for range trials {
				if firstStop(draw(1000, func() float64 { return gain(random) })) > 0 {
					stops++
				}
			}
			t.Logf("%d of %d stopped", stops, trials)
			if stops > trials/20 {
				t.Errorf("%d of %d equal versions were stopped, which is over 5%%", stops, trials)
			}
		})
	}
}

func TestAWorseVersionIsStoppedSoon(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for _, unit := range []float64{1e-200, 1, 1e200} {
		var stops []int
		for range 201 {
			var test Sequential
			for test.Count() < 1000 && !test.Losing(Alpha) { // as a run looks
				for goal := NextLook(test.Count(), 8); test.Count() < goal; {
					test.Add(unit * (random.NormFloat64() - 0.5))
				}
			}
			stops = append(stops, int(test.Count()))
		}
		slices.Sort(stops)
		t.Logf("median stop at case %d", stops[100])
		if stops[200] >= 1000 || stops[100] > 60 {
			t.Errorf("in units of %g the latest stop is %d and the median %d; want all stopped, and half by case 60", unit, stops[200], stops[100])
		}
	}
}

func TestABetterVersionIsNotStopped(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	if stop := firstStop(draw(1000, func() float64 { return random.NormFloat64() + 0.5 })); stop > 0 {
		t.Errorf("stopped at case %d", stop)
	}
	// Many small losses do not outweigh one large gain that has been seen.
	if firstStop(append([]float64{1000}, slices.Repeat([]float64{-1}, 500)...)) > 0 {
		t.Error("stopped a version whose mean is higher")
	}
}
