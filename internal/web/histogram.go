package web

import "math"

const (
	fineBins       = 1000 // on each side of zero
	finestExponent = -15
	// MaxPlotted bounds what is plotted, so that the distance between two values is always finite.
	MaxPlotted = 1e300
)

// Histogram counts differences as they come, without knowing their range. Its bins
// are a power of ten wide, and grow tenfold when a difference would not fit.
type Histogram struct {
	Zero, NonZero int64

	sides      [2][fineBins]Bin // below zero and above it, each from zero outwards
	fractional bool             // some difference is not a whole number
	widenings  int
	over, unit float64 // a size times over, divided by unit, is its bin; one is 1, so whole numbers bin exactly
}

// Bin is the differences from Low to High. It includes the end that is nearer to zero, but never zero itself.
type Bin struct {
	Low, High float64
	Count     int64
	CaseNo    int64 // the case with the largest difference
	largest   float64
}

func (b *Bin) absorb(other Bin) {
	b.Count += other.Count
	if other.largest > b.largest {
		b.largest, b.CaseNo = other.largest, other.CaseNo
	}
}

func (h *Histogram) add(difference float64, caseNo int64) {
	if difference == 0 || math.IsNaN(difference) {
		h.Zero++
		return
	}
	h.NonZero++
	h.fractional = h.fractional || difference != math.Trunc(difference)
	size, side := min(math.Abs(difference), MaxPlotted), 0
	if difference > 0 {
		side = 1
	}
	for h.widenings == 0 || size*h.over/h.unit >= fineBins {
		h.widen()
	}
	h.sides[side][int(size*h.over/h.unit)].absorb(Bin{Count: 1, CaseNo: caseNo, largest: size})
}

func (h *Histogram) widen() {
	exponent := finestExponent + h.widenings
	h.widenings++
	h.over, h.unit = math.Pow10(max(0, -exponent)), math.Pow10(max(0, exponent))
	for side := range h.sides {
		var wider [fineBins]Bin
		for i, bin := range &h.sides[side] {
			wider[i/10].absorb(bin)
		}
		h.sides[side] = wider
	}
}

// Bins returns at most limit bins, and at least 2, of one round width, which is whole if the differences are.
// They run from the lowest difference to the highest, and always reach zero. There are none if every difference is zero.
func (h *Histogram) Bins(limit int) []Bin {
	var used [2]int
	for side := range h.sides {
		for i, bin := range &h.sides[side] {
			if bin.Count > 0 {
				used[side] = i + 1
			}
		}
	}
	var merged, below, above int
	for _, merged = range []int{1, 2, 5, 10, 20, 50, 100, 200, 500, fineBins} {
		below, above = (used[0]+merged-1)/merged, (used[1]+merged-1)/merged
		if below+above <= limit && (h.fractional || float64(merged)*h.unit >= h.over) {
			break
		}
	}
	bins := make([]Bin, below+above)
	edge := func(i int) float64 { return float64((i-below)*merged) * h.unit / h.over }
	for i := range bins {
		bins[i].Low, bins[i].High = edge(i), edge(i+1)
	}
	for i, bin := range h.sides[0][:used[0]] {
		bins[below-1-i/merged].absorb(bin)
	}
	for i, bin := range h.sides[1][:used[1]] {
		bins[below+i/merged].absorb(bin)
	}
	return bins
}
