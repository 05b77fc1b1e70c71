package web

import (
	"slices"

	"pzl/store/model"
)

// tellingRepeats picks, of runs with several seeds, a seed on which the case broke or else one that has the verdict shown.
func tellingRepeats(baseline, later model.Run, was, is model.Outcome) (_, _ model.Run) {
	befores, afters := eachRepeat(baseline, was), eachRepeat(later, is)
	worst := func(repeats []repeat, verdict model.Verdict) model.Run {
		return repeats[max(0, slices.IndexFunc(repeats, func(r repeat) bool { return r.verdict == verdict }))].run
	}
	for _, after := range afters {
		for _, before := range befores {
			if before.run.Seed == after.run.Seed && before.verdict == model.AC && after.verdict.Failed() {
				return before.run, after.run
			}
		}
	}
	return worst(befores, was.Verdict), worst(afters, is.Verdict)
}

type repeat struct {
	run     model.Run
	verdict model.Verdict
}

func eachRepeat(run model.Run, o model.Outcome) (repeats []repeat) {
	if o.Repeats == nil || len(o.Repeats.Each) != len(run.Repeats) {
		run.Repeats = nil
		return []repeat{{run, o.Verdict}}
	}
	for i, one := range run.Repeats {
		repeats = append(repeats, repeat{one, o.Repeats.Each[i].Verdict})
	}
	return repeats
}
