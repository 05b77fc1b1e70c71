package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

// params takes names and values in turn.
func params(words ...string) (vars model.Vars) {
	for pair := range slices.Chunk(words, 2) {
		vars = append(vars, model.Var{Name: pair[0], Value: pair[1]})
	}
	return vars
}

func wantNone(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(page, text) {
			t.Errorf("the page has %q", text)
		}
	}
}

func TestStoppedRunsAreSaidToBeLeftOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("tuned", 4, model.Minimise)
	f.runAs(model.Run{Revision: set, Params: params("T", "1")}, "sol", "1", scoring(1000, 0))
	for _, value := range []string{"1", "2", "2", "3"} { // the first has a standing, and the second counts once
		f.runAs(model.Run{Revision: set, Params: params("T", value), Selection: model.Selection{{First: 1, Last: 2}}}, "sol", "1", scoring(1111, 0))
	}
	runs, err := f.writer.Runs(t.Context(), model.RunFilter{})
	f.check(err)
	for _, run := range runs[1:] {
		f.check(f.writer.SetStopped(t.Context(), run, "worse"))
	}
	f.get(setURL("tuned"), http.StatusOK, "plots: 2 combinations stopped early", "4,000", "T=3, stopped early</option>")
	for _, path := range []string{"/", setURL("tuned"), "/runs", "/runs/5"} {
		wantNone(t, f.get(path, http.StatusOK, ">stopped early<"), "2,222", ">partial<")
	}
}

func TestALeaderThatFailsCasesIsMarked(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("tuned", 4, model.Minimise)
	f.runAs(model.Run{Revision: set, Params: params("T", "1")}, "sol", "1", scoring(1000, 0))
	f.runAs(model.Run{Revision: set, Params: params("T", "2")}, "sol", "1", func(r *model.Result) {
		if r.CaseNo == 4 {
			r.Verdict = model.WA
			return
		}
		scoring(990, 0)(r)
	})
	page := f.get(setURL("tuned"), http.StatusOK, "With --rank-by relative, sol@1 T=1 is first.")
	_, sweeps, _ := strings.Cut(page, `id="sweeps"`)
	wantTexts(t, "the sweep", sweeps, "; fails 1 of 4 cases</title>", "fails some cases</li>")
	if rings := strings.Count(sweeps, ringShape); rings != 1 {
		t.Errorf("%d points have a ring", rings)
	}
}
