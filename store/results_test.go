package store

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

func numbered(count int) (cases []string) {
	for i := range count {
		cases = append(cases, fmt.Sprint(i))
	}
	return cases
}

// Long stretches of constant, counting and varying values take each of the inserter's patterns.
func variedResult(random *rand.Rand, no int64) model.Result {
	r := model.Result{Verdict: model.AC, HasScore: true, Score: 7, Time: 5, Output: content("same")}
	switch no / 300 {
	case 1:
		r.Score, r.Time = float64(no), time.Duration(no)
	case 2:
		r.Score, r.Output = []float64{0.5, -3, 1e300, 0, 1 << 60}[random.IntN(5)], content(fmt.Sprint(random.Int()))
	case 3, 4:
		r = model.Result{Verdict: model.Verdicts()[random.IntN(8)], Message: "why", Worker: "host:1", Output: content(strings.Repeat("o", random.IntN(2*maxInline)))}
		r.Process = &model.Process{Wall: 9, MemoryKB: no, ExitCode: random.IntN(2), Stderr: []byte("log"[:random.IntN(3)])}
	}
	return r
}

func TestResultsComeBackAsRecorded(t *testing.T) {
	s := newStore(t)
	cases := numbered(1400)
	importCases(t, s, "s", cases...)
	slices.Reverse(cases[100:200]) // so that identity and number go different ways
	set := importCases(t, s, "s", cases...)
	random := rand.New(rand.NewPCG(2, 2))
	var recorded []model.Result
	run := recordRun(t, s, set, func(c model.Case) model.Result {
		r := variedResult(random, c.No)
		r.CaseID, r.CaseNo = c.ID, c.No
		recorded = append(recorded, r)
		return r
	})
	for _, filter := range []model.ResultFilter{
		{}, {After: 1390}, {Verdicts: []model.Verdict{model.AC}}, {Verdicts: model.Failures(), After: 1000}, {Verdicts: []model.Verdict{model.TLE, model.Unjudged}},
	} {
		want := slices.DeleteFunc(slices.Clone(recorded), func(r model.Result) bool {
			return r.CaseNo <= filter.After || filter.Verdicts != nil && !slices.Contains(filter.Verdicts, r.Verdict)
		})
		var got []model.Result
		for r, err := range s.Results(t.Context(), run, filter) {
			check(t, err)
			got = append(got, r.Result)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: %d results differ from the %d recorded", filter, len(got), len(want))
		}
	}
	stored, err := s.Run(t.Context(), run.ID)
	if err != nil || stored.Totals != run.Totals || !slices.Equal(stored.Hosts(), []string{"here", "host"}) {
		t.Errorf("got %+v, want %+v: %v", stored, run.Totals, err)
	}
	wantSound(t, s)
}

func TestResultsKeepTheirFilesAndDetailsAcrossPages(t *testing.T) {
	s := newStore(t)
	const cases = 3 * pageRows
	fileOf := func(no int64) string { return fmt.Sprint(min(no/3, 200), ".in") }
	set, _, err := s.Import(t.Context(), model.Import{Name: "s", Fill: func(sink model.CaseSink) (err error) {
		for no := int64(1); no <= cases && err == nil; no++ {
			if no == 1 || fileOf(no) != fileOf(no-1) {
				check(t, sink.File(model.File{Name: fileOf(no)}))
			}
			err = sink.Case(&model.Case{Line: no, Input: content("1")})
		}
		return err
	}})
	check(t, err)
	messages := map[int64]string{400: "one", 2*pageRows + 2000: "another", cases: "the last"}
	run := recordRun(t, s, set, func(c model.Case) model.Result { return model.Result{Verdict: model.AC, Message: messages[c.No]} })
	var no int64
	for r, err := range s.Results(t.Context(), run, model.ResultFilter{}) {
		check(t, err)
		no++
		if r.CaseNo != no || r.Line != no || r.File != fileOf(no) || r.Message != messages[no] {
			t.Fatalf("result %d is %+v", no, r)
		}
	}
	if no != cases {
		t.Errorf("%d results of %d", no, cases)
	}
}

func TestNegativeZeroVerifies(t *testing.T) {
	s := newStore(t)
	recordRun(t, s, importCases(t, s, "s", "1"), func(model.Case) model.Result {
		return model.Result{Verdict: model.AC, HasScore: true, Score: math.Copysign(0, -1)}
	})
	wantSound(t, s)
}

func TestVerifyFindsEachSortOfDamage(t *testing.T) {
	for damage, want := range map[string]string{
		"UPDATE cases SET answer = 'x' WHERE case_no = 1":   "the cases of s",
		"DELETE FROM cases WHERE case_no = 2":               "1 found, 2 expected",
		"UPDATE results SET score = 9 WHERE case_no = 1":    "the results of run 1",
		"UPDATE results SET verdict = 3 WHERE case_no = 1":  "the results of run 1",
		"DELETE FROM placements":                            "the results of run 1",
		"UPDATE chunks SET data = zeroblob(length(data))":   "does not match its digest",
		"DELETE FROM engine_versions":                       "rows of runs refer to missing rows of engine_versions",
		"UPDATE revisions SET declared = 'not JSON at all'": "is damaged",
	} {
		s := newStore(t)
		recordRun(t, s, importCases(t, s, "s", "1=2", strings.Repeat("3", 2000)), func(model.Case) model.Result {
			return model.Result{Verdict: model.AC, Placements: []model.Placement{{Piece: 'O'}}}
		})
		wantSound(t, s)
		check(t, s.writeBulk(t.Context(), func(w tx) error { return w.exec(t.Context(), damage) }))
		if problems, err := s.Verify(t.Context()); err != nil || !strings.Contains(strings.Join(problems, "\n"), want) {
			t.Errorf("%s: got %q, %v; want %q", damage, problems, err, want)
		}
	}
}

func TestForeignKeysHoldAfterABulkWrite(t *testing.T) {
	s := newStore(t)
	recordRun(t, s, importCases(t, s, "s", "1"), func(model.Case) model.Result { return model.Result{Verdict: model.AC} })
	importCases(t, s, "other", "1")
	err := s.write(t.Context(), func(w tx) error { return w.exec(t.Context(), "DELETE FROM engine_versions") })
	if err == nil || !strings.Contains(err.Error(), "FOREIGN KEY") {
		t.Errorf("got %v", err)
	}
}

func TestTheViewGivesUpOnASilentRun(t *testing.T) {
	s := newStore(t)
	engine, _, err := s.AddEngine(t.Context(), model.NewEngine{Name: "test", Version: "1"})
	check(t, err)
	recorder, err := s.StartRun(t.Context(), model.Run{Revision: importCases(t, s, "s", "1"), Engine: engine}, false)
	check(t, err)
	status := func() string { return get[string](t, s, "SELECT status FROM run_summaries") }
	check(t, s.write(t.Context(), func(w tx) error { return w.exec(t.Context(), "UPDATE runs SET heartbeat = heartbeat - 11") }))
	silent := status()
	check(t, recorder.Record(t.Context(), nil))
	if beating := status(); silent != "interrupted" || beating != "running" {
		t.Errorf("silent: %s; beating again: %s", silent, beating)
	}
	check(t, recorder.Finish(t.Context(), model.Partial))
}

func TestARunKeepsTheHostsOfAllItsResults(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	set := importCases(t, s, "s", "1", "2")
	first := recordRun(t, s, set, func(c model.Case) model.Result {
		return model.Result{Verdict: []model.Verdict{model.AC, model.JE}[c.No-1]}
	})
	recorder, err := s.StartRun(ctx, model.Run{Revision: set, Engine: first.Engine, Host: "laptop", Build: "v1"}, true)
	check(t, err)
	check(t, recorder.Finish(ctx, model.Interrupted))
	if reusing := recorder.Run(); reusing.Reused != 1 || !slices.Equal(reusing.Hosts(), []string{"here"}) {
		t.Errorf("%d reused, from %v", reusing.Reused, reusing.Hosts())
	}

	set = importCases(t, s, "s", "1", "2", "3")
	recorder, err = s.StartRun(ctx, model.Run{Revision: set, Engine: first.Engine, Host: "laptop", Build: "v1"}, true)
	check(t, err)
	for i, c := range allCases(t, s, set)[1:] {
		if i > 0 {
			recorder, err = s.ResumeRun(ctx, recorder.Run().ID)
			check(t, err)
			check(t, recorder.MoveTo(ctx, "server", "v2", nil))
		}
		check(t, recorder.Record(ctx, [][]model.Result{{{CaseID: c.ID, CaseNo: c.No, Verdict: model.AC}}}))
		check(t, recorder.Finish(ctx, model.Interrupted))
	}
	run, err := s.Run(ctx, recorder.Run().ID)
	if err != nil || !slices.Equal(run.Hosts(), []string{"here", "laptop", "server"}) || run.Host != "server" || run.Build != "v1, v2" {
		t.Errorf("hosts %v, last %q, builds %q: %v", run.Hosts(), run.Host, run.Build, err)
	}
}
