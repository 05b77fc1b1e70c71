package export

import (
	"slices"

	"pzl/internal/text/natural"
	"pzl/store/model"
)

func (w *Writer) writeOJ() error {
	stems := make([]string, len(w.pairs))
	for i, p := range w.pairs {
		stems[i] = p.flatStem()
	}
	if !keepOrder(stems, func(a, b string) int { return natural.Compare(a+".in", b+".in") }) {
		for i, stem := range stems {
			stems[i] = numbered(i, len(stems), stem)
		}
	}
	lost := func(what string, is bool) {
		if is {
			w.warn("loose pairs do not carry the set's %s", what)
		}
	}
	lost("limits", w.settings.Limits != model.Limits{})
	lost("checker", w.settings.Checker.Method != model.CheckDefault)
	lost("interactor", w.settings.Interactor.Method != model.CheckDefault)
	lost("input validators", len(w.vetting().Validators) > 0)
	lost("examples for testing the validators", w.vetting().Examples != nil)
	lost("passes", w.settings.Passes > 1)
	lost("points", w.settings.Scoring != nil || w.settings.FullMarks > 0)
	lost("solutions", len(w.Solutions) > 0)
	lost("names of the input and output files", w.settings.InputFile+w.settings.OutputFile != "")
	lost("files and arguments for solutions", len(w.settings.Included) > 0 || slices.ContainsFunc(w.pairs, func(p pair) bool { return len(p.Args)+len(p.Files) > 0 }))
	lost("objective", w.settings.Objective.Scored() && w.settings.Objective != w.traits.Objective)
	lost("groups, other than in the file names", slices.ContainsFunc(w.pairs, func(p pair) bool { return p.Group != "" }))
	return w.place(stems, ".out")
}
