package web

import (
	"context"
	"slices"
	"sort"

	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

const (
	maxSampled = 1200 // cases that stand for the rest in a scatter plot
	maxNotable = 200  // regressed cases, and fixed ones, that are plotted whether sampled or not
)

// Spread is how a later run's cases lie against the baseline's, in a size that does not grow with the set.
type Spread struct {
	// Cases is every case of a small set. Of a large one it is a sample, and then those that matter most.
	Cases   []report.Difference
	Sampled int // how many of Cases are the sample
	// Scores and Times, in nanoseconds, count every case's difference. An exact set's Scores
	// has only the cases to which both runs gave a value.
	Scores, Times Histogram

	skipBits uint // the sample has one case in 2^skipBits
	notable  [report.Regressed + 1][]report.Difference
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
	s.Times.add(float64(d.After.Time-d.Before.Time), d.After.CaseNo)
	if d.Change == report.Regressed || d.Change == report.Fixed {
		s.notable[d.Change] = keepFirst(s.notable[d.Change], d, maxNotable)
	}
	if s.samples(d) {
		s.Cases = append(s.Cases, *d)
	}
	if len(s.Cases) > maxSampled {
		s.skipBits++
		s.Cases = slices.DeleteFunc(s.Cases, func(d report.Difference) bool { return !s.samples(&d) })
	}
}

// samples goes by a hash of the case, as a fixed stride could fall in step with a pattern in the set.
func (s *Spread) samples(d *report.Difference) bool {
	const goldenRatio = 0x9e3779b97f4a7c15
	return uint64(d.After.CaseID)*goldenRatio>>(64-s.skipBits) == 0
}

func (s *Spread) addNotable(v *report.Delta) {
	s.Sampled = len(s.Cases)
	added := make(map[int64]bool)
	for _, d := range slices.Concat(s.notable[report.Regressed], s.notable[report.Fixed], v.Drops, v.Gains, v.Examples[report.Changed]) {
		if !s.samples(&d) && !added[d.After.CaseID] {
			s.Cases, added[d.After.CaseID] = append(s.Cases, d), true
		}
	}
}

// listChanges compares two runs, and returns the first cases with one change among those whose number is above after.
func listChanges(ctx context.Context, archive *store.Store, baseline, later model.Run, change report.Change, after int64, limit int) (*report.Comparison, []report.Difference, error) {
	var list []report.Difference
	c, err := report.Compare(ctx, archive, []model.Run{baseline, later}, report.CompareOptions{Visit: func(_ int, d *report.Difference) error {
		if d.Change == change && d.After.CaseNo > after {
			list = keepFirst(list, d, limit)
		}
		return nil
	}})
	if err != nil {
		return nil, nil, err
	}
	for i := range list {
		stored, err := archive.Case(ctx, later.Revision, list[i].After.CaseNo)
		if err != nil {
			return nil, nil, err
		}
		list[i].File, list[i].Line = stored.File.Name, stored.Line
	}
	return c, list, nil
}

// keepFirst adds d to a list of the cases with the lowest numbers.
func keepFirst(list []report.Difference, d *report.Difference, limit int) []report.Difference {
	at := sort.Search(len(list), func(i int) bool { return list[i].After.CaseNo > d.After.CaseNo })
	if at == limit {
		return list
	}
	return slices.Insert(list[:min(len(list), limit-1)], at, *d)
}
