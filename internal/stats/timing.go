package stats

import "time"

// Timing compares two versions' times over the same cases.
//
// The cases of a batch share one measurement, so they count as one pair. And a
// busy machine slows a whole run at once, which no pairing can see; so a change
// must also be large.
type Timing struct {
	Before, After time.Duration
	pairs         Paired
	open          time.Duration // the difference within the pair being gathered
	lastBefore    time.Duration
	lastAfter     time.Duration
}

const (
	minTimeChange = 10 * time.Millisecond
	// A tested change must reach the first ratio, and one with too few pairs to test the second.
	minTestedRatio   = 1.25
	minUntestedRatio = 2
)

// Add notes one case's times. A pair ends where both runs move on to another measurement.
func (t *Timing) Add(before, after time.Duration) {
	if before != t.lastBefore && after != t.lastAfter && t.Before+t.After > 0 {
		t.pairs.Add(float64(t.open))
		t.open = 0
	}
	t.lastBefore, t.lastAfter = before, after
	t.Before += before
	t.After += after
	t.open += after - before
}

// Ratio is the later time over the earlier, or 0 if the earlier was too short to measure.
func (t *Timing) Ratio() float64 {
	if t.Before == 0 {
		return 0
	}
	return float64(t.After) / float64(t.Before)
}

// TooShort reports whether both times are so short that no difference between them could count.
func (t *Timing) TooShort() bool { return max(t.Before, t.After) < minTimeChange }

// Changed reports whether the difference is more than noise.
func (t *Timing) Changed() bool {
	longer, shorter := float64(max(t.Before, t.After)), float64(min(t.Before, t.After))
	if longer-shorter < float64(minTimeChange) {
		return false
	}
	pairs := t.pairs
	pairs.Add(float64(t.open))
	if longer >= minUntestedRatio*shorter && pairs.Differing < MinDiffering {
		return true
	}
	return longer >= minTestedRatio*shorter && pairs.Test().Significant()
}
