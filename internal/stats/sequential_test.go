package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// firstStop looks after every one of the first 100 cases, and then after every tenth. It is 0 if the version is never stopped.
func firstStop(gains []float64) int {
	for n := 1; n <= len(gains); n++ {
		if (n <= 100 || n%10 == 0) && Losing(gains[:n], Alpha) {
			return n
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
	const trials = 400
	for name, gain := range map[string]func(*rand.Rand) float64{
		"normal":        func(r *rand.Rand) float64 { return r.NormFloat64() },
		"skewed scores": func(r *rand.Rand) float64 { return math.Exp(2*r.NormFloat64()) - math.Exp(2*r.NormFloat64()) },
		"skewed gains":  func(r *rand.Rand) float64 { return r.ExpFloat64() - 1 },
		"mostly ties":   func(r *rand.Rand) float64 { return float64(r.IntN(10)/9 - r.IntN(10)/9) },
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
			stops = append(stops, firstStop(draw(1000, func() float64 { return unit * (random.NormFloat64() - 0.5) })))
		}
		slices.Sort(stops)
		t.Logf("median stop at case %d", stops[100])
		if stops[0] == 0 || stops[100] > 60 {
			t.Errorf("in units of %g the earliest stop is %d and the median %d; want all stopped, and half by case 60", unit, stops[0], stops[100])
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
	if Losing(append([]float64{1000}, slices.Repeat([]float64{-1}, 500)...), Alpha) {
		t.Error("stopped a version whose mean is higher")
	}
}
