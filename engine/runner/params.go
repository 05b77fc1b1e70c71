package runner

import (
	"slices"
	"strconv"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/naming"
	"pzl/store/model"
)

// maxSweepRuns is far more than anyone waits for, so a larger sweep is taken for a slip.
const maxSweepRuns = 1000

const seedVariable = process.SeedVariable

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
		if param.Name == seedVariable && len(param.Values) > 1 && o.StopEarly {
			return model.Inputf("option StopEarly would keep only the luckiest values of %s; use option Repeat", seedVariable)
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
	case !naming.IsVariable(p.Name):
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
		case p.Name == seedVariable && seedOf(value) == 0:
			return model.Inputf("found %s=%s, expected a number from 1", p.Name, value)
		case seen[value]:
			return model.Inputf("the parameter %s has the value %q twice; option Repeat runs the same values again", p.Name, value)
		case strings.ContainsRune(value, 0) || strings.ToValidUTF8(value, "") != value:
			return model.Inputf("the parameter %s has the value %q, which is not text", p.Name, value)
		}
		seen[value] = true
	}
	return nil
}

func seedOf(value string) int {
	seed, _ := strconv.ParseInt(value, 10, 32) // what is no number is 0
	return int(max(seed, 0))
}
