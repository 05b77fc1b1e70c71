package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pzl/internal/stats"
	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// race gives the entrants the same shuffled cases, a round at a time, and stops those that are shown to be worse.
// Each round ends before it is tested, so that a case's place in the test does not depend on how long it took.
func (s *session) race(ctx context.Context, entrants []*entrant) error {
	order, err := s.newShuffle(ctx, entrants[0])
	if err != nil {
		return err
	}
	// A sweep looks for its own best, which may well be worse than an earlier run with tuned values.
	hasBaseline := len(entrants) == 1 || s.against != nil
	for live, goal := slices.Clone(entrants), int64(max(stats.MinSequential, s.Jobs)); len(live) > 0; {
		round := order.take(goal)
		for _, e := range live {
			if e.run.Finished() { // by reuse
				continue
			}
			if err := s.judge(ctx, e, round); err != nil {
				return err
			}
		}
		if hasBaseline && !order.done() {
			hasBaseline, err = s.stopBehindBaseline(ctx, order, live)
		}
		if err == nil && len(live) > 1 && !order.done() {
			err = s.stopBehindLeader(ctx, order, live, stats.Alpha/float64(len(entrants)-1))
		}
		if err == nil {
			live, err = s.concludeEnded(ctx, live, order.done())
		}
		if err != nil {
			return err
		}
		goal = order.cases + max(order.cases/4, int64(max(4, s.Jobs)))
		if len(live) == 1 && !hasBaseline {
			goal = s.set.Cases
		}
	}
	return nil
}

func (s *session) concludeEnded(ctx context.Context, entrants []*entrant, all bool) (live []*entrant, _ error) {
	for _, e := range entrants {
		if !all && !e.failedFast && e.run.Stopped == "" {
			live = append(live, e)
		} else if err := s.conclude(ctx, e); err != nil {
			return nil, err
		}
	}
	return live, nil
}

// stopBehindBaseline reports whether the baseline is of any use.
func (s *session) stopBehindBaseline(ctx context.Context, order *shuffle, entrants []*entrant) (bool, error) {
	baseline := entrants[0].baseline
	if baseline == nil {
		s.Notify("No earlier version has a complete run to stop early against, so this one runs in full.")
		return false, nil
	}
	for _, e := range entrants {
		gains, err := s.gainsOver(ctx, order, *baseline, []*entrant{e})
		if err == nil && len(gains[0]) == 0 && (baseline.Status == model.Complete || order.cases > s.set.Cases/2) {
			s.Warn(fmt.Sprintf("no case so far can be compared with run %d (%s), so nothing is stopped against it", baseline.ID, baseline.Label()))
			return false, nil
		}
		if err == nil {
			err = s.stopIfLosing(ctx, e, gains[0], *baseline, stats.Alpha)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// stopBehindLeader shares the chance of error among all that might lead, since any of them could put out the best by luck.
func (s *session) stopBehindLeader(ctx context.Context, order *shuffle, entrants []*entrant, alpha float64) error {
	gains, err := s.gainsOver(ctx, order, entrants[0].run, entrants)
	if err != nil {
		return err
	}
	leader, most := entrants[0], 0.0
	for i, own := range gains {
		total := 0.0
		for _, gain := range own {
			total += gain
		}
		if total > most {
			leader, most = entrants[i], total
		}
	}
	if leader != entrants[0] {
		gains, err = s.gainsOver(ctx, order, leader.run, entrants)
	}
	for i := 0; i < len(entrants) && err == nil; i++ {
		err = s.stopIfLosing(ctx, entrants[i], gains[i], leader.run, alpha)
	}
	return err
}

// gainsOver lists each entrant's gains on the cases taken so far, in the order in which those were drawn.
func (s *session) gainsOver(ctx context.Context, order *shuffle, baseline model.Run, entrants []*entrant) ([][]float64, error) {
	type drawn struct {
		place int32
		gain  float64
	}
	runs, lists := []model.Run{baseline}, make([][]drawn, len(entrants))
	for _, e := range entrants {
		runs = append(runs, e.run)
	}
	_, err := report.Compare(ctx, s.archive, runs, report.CompareOptions{NoRelative: true, Visit: func(run int, d *report.Difference) error {
		if place := order.place[d.After.CaseNo]; d.Compares && int(place) < order.taken {
			lists[run-1] = append(lists[run-1], drawn{place, d.Gain})
		}
		return nil
	}})
	gains := make([][]float64, len(entrants))
	for i, list := range lists {
		slices.SortStableFunc(list, func(a, b drawn) int { return cmp.Compare(a.place, b.place) })
		for _, d := range list {
			gains[i] = append(gains[i], d.gain)
		}
	}
	return gains, err
}

func (s *session) stopIfLosing(ctx context.Context, e *entrant, gains []float64, to model.Run, alpha float64) error {
	if e.run.Finished() || e.run.Stopped != "" || !stats.Losing(gains, alpha) {
		return nil
	}
	e.run.Stopped = fmt.Sprintf("worse than %s on %s", to.Label(), human.Plural(len(gains), "case"))
	return s.archive.SetStopped(ctx, e.run, e.run.Stopped)
}
