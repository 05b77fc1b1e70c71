package web

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestHistogramCountsEachDifferenceInItsBin(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var h Histogram
		differences := rapid.SliceOf(rapid.Int32()).Draw(t, "differences")
		for i, difference := range differences {
			h.add(float64(difference), int64(i))
		}
		bins, counted := h.Bins(30), h.Zero
		for _, bin := range bins {
			var want int64
			holds := func(x float64) bool {
				return x > 0 && bin.Low <= x && x < bin.High || x < 0 && bin.Low < x && x <= bin.High
			}
			for _, difference := range differences {
				if holds(float64(difference)) {
					want++
				}
			}
			counted += bin.Count
			if bin.Count != want || want > 0 && !holds(float64(differences[bin.CaseNo])) {
				t.Fatalf("%+v should count %d", bin, want)
			}
		}
		if len(bins) > 30 || counted != int64(len(differences)) {
			t.Fatalf("%d bins count %d", len(bins), counted)
		}
	})
}

func TestHistogramTakesExtremes(t *testing.T) {
	var h Histogram
	for i, difference := range []float64{math.SmallestNonzeroFloat64, math.Inf(1), -math.MaxFloat64} {
		h.add(difference, int64(i))
	}
	bins := h.Bins(30)
	if first, last := bins[0], bins[len(bins)-1]; first.CaseNo != 2 || last.CaseNo != 1 || math.IsInf(last.High-first.Low, 0) {
		t.Errorf("got %+v", bins)
	}
}
