package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

type archive struct {
	*store.Store
	t *testing.T
}

func newArchive(t *testing.T) archive {
	s, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "pzl.db"), store.Options{Create: true})
	a := archive{s, t}
	a.check(err)
	t.Cleanup(func() { a.check(s.Close()) })
	return a
}

func (a archive) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

var crash, starved = math.NaN(), math.Inf(1)

// run imports the inputs as the set's cases, and records a new version's run with each one's score.
func (a archive) run(objective model.Objective, inputs []int, score func(input int) float64) model.Run {
	ctx := a.t.Context()
	set, _, err := a.Import(ctx, model.Import{
		Name: "set", SourceDigest: fmt.Sprint(inputs), Declared: model.Settings{Objective: objective},
		Fill: func(sink model.CaseSink) error {
			a.check(sink.File(model.File{Name: "all.in"}))
			for _, input := range inputs {
				a.check(sink.Case(&model.Case{Input: model.Content{Bytes: fmt.Append(nil, input)}}))
			}
			return nil
		},
	})
	a.check(err)
	known, err := a.Engines(ctx)
	a.check(err)
	engine, _, err := a.AddEngine(ctx, model.NewEngine{Name: "sol", Program: &model.Program{Args: []string{fmt.Sprint(len(known))}}})
	a.check(err)
	recorder, err := a.StartRun(ctx, model.Run{Revision: set, Engine: engine}, false)
	a.check(err)
	var results []model.Result
	for c, err := range a.Cases(ctx, set, model.Span{First: 1, Last: set.Cases}) {
		a.check(err)
		result := model.Result{CaseID: c.ID, CaseNo: c.No, Verdict: model.RE}
		if points := score(inputs[c.No-1]); points == starved {
			result.Verdict, result.Message = model.TLE, "too slow; "+human.BusyMachine
		} else if !math.IsNaN(points) {
			result.Verdict, result.HasScore, result.Score = model.AC, true, points
		}
		results = append(results, result)
	}
	a.check(recorder.Record(ctx, [][]model.Result{results}))
	a.check(recorder.Finish(ctx, model.Complete))
	return recorder.Run()
}

func (a archive) scores(objective model.Objective, scores ...float64) model.Run {
	inputs := make([]int, len(scores))
	for i := range inputs {
		inputs[i] = i
	}
	return a.run(objective, inputs, func(input int) float64 { return scores[input] })
}

func (a archive) compare(runs ...model.Run) *Comparison {
	c, err := Compare(a.t.Context(), a.Store, runs, CompareOptions{Top: 3})
	a.check(err)
	return c
}

func (a archive) regression(c *Comparison) bool {
	clearance, err := Gate(a.t.Context(), a.Store, []model.Run{c.Runs[0].Run, c.Runs[1].Run}, GateOptions{})
	a.check(err)
	return clearance.Regression
}

func TestATimeOutOnABusyMachineSettlesNothing(t *testing.T) {
	busy := model.Outcome{Verdict: model.TLE, Busy: true}
	for _, other := range []model.Outcome{{Verdict: model.AC}, {Verdict: model.RE}} {
		if change, compares := classify(&other, &busy, 0); compares || change == Regressed {
			t.Errorf("%s, then busy: %s, compares: %v", other.Verdict, change, compares)
		}
	}
	a := newArchive(t)
	baseline := a.scores(model.Exact, starved)
	clearance, err := Gate(t.Context(), a.Store, []model.Run{baseline, a.scores(model.Exact, crash)}, GateOptions{})
	if err != nil || len(clearance.Doubts) != 1 || clearance.Doubts[0].Reason != BusyMachine {
		t.Errorf("%+v, %v", clearance, err)
	}
}

func TestRunsCompareOnTheCasesThatAllShare(t *testing.T) {
	a := newArchive(t)
	random := rand.New(rand.NewPCG(1, 1))
	const universe = 3 * chunkLength
	times := map[int]int{}
	var runs []model.Run
	for version := 1; version <= 3; version++ {
		inputs := random.Perm(universe)[:universe*4/5]
		for _, input := range inputs {
			times[input]++
		}
		runs = append(runs, a.run(model.Maximise, inputs, func(input int) float64 { return float64(input * version) }))
	}
	var shared, sum int64
	for input, count := range times {
		if count == len(runs) {
			shared, sum = shared+1, sum+int64(input)
		}
	}
	c := a.compare(runs...)
	for i, f := range c.Runs {
		if c.Shared != shared || f.Total != float64(sum*int64(i+1)) || f.Unshared() != universe*4/5-shared {
			t.Errorf("run %d: total %v over %d, %d left out; want %d over %d", i+1, f.Total, c.Shared, f.Unshared(), sum*int64(i+1), shared)
		}
	}
}

func TestACrashNeverImprovesAMean(t *testing.T) {
	for _, test := range []struct {
		objective model.Objective
		scores    []float64
	}{
		{model.Maximise, []float64{5, 100, 7}}, {model.Maximise, []float64{-5, -100, 7}},
		{model.Minimise, []float64{5, 100, 7}}, {model.Minimise, []float64{-5, -1, -7}},
	} {
		a := newArchive(t)
		whole := a.scores(test.objective, test.scores...)
		for victim := range test.scores {
			crashing := append([]float64{}, test.scores...)
			crashing[victim] = crash
			c := a.compare(whole, a.scores(test.objective, crashing...))
			later := c.Runs[1]
			if c.Scale.Gain(later.Mean()-c.Runs[0].Mean()) > 0 || later.Delta.Losses != 1 || later.Delta.Wins != 0 || !a.regression(c) {
				t.Errorf("%s %v: mean %v against %v, %+v", test.objective, crashing, later.Mean(), c.Runs[0].Mean(), later.Delta)
			}
		}
		standings, err := Leaderboard(t.Context(), a.Store, whole.Revision, LeaderboardOptions{})
		if err != nil || standings[0].Run.ID != whole.ID || standings[1].Rank != 2 {
			t.Errorf("%s %v: the version that never crashes is not alone in front: %v", test.objective, test.scores, err)
		}
	}
}

func TestRelativeScore(t *testing.T) {
	for _, test := range []struct {
		objective       model.Objective
		own, best, want float64
	}{
		{model.Maximise, 25, 100, 0.25}, {model.Minimise, 100, 25, 0.25}, {model.Maximise, -100, -25, 0.25}, {model.Minimise, -25, -100, 0.25},
		{model.Maximise, 0, 0, 1}, {model.Minimise, 5, 0, 0}, {model.Maximise, -1, 1, 0}, {model.Maximise, crash, 1, 0},
	} {
		a := newArchive(t)
		a.scores(test.objective, test.best) // in the archive, though not in the comparison
		own := a.scores(test.objective, test.own)
		if got := a.compare(own, own).Runs[1].Relative(); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestConclusions(t *testing.T) {
	base := []float64{10, 20, 30, 40, 50, 60, 70, crash}
	for _, test := range []struct {
		objective  model.Objective
		later      []float64
		want       Conclusion
		regression bool
	}{
		{model.Maximise, base, Same, false},
		{model.Maximise, []float64{11, 22, 31, 42, 51, 62, 71, crash}, Better, false},
		{model.Minimise, []float64{11, 22, 31, 42, 51, 62, 71, crash}, Worse, true},
		{model.Maximise, []float64{11, 19, 32, 38, 51, 59, 71, crash}, NoEvidence, false},
		{model.Maximise, []float64{99, 99, 99, 40, 50, 60, 70, crash}, TooFew, false},
		{model.Exact, []float64{10, 20, 30, 40, 50, 60, 70, 80}, Better, false},
		{model.Exact, []float64{crash, 20, 30, 40, 50, 60, 70, 80}, Mixed, true},
	} {
		a := newArchive(t)
		c := a.compare(a.scores(test.objective, base...), a.scores(test.objective, test.later...))
		if got := c.Conclude(&c.Runs[1]); got != test.want || a.regression(c) != test.regression {
			t.Errorf("%s %v: %s, regression %v", test.objective, test.later, got, a.regression(c))
		}
	}
}

func TestFailingEverywhereIsWorseThoughItCostsNoPoints(t *testing.T) {
	a := newArchive(t)
	sound := a.scores(model.Minimise, 7, 7, 7, 7, 7, 7)
	broken := a.scores(model.Minimise, crash, crash, crash, crash, crash, crash)
	there, back := a.compare(sound, broken), a.compare(broken, sound)
	if worse, better := there.Conclude(&there.Runs[1]), back.Conclude(&back.Runs[1]); worse != Worse || better != Better {
		t.Errorf("breaking all is %q, and fixing all is %q", worse, better)
	}
}

func TestLeaderboardPutsOutdatedVersionsLast(t *testing.T) {
	a := newArchive(t)
	old := a.scores(model.Maximise, 100)
	set := a.scores(model.Maximise, 50, 10).Revision
	standings, err := Leaderboard(t.Context(), a.Store, set, LeaderboardOptions{})
	a.check(err)
	if first, last := standings[0], standings[1]; first.Outdated != 0 || first.Relative != 0.75 || last.Run.ID != old.ID || last.Outdated == 0 {
		t.Errorf("%+v", standings)
	}
}
