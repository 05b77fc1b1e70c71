package web

import (
	"context"
	"slices"
	"sort"

	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// Spread is how a later run's cases lie against the baseline's, in a size that does not grow with the set.
type Spread struct {
	// Cases is every case of a small set. Of a large one it is a sample, and then those that matter most.
	Cases   []report.Difference
	Sampled int // how many of Cases are the sample
	// Scores and Times, in nanoseconds, count the difference of every case in which they compare. An exact set's Scores
	// has only the cases to which both runs gave a value.
	Scores, Times Histogram

	sample  sample[report.Difference]
	notable [report.Regressed + 1][]report.Difference
}

// compareWithSpreads is Compare that, in the same pass, gathers a Spread for each run after the baseline.
func compareWithSpreads(ctx context.Context, archive *store.Store, runs []model.Run, top int) (*report.Comparison, []Spread, error) {
	spreads := make([]Spread, len(runs)-1)
	scored := runs[len(runs)-1].Revision.Settings.Objective.Scored()
	c, err := report.Compare(ctx, archive, runs, report.CompareOptions{Top: top, Visit: func(run int, d *report.Difference) error {
		spreads[run-1].add(d, scored)
		return nil
	}})
	if err != nil {
		return nil, nil, err
	}
	for i := range spreads {
		spreads[i].addNotable(c.Runs[i+1].Delta)
	}
	return c, spreads, nil
}

func (s *Spread) add(d *report.Difference, scored bool) {
	if d.Compares && (scored || d.Before.HasScore && d.After.HasScore) {
		s.Scores.add(d.Delta, d.After.CaseNo)
	}
	if !d.CutOff {
		s.Times.add(float64(d.After.Time-d.Before.Time), d.After.CaseNo)
	}
	if d.Change == report.Regressed || d.Change == report.Fixed {
		s.notable[d.Change] = keepFirst(s.notable[d.Change], d, maxNotable)
	}
	s.sample.offer(d.After.CaseID, d)
}

func (s *Spread) addNotable(v *report.Delta) {
	s.Cases, s.Sampled = s.sample.items, len(s.sample.items)
	added := make(map[int64]bool)
	for _, d := range slices.Concat(s.notable[report.Regressed], s.notable[report.Fixed], v.Drops, v.Gains, v.Examples[report.Changed]) {
		if !s.sample.has(d.After.CaseID) && !added[d.After.CaseID] {
			s.Cases, added[d.After.CaseID] = append(s.Cases, d), true
		}
	}
}

// keepFirst adds d to a list of the cases with the lowest numbers.
func keepFirst(list []report.Difference, d *report.Difference, limit int) []report.Difference {
	at := sort.Search(len(list), func(i int) bool { return list[i].After.CaseNo > d.After.CaseNo })
	if at == limit {
		return list
	}
	return slices.Insert(list[:min(len(list), limit-1)], at, *d)
}
