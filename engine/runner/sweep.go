package runner

import (
	"context"
	"fmt"
	"slices"

	"pzl/store/model"
	"pzl/store/report"
)

// combinations has one that is empty if there are no parameters.
func combinations(params []Param) []model.Vars {
	all := []model.Vars{nil}
	for _, param := range params {
		var longer []model.Vars
		for _, earlier := range all {
			for _, value := range param.Values {
				longer = append(longer, earlier.With(model.Var{Name: param.Name, Value: value}))
			}
		}
		all = longer
	}
	return all
}

// plan gives each engine an entrant for each combination. It settles all that goes by earlier runs before any new one is made.
func (s *session) plan(ctx context.Context, candidates []candidate) ([][]*entrant, error) {
	sweeps, all := make([][]*entrant, len(candidates)), combinations(s.Params)
	for i := range candidates {
		c := &candidates[i]
		cases, err := s.selectCases(ctx, c, all)
		if err == nil {
			err = s.checkParamsOf(c, all[0])
		}
		if err != nil {
			return nil, err
		}
		ambient := s.ambient(c, all[0])
		for _, params := range all {
			e := &entrant{candidate: c, cases: cases, params: withoutSeed(params), ambient: ambient, oneOfMany: len(all) > 1 || s.Repeat > 1}
			given, _ := params.Get(seedVariable)
			e.seed = max(seedOf(given.Value), min(s.Repeat, 1))
			sweeps[i] = append(sweeps[i], e)
		}
	}
	return sweeps, s.findAgainst(ctx)
}

// withoutSeed leaves out the one parameter that makes a run a repeat, and no entrant of its own.
func withoutSeed(params model.Vars) model.Vars {
	return slices.DeleteFunc(slices.Clone(params), func(v model.Var) bool { return v.Name == seedVariable })
}

func (s *session) selectCases(ctx context.Context, c *candidate, combinations []model.Vars) (model.Selection, error) {
	name, err := c.name(ctx, s.archive)
	if err != nil {
		return nil, err
	}
	options := report.SelectOptions{List: s.Cases, Engine: name}
	if len(combinations) == 1 {
		options.Params = withoutSeed(combinations[0])
	}
	cases, from, err := report.SelectCases(ctx, s.archive, s.set, options)
	switch {
	case from == nil:
	case from.Repeats != nil && s.Repeat == 0:
		s.Notify(fmt.Sprintf("The cases are chosen by %d repeats of %s; a failure may need its seed, which option Repeat gives.", len(from.Repeats), from.Label()))
	default:
		s.Notify(fmt.Sprintf("The cases are chosen by run %d (%s).", from.ID, from.Label()))
	}
	return cases, err
}

// runSweep makes all the runs of one engine. Only a first repeat can be stopped early, and then no other follows it.
func (s *session) runSweep(ctx context.Context, sweep []*entrant) (err error) {
	if s.StopEarly {
		err = s.race(ctx, sweep)
	}
	for i := 0; i < len(sweep) && err == nil; i++ {
		e := sweep[i]
		if !s.StopEarly {
			err = s.runWhole(ctx, e)
		}
		for err == nil && s.repeatIsDue(e) {
			e.seed, e.run = e.seed+1, model.Run{}
			e.oneOfMany = len(sweep) > 1 || e.seed < s.Repeat
			err = s.runWhole(ctx, e)
		}
	}
	return err
}

func (s *session) repeatIsDue(e *entrant) bool { return e.seed < s.Repeat && e.run.Finished() }

// moreToCome reports whether any run but an entrant's present one is still to be made or finished.
func (s *session) moreToCome(e *entrant) bool {
	return e.seed < s.Repeat || slices.ContainsFunc(slices.Concat(s.sweepsLeft...), func(other *entrant) bool {
		return other != e && (!other.concluded || s.repeatIsDue(other))
	})
}
