package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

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

func TestCasesThatDoNotCompareAreNotPlotted(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("limits", 2, model.Maximise)
	takes := func(limit time.Duration, timedOut int64) {
		f.runAs(model.Run{Revision: set, Limits: model.Limits{Time: limit}.WithDefaults()}, "sol", limit.String(), func(r *model.Result) {
			if r.CaseNo <= timedOut {
				r.Verdict, r.Time = model.TLE, limit
				return
			}
			r.HasScore, r.Score, r.Time = true, 7, time.Second/time.Duration(r.CaseNo*r.CaseNo)
		})
	}
	takes(10*time.Second, 0)
	takes(300*time.Millisecond, 1)
	takes(100*time.Millisecond, 2)
	takes(5*time.Second, 2)
	page := f.get("/compare?run=1&run=2", http.StatusOK, "Case 2: 7 → 7", "There are none among the cases that compare. Left out: 1 case that cannot be compared.",
		"Left out: 1 case that timed out", "not compared, as the time limits differ and 1 case timed out")
	wantNone(t, page, "<title>Case 1:", "faster")
	page = f.get("/compare?run=1&run=3", http.StatusOK, "No case to plot. Left out: 2 cases that cannot be compared.")
	wantNone(t, page, "<title>Case", "There are none", "faster")
	// Two time-outs compare as verdicts, but their times are only the limits.
	wantNone(t, f.get("/compare?run=4&run=3", http.StatusOK, "2 cases timed out"), "faster")
}

func TestShortNamesKeepNumbersAndParametersWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("tuned", 1, model.Minimise)
	f.runAs(model.Run{Revision: set, Params: params("T", "0.001", "NEAR", "20")}, longName, "1", scoring(1, 0))
	f.runAs(model.Run{Revision: set, Params: params("T", "500", "NEAR", "1")}, longName, "1", scoring(2, 0))
	f.runAs(model.Run{Revision: set, Params: params("T", "500", "NEAR", strings.Repeat("1", 30))}, longName, "1", scoring(3, 0))
	f.get(setURL("tuned"), http.StatusOK, ">Run 1: simu…-name@1 T=0.001 NEAR=20<", ">@1 T=0.001 NEAR=20</text>", ">@1 T=500 NEAR=1</text>", ">run 3</text>")
	f.get("/compare?run=1&run=2", http.StatusOK, ">the later run − the baseline<", "name@1 T=0.001 NEAR=20</text>")
	for name, want := range map[string]string{"beam1000-wide-0.000125@1": "beam…0.000125@1", "ab1000-and-so-on@1": "ab…so-on@1", "12345678901234": "12345678901234"} {
		if got := abridged(name, 12); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
}

func TestSmallFiguresAreWordedPlainly(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.addMarked()
	f.get("/compare", http.StatusOK, "4 cases of marked, more points are better")

	set := f.addSet("tuned", 2, model.Minimise)
	f.runAs(model.Run{Revision: set, Params: params("T", "1")}, "sol", "1", scoring(1e6, 1))
	f.runAs(model.Run{Revision: set, Params: params("T", "2", "NEAR", "3")}, "sol", "1", scoring(1e6+1, 0))
	f.get("/compare?set=tuned", http.StatusOK, "(under 0.1%)", "The one case that differs, in a bin 1 wide; the other one is equal.")
	f.get(setURL("tuned"), http.StatusOK, "without NEAR</li>")
}
