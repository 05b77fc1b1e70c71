package report

import (
	"math/rand/v2"
	"reflect"
	"testing"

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
