package report

import (
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

const (
	maxSampled = 1200 // cases that stand for the rest in a scatter plot
	maxNotable = 200  // regressed cases, and fixed ones, that are plotted whether sampled or not
)

// Spread is how a later run's cases lie against the baseline's, in a size that does not grow with the set.
type Spread struct {
	// Cases is every case of a small set. Of a large one it is a sample, and then those that matter most.
	Cases   []Difference
	Sampled int // how many of Cases are the sample
	// Scores and Times, in nanoseconds, count every case's difference. An exact set's Scores
	// has only the cases to which both runs gave a value.
	Scores, Times Histogram

	skipBits uint // the sample has one case in 2^skipBits
	notable  [Regressed + 1][]Difference
}

// CompareWithSpreads is Compare that, in the same pass, gathers a Spread for each run after the baseline.
func CompareWithSpreads(ctx context.Context, archive *store.Store, runs []model.Run, top int) (*Comparison, []Spread, error) {
	spreads := make([]Spread, len(runs)-1)
	scored := runs[len(runs)-1].Revision.Settings.Objective.Scored()
	c, err := Compare(ctx, archive, runs, CompareOptions{Top: top, Visit: func(run int, d *Difference) error {
		spreads[run-1].add(d, scored)
		return nil
	}})
	if err != nil {
		return nil, nil, err
	}
	for i := range spreads {
		spreads[i].addNotable(c.Runs[i+1].Versus)
	}
	return c, spreads, nil
}

func (s *Spread) add(d *Difference, scored bool) {
	if d.Compares && (scored || d.Before.HasScore && d.After.HasScore) {
		s.Scores.add(d.Delta, d.After.CaseNo)
	}
	s.Times.add(float64(d.After.Time-d.Before.Time), d.After.CaseNo)
	if d.Change == Regressed || d.Change == Fixed {
		s.notable[d.Change] = keepTop(s.notable[d.Change], d, maxNotable, byCaseNumber)
	}
	if s.samples(d) {
		s.Cases = append(s.Cases, *d)
	}
	if len(s.Cases) > maxSampled {
		s.skipBits++
		s.Cases = slices.DeleteFunc(s.Cases, func(d Difference) bool { return !s.samples(&d) })
	}
}

// samples goes by a hash of the case, as a fixed stride could fall in step with a pattern in the set.
func (s *Spread) samples(d *Difference) bool {
	const goldenRatio = 0x9e3779b97f4a7c15
	return uint64(d.After.CaseID)*goldenRatio>>(64-s.skipBits) == 0
}

func (s *Spread) addNotable(v *Versus) {
	s.Sampled = len(s.Cases)
	added := make(map[int64]bool)
	for _, d := range slices.Concat(s.notable[Regressed], s.notable[Fixed], v.Drops, v.Gains, v.Examples[Changed]) {
		if !s.samples(&d) && !added[d.After.CaseID] {
			s.Cases, added[d.After.CaseID] = append(s.Cases, d), true
		}
	}
}

// ListChanges compares two runs, and returns the first cases with one change among those whose number is above after.
func ListChanges(ctx context.Context, archive *store.Store, baseline, later model.Run, change Change, after int64, limit int) (*Comparison, []Difference, error) {
	var list []Difference
	c, err := Compare(ctx, archive, []model.Run{baseline, later}, CompareOptions{Visit: func(_ int, d *Difference) error {
		if d.Change == change && d.After.CaseNo > after {
			list = keepTop(list, d, limit, byCaseNumber)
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

// AcceptedShare is the share of the run's cases that were accepted.
func (s Standing) AcceptedShare() float64 {
	return float64(s.Run.Tally[model.AC]) / float64(max(s.Run.Tally.Total(), 1))
}
