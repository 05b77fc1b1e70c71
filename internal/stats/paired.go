// Package stats says whether two versions differ by more than chance.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Alpha is how often two equal versions are called different.
	Alpha = 0.05
	// MinDiffering is the fewest differing pairs that can show anything: if five
	// all fall the same way, that still happens by chance one time in sixteen.
	MinDiffering = 6
)

// Paired gathers the differences between two versions, case by case, in constant memory.
type Paired struct {
	Count     int64
	Differing int64 // pairs that are not ties
	Mean      float64
	squares   float64 // of the distances from the mean, by Welford's method, in units of unit
	unit      float64 // a power of two near the largest difference, so that squares neither overflow nor vanish
}

// Add notes one case's difference.
func (p *Paired) Add(difference float64) {
	p.Count++
	if difference != 0 {
		p.Differing++
	}
	if size := math.Abs(difference); size/2 >= p.unit && size > 0 {
		unit := math.Ldexp(1, math.Ilogb(size))
		p.squares, p.unit = p.squares*(p.unit/unit)*(p.unit/unit), unit
	}
	if p.unit == 0 {
		return
	}
	own, mean := difference/p.unit, p.Mean/p.unit
	step := own - mean
	mean += step / float64(p.Count)
	p.Mean, p.squares = mean*p.unit, p.squares+step*(own-mean)
}

// Test is the outcome of Student's paired t-test, two-sided.
type Test struct {
	Mean      float64
	TooFew    bool    // fewer than MinDiffering pairs differ, and the fields below are unset
	Low, High float64 // the 95% interval for the mean difference
	P         float64
}

// Significant reports whether the interval leaves zero out.
func (t Test) Significant() bool { return !t.TooFew && t.P < Alpha }

// Test tests whether the mean difference is zero.
func (p *Paired) Test() Test {
	if math.Abs(p.Mean) < 1e-14*p.unit { // differences that cancel leave a rounding error
		p = &Paired{Count: p.Count, Differing: p.Differing, squares: p.squares, unit: p.unit}
	}
	if p.Differing < MinDiffering {
		return Test{Mean: p.Mean, TooFew: true}
	}
	n := float64(p.Count)
	standardError := math.Sqrt(p.squares/(n-1)/n) * p.unit
	if standardError == 0 { // every case moved by the same amount
		return Test{Mean: p.Mean, Low: p.Mean, High: p.Mean}
	}
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}
	margin := t.Quantile(1-Alpha/2) * standardError
	return Test{Mean: p.Mean, Low: p.Mean - margin, High: p.Mean + margin, P: 2 * t.Survival(math.Abs(p.Mean)/standardError)}
}
