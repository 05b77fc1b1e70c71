package runner

import (
	"context"
	"slices"
	"strings"

	"pzl/store/model"
	"pzl/store/report"
)

// maxSweepRuns is far more than anyone waits for, so a larger sweep is taken for a slip.
const maxSweepRuns = 1000

const seedVariable = "PZL_SEED"

// checkSweep needs no archive, so that a mistake leaves no trace.
func (o Options) checkSweep() error {
	switch {
	case o.Repeat < 0:
		return model.Inputf("option Repeat cannot be negative")
	case o.Against != "" && !o.StopEarly:
		return model.Inputf("option Against is for option StopEarly")
	}
	runs := float64(max(o.Repeat, 1))
	for i, param := range o.Params {
		if slices.ContainsFunc(o.Params[:i], func(earlier Param) bool { return strings.EqualFold(earlier.Name, param.Name) }) {
			return model.Inputf("the parameter %s is given twice; give all its values at once, as %[1]s=1,2", param.Name)
		}
		if param.Name == seedVariable && o.Repeat > 0 {
			return model.Inputf("option Repeat sets %s itself", seedVariable)
		}
		if err := param.check(); err != nil {
			return err
		}
		runs *= float64(len(param.Values))
	}
	if runs > maxSweepRuns {
		return model.Inputf("these values and repeats make %.0f runs, and the most is %d; try fewer, or vary one parameter at a time", runs, maxSweepRuns)
	}
	return nil
}

func (p Param) check() error {
	switch {
	case !model.IsName(p.Name):
		return model.Inputf("%q cannot name a parameter: use letters, digits and _, with no digit first", p.Name)
	case p.Name == "PATH" || strings.HasPrefix(p.Name, "PZL_") && p.Name != seedVariable:
		return model.Inputf("pzl needs the variable %s for itself; give the parameter another name", p.Name)
	case len(p.Values) == 0:
		return model.Inputf("the parameter %s has no value; write %[1]s=5, or a list such as %[1]s=1,2,5", p.Name)
	}
	seen := make(map[string]bool)
	for _, value := range p.Values {
		switch {
		case value == "":
			return model.Inputf("the parameter %s has an empty value; write %[1]s=5, or a list such as %[1]s=1,2,5", p.Name)
		case seen[value]:
			return model.Inputf("the parameter %s has the value %q twice; option Repeat runs the same values again", p.Name, value)
		case strings.ContainsRune(value, 0) || strings.ToValidUTF8(value, "") != value:
			return model.Inputf("the parameter %s has the value %q, which is not text", p.Name, value)
		}
		seen[value] = true
	}
	return nil
}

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
		name, err := c.name(ctx, s.archive)
		if err != nil {
			return nil, err
		}
		cases, err := report.SelectCases(ctx, s.archive, s.set, s.Cases, name)
		if err == nil {
			err = s.checkParamsOf(c, all[0])
		}
		if err != nil {
			return nil, err
		}
		ambient := s.ambient(c, all[0])
		for _, params := range all {
			sweeps[i] = append(sweeps[i], &entrant{
				candidate: c, cases: cases, params: params, ambient: ambient, seed: min(s.Repeat, 1), oneOfMany: len(all) > 1 || s.Repeat > 1,
			})
		}
	}
	return sweeps, s.findAgainst(ctx)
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
		for err == nil && e.seed < s.Repeat && e.run.Finished() {
			e.seed, e.run = e.seed+1, model.Run{}
			e.oneOfMany = len(sweep) > 1 || e.seed < s.Repeat
			err = s.runWhole(ctx, e)
		}
	}
	return err
}
