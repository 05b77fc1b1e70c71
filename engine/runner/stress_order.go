package runner

import (
	"context"
	"fmt"
	"slices"

	"pzl/store/model"
)

// findOrder gives an engine the order in which it gets the most of a few cases right, where no set has settled that.
func (s *stress) findOrder(ctx context.Context) error {
	const samples = 8
	orders := s.rules.Traits().Orders
	if len(orders) < 2 || s.Order != "" || s.set.ID != 0 {
		return nil
	}
	cases := make([]specimen, samples)
	for i := range cases {
		some, err := s.casesFor(ctx, uint64(i+1))
		if err != nil {
			return err
		}
		cases[i] = some[0]
	}
	best, most := orders[0], 0
	for i := 0; i < len(orders) && most < samples; i++ {
		s.like.Order = orders[i]
		passed, err := s.countPassed(ctx, slices.Clone(cases))
		if err != nil {
			return err
		}
		if passed > most {
			best, most = orders[i], passed
		}
	}
	s.like.Order = best
	if best != orders[0] {
		s.Notify(fmt.Sprintf("%s seems to read its cases %s, and gets them so", s.engine.label, best))
	}
	return nil
}

func (s *stress) countPassed(ctx context.Context, cases []specimen) (passed int, err error) {
	if err := s.prepare(ctx, cases); err != nil {
		return 0, unlessInput(err) // the reference may be the one that reads another order
	}
	for i := range cases {
		_, found, err := s.try(ctx, s.judged, cases[i:i+1])
		if err != nil || found != nil && found.verdict == model.TLE {
			return passed, err
		}
		if found == nil {
			passed++
		}
	}
	return passed, nil
}
