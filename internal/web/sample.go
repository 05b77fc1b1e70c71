package web

import (
	"fmt"

	"pzl/internal/text/human"
)

const (
	maxSampled = 1200 // cases that stand for the rest in a scatter plot
	maxNotable = 200  // cases of one sort, such as regressed, that are plotted whether sampled or not
)

// sample keeps every case of a few, and of many a fair share that is the same each time.
type sample[T any] struct {
	items    []T
	ids      []int64
	skipBits uint // it has one case in 2^skipBits
}

// has goes by a hash of the case, as a fixed stride could fall in step with a pattern in the set.
func (s *sample[T]) has(caseID int64) bool {
	const goldenRatio = 0x9e3779b97f4a7c15
	return uint64(caseID)*goldenRatio>>(64-s.skipBits) == 0
}

func (s *sample[T]) offer(caseID int64, item *T) {
	if s.has(caseID) {
		s.items, s.ids = append(s.items, *item), append(s.ids, caseID)
	}
	if len(s.items) > maxSampled {
		thinner := sample[T]{skipBits: s.skipBits + 1}
		for i, id := range s.ids {
			thinner.offer(id, &s.items[i])
		}
		*s = thinner
	}
}

// sampleSize is how much of its cases a scatter plot has.
type sampleSize struct {
	sampled, all int64
	extra        int
	why          string // the extra ones were added
}

func (s sampleSize) partial() bool { return s.sampled < s.all }

func (s sampleSize) notes(pointsShared bool) (notes []string) {
	if s.partial() {
		note := fmt.Sprintf("A sample of %s of the %s cases", human.Count(s.sampled), human.Count(s.all))
		if s.extra > 0 {
			note += ", and " + human.Count(s.extra) + " more from among those that " + s.why
		}
		notes = append(notes, note+".")
	}
	switch {
	case pointsShared && s.partial():
		notes = append(notes, "Cases on the same spot share a point, which counts only those in the sample.")
	case pointsShared:
		notes = append(notes, "Cases on the same spot share a point.")
	}
	return notes
}
