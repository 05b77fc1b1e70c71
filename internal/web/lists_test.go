package web

import (
	"net/http"
	"testing"

	"pzl/store/model"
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
