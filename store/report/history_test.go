package report

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"pzl/store/model"
)

// variedRuns records versions with scores of either sign and some crashes. The later ones have other cases.
func (a archive) variedRuns(objective model.Objective, versions, cases int) (runs []model.Run) {
	random := rand.New(rand.NewPCG(2, 2))
	inputs := random.Perm(cases)
	for version := range versions {
		if version == versions/2 {
			inputs = random.Perm(cases + 5)[:cases]
		}
		runs = append(runs, a.run(objective, inputs, func(int) float64 {
			if random.IntN(20) == 0 {
				return crash
			}
			return float64(random.IntN(60)-2) / 4
		}))
	}
	return runs
}

func TestEachStepOfAHistoryIsWhatCompareGives(t *testing.T) {
	a := newArchive(t)
	runs := a.variedRuns(model.Minimise, 12, 40)
	standings, err := History(t.Context(), a.Store, runs[len(runs)-1].Revision, HistoryOptions{Top: 3})
	a.check(err)
	if len(standings) != len(runs) {
		t.Fatalf("%d rows for %d versions", len(standings), len(runs))
	}
	for i, s := range standings[1:] {
		c := a.compare(standings[i].Run, s.Run)
		want := &c.Runs[1]
		if !reflect.DeepEqual(s.Delta, want.Delta) || s.Conclusion != c.Conclude(want) || s.OddSigns != want.OddSigns || s.Delta.Gains[0].File != "all.in" {
			t.Errorf("%s: got %+v, want %+v", s.Run.Label(), s.Delta, want.Delta)
		}
	}
}

// repeat records one seed of a version with random scores, on the selected cases.
func (a archive) repeat(run model.Run, name string, random *rand.Rand) model.Run {
	ctx := a.t.Context()
	run.Engine = a.engine(name)
	recorder, err := a.StartRun(ctx, run, false)
	a.check(err)
	span, status := model.Span{First: 1, Last: run.Revision.Cases}, model.Complete
	if run.Selection != nil {
		span, status = run.Selection[0], model.Partial
	}
	var results []model.Result
	for c, err := range a.Cases(ctx, run.Revision, span) {
		a.check(err)
		result := model.Result{CaseID: c.ID, CaseNo: c.No, Verdict: model.RE}
		if random.IntN(8) > 0 {
			result.Verdict, result.HasScore, result.Score = model.AC, true, float64(1+random.IntN(50))
		}
		results = append(results, result)
	}
	a.check(recorder.Record(ctx, [][]model.Result{results}))
	a.check(recorder.Finish(ctx, status))
	return recorder.Run()
}

func TestHistoryAndLeaderboardAgreeWithCompareUnderRepeatsAndOtherTerms(t *testing.T) {
	a, random := newArchive(t), rand.New(rand.NewPCG(4, 4))
	settings := model.Settings{Objective: model.Maximise, RankBy: model.ByRelative}
	old := a.letters("zabcdefghijklmn", settings)
	a.repeat(model.Run{Revision: old}, "outdated", random)
	set := a.letters("ponmlkjihgfedcba", settings)
	for i, seeds := range []int{3, 1, 2, 2, 1, 3} {
		run := model.Run{Revision: set}
		if i == 3 {
			run.Limits.Time = time.Minute
		}
		for run.Seed = 1; run.Seed <= seeds; run.Seed++ {
			a.repeat(run, fmt.Sprint("sol", i), random)
		}
	}
	partial := a.repeat(model.Run{Revision: set, Selection: model.Selection{{First: 5, Last: 11}}}, "partial", random)

	history, err := History(t.Context(), a.Store, set, HistoryOptions{Top: 3})
	a.check(err)
	if len(history) != 7 || len(history[1].Run.Repeats) != 3 {
		t.Fatalf("the history is %+v", history)
	}
	for _, s := range history[1:] {
		c := a.compare(*s.Previous, s.Run)
		if want := &c.Runs[1]; !reflect.DeepEqual(s.Delta, want.Delta) || s.Conclusion != c.Conclude(want) {
			t.Errorf("%s: got %+v, want %+v", s.Run.Label(), s.Delta, want.Delta)
		}
	}
	for _, runs := range [][]model.Run{nil, {history[1].Run.Repeats[0], partial, history[3].Run.Repeats[1]}} {
		board, err := Leaderboard(t.Context(), a.Store, set, LeaderboardOptions{Runs: runs})
		a.check(err)
		for _, s := range board {
			c := a.compare(s.Run, s.Run)
			if want := &c.Runs[1]; s.Relative != want.Relative() || s.GeometricMean != c.GeometricMean(want) || s.Relative == 0 {
				t.Errorf("%s: got %v and %v, want %v and %v", s.Run.Label(), s.Relative, s.GeometricMean, want.Relative(), c.GeometricMean(want))
			}
		}
	}
}

func TestALeaderboardHasCompareFiguresAcrossWindows(t *testing.T) {
	a := newArchive(t)
	inputs := rand.New(rand.NewPCG(3, 3)).Perm(windowCases + 3)
	var runs []model.Run
	for _, period := range []int{7, 11, 13} {
		runs = append(runs, a.run(model.Maximise, inputs, func(input int) float64 {
			return []float64{crash, -1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233}[input%period]
		}))
	}
	// The third is not ranked, but has some of the best scores.
	standings, err := Leaderboard(t.Context(), a.Store, runs[0].Revision, LeaderboardOptions{Runs: runs[:2]})
	a.check(err)
	c := a.compare(runs[:2]...)
	for _, s := range standings {
		want := &c.Runs[s.Run.ID-1]
		if s.Relative != want.Relative() || s.GeometricMean != c.GeometricMean(want) || s.OddSigns != want.OddSigns || s.OddSigns.Count == 0 {
			t.Errorf("run %d: got %v, %v and %v; want %v, %v and %v",
				s.Run.ID, s.Relative, s.GeometricMean, s.OddSigns, want.Relative(), c.GeometricMean(want), want.OddSigns)
		}
	}
}
