package web

import (
	"net/http"
	"slices"
	"testing"

	"pzl/store/model"
	"pzl/store/report"
)

func TestTheMenusKeepAMeanOfRepeats(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("week3", 2, model.Exact)
	f.run(set, "sol", "1", nil)
	for seed := 1; seed <= 2; seed++ {
		f.runAs(model.Run{Revision: set, Seed: seed, Seeds: 2}, "sol", "2", nil)
	}
	f.get("/compare?run=1&run=2-3", http.StatusOK, `<option value="2-3" selected>Run 2-3: sol@2 ×2`)
}

func TestASetSuggestsARunThatCanStart(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("week3", 1, model.Exact)
	f.get(setURL("week3"), http.StatusOK, ">pzl run week3 --engine FILE<")
	own, _, err := f.writer.AddEngine(t.Context(), model.NewEngine{Name: "own", Program: &model.Program{
		Language: "python", Main: "sol.py", Files: []model.ProgramFile{{Name: "sol.py", Data: []byte("1")}},
	}})
	f.check(err)
	f.check(f.writer.SetSolutions(t.Context(), set, []model.Solution{{Engine: own}}))
	f.get(setURL("week3"), http.StatusOK, ">pzl run week3<")
}

func TestTrendsGoByTheSetsRanking(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addTuned("tuned", 2, model.Settings{Objective: model.Maximise, RankBy: model.ByRelative})
	f.run(set, "sol", "1", scoring(100, 0))
	f.run(set, "sol", "2", scoring(83, 0))
	f.get(setURL("tuned"), http.StatusOK, "<figcaption>Share of the best", "<title>sol@2: 83%")
}

func TestAComparisonOfRepeatsLeadsToTheSeedThatBroke(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("week3", 80, model.Exact)
	f.runAs(model.Run{Revision: set, Seed: 1, Seeds: 2}, "sol", "1", nil)
	f.runAs(model.Run{Revision: set, Seed: 2, Seeds: 2}, "sol", "1", nil)
	f.runAs(model.Run{Revision: set, Seed: 1, Seeds: 2}, "sol", "2", failEvery(2, "no"))
	f.runAs(model.Run{Revision: set, Seed: 2, Seeds: 2}, "sol", "2", failEvery(3, "no"))
	const path = "/compare?run=1-2&run=3-4"
	f.get(path+"&change=regressed", http.StatusOK, `"/runs/3/cases/2?`, `"/runs/1/cases/2?`, `"/runs/4/cases/3?`, `"/runs/2/cases/3?`)
	page := f.get(path, http.StatusOK)
	if got := matches(`href="(/runs/[34]/cases/3)\?`, page); len(got) < 2 || slices.Contains(got, "/runs/3/cases/3") {
		t.Errorf("case 3 failed only in run 4, and its row and its point lead to %v", got)
	}

	runs, err := report.PickRuns(t.Context(), f.writer, []string{"1-2", "3-4"}, "")
	f.check(err)
	file, _, err := Report(t.Context(), f.writer, runs)
	f.check(err)
	wantTexts(t, "the report", file, `id="run-4-case-3"`, `<a href="#run-4-case-3">3</a>`, `<a href="#run-4-case-3" tabindex`, "pzl compare 1-2 3-4 --list")
}

func TestAReportHasThePointsByGroup(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.addMarked()
	runs, err := report.PickRuns(t.Context(), f.writer, nil, "")
	f.check(err)
	file, _, err := Report(t.Context(), f.writer, runs)
	f.check(err)
	wantTexts(t, "the report", file, "Points by group", "0/70")
	if links := matches(`href="(/[^"]*)`, file); links != nil {
		t.Errorf("the file links to a server: %v", links)
	}
}
