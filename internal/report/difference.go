package report

import (
	"cmp"
	"slices"

	"pzl/internal/model"
)

// Change is how a case differs between two runs.
type Change uint8

// The changes, from the one that matters least.
const (
	Unchanged     Change = iota
	Changed              // another score, another failure, or another output that was not accepted
	AnswerChanged        // the case's answer is not the same in the two, so their verdicts do not compare
	Fixed                // failed, then accepted
	Regressed            // accepted, then failed
)

func (c Change) String() string {
	return [...]string{"unchanged", "changed", "answer changed", "fixed", "regressed"}[c]
}

// Difference is one case in the baseline and in a later run.
type Difference struct {
	Before, After model.Outcome
	Change        Change
	Delta         float64 // the later Scale.Value less the earlier
	// File and Line place the case in the later run's revision. They are set only in a Versus's lists.
	File string
	Line int64
}

func classify(before, after *model.Outcome) Change {
	switch {
	case before.AnswerHash != after.AnswerHash:
		return AnswerChanged
	case before.Verdict == model.AC && after.Verdict.Failed():
		return Regressed
	case before.Verdict.Failed() && after.Verdict == model.AC:
		return Fixed
	case before.Verdict != after.Verdict || before.Score != after.Score || before.OutputHash != after.OutputHash:
		return Changed
	default:
		return Unchanged
	}
}

// keepTop adds d to a sorted list of at most limit.
func keepTop(list []Difference, d *Difference, limit int, order func(a, b Difference) int) []Difference {
	if len(list) == limit && (limit == 0 || order(*d, list[limit-1]) >= 0) {
		return list
	}
	at, _ := slices.BinarySearchFunc(list, *d, order)
	list = slices.Insert(list, at, *d)
	return list[:min(len(list), limit)]
}

func byCaseNumber(a, b Difference) int { return cmp.Compare(a.After.CaseNo, b.After.CaseNo) }

func byLargestDelta(a, b Difference) int {
	return cmp.Or(cmp.Compare(max(b.Delta, -b.Delta), max(a.Delta, -a.Delta)), byCaseNumber(a, b))
}
