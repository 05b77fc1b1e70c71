package report

import (
	"cmp"
	"slices"
	"sort"

	"pzl/store/model"
)

// Change is how a case differs between two runs.
type Change uint8

// The changes, from the one that matters least.
const (
	Unchanged     Change = iota
	Changed              // another score, another failure, or another output that was not accepted
	AnswerChanged        // the case's answer is not the same in the two, so their verdicts do not compare
	TermsChanged         // nor do they under another checker, other flags, or limits that may have decided
	Fixed                // failed, then accepted
	Regressed            // accepted, then failed; or unjudged, then crashed
)

func (c Change) String() string {
	return [...]string{"unchanged", "changed", "answer changed", "terms changed", "fixed", "regressed"}[c]
}

// Difference is one case in the baseline and in a later run.
type Difference struct {
	Before, After model.Outcome
	Change        Change
	Unlike        model.Mismatch
	// Compares is false where the two results cannot show which version did better.
	Compares bool
	// CutOff says that the case timed out in one of two runs with different time limits, so its times show the limits and not the versions.
	CutOff bool
	Delta  float64 // the later Scale.Value less the earlier, or 0 if they do not compare
	// Gain is the change as the ranking counts it, with more being better. In an exact set it is 1, 0 or -1.
	Gain    float64
	changes [len(rankings)]float64 // in each ranking's unit
	// File and Line place the case in the later run's revision. They are set only in a Delta's lists.
	File string
	Line int64
}

// keepTop adds d to a sorted list of at most limit.
func keepTop(list []Difference, d *Difference, limit int, order func(a, b *Difference) int) []Difference {
	if len(list) == limit && (limit == 0 || order(d, &list[limit-1]) >= 0) {
		return list
	}
	at := sort.Search(len(list), func(i int) bool { return order(&list[i], d) >= 0 })
	return slices.Insert(list[:min(len(list), limit-1)], at, *d)
}

func byCaseNumber(a, b *Difference) int { return cmp.Compare(a.After.CaseNo, b.After.CaseNo) }

// byLargestChange puts first the cases that broke or were fixed, whatever a failure counts as.
func byLargestChange(a, b *Difference) int {
	return cmp.Or(cmp.Compare(b.Change, a.Change), cmp.Compare(max(b.Gain, -b.Gain), max(a.Gain, -a.Gain)), byCaseNumber(a, b))
}
