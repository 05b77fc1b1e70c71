package judge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

// flawed opens a queen solver with a flaw; the function that it returns counts the processes so far.
func flawed(t *testing.T, task Task, flaw ...string) (*Judge, func() int) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "starts")
	task.Kind, task.Program = "queen", actor(t, append([]string{"queen", log}, flaw...)...)
	j := open(t, task)
	// Only the counts bound these tests, so that a slow machine changes nothing.
	j.effort.narrowing.time, j.effort.sampling.time, j.effort.retrying.time = time.Hour, time.Hour, time.Hour
	return j, func() int {
		starts, err := os.ReadFile(log)
		must(err)
		return len(starts)
	}
}

func TestOnlyGuiltyCasesAreBlamed(t *testing.T) {
	with := func(method model.Method) Task {
		return Task{Settings: model.Settings{Checker: model.Checker{Method: method}}}
	}
	brief := Task{Settings: model.Settings{Limits: model.Limits{Time: 500 * time.Millisecond, Wall: time.Minute}}}
	for _, c := range []struct {
		name      string
		task      Task
		cases     int
		flaw      string
		guilty    []int64
		verdict   model.Verdict
		message   string
		processes int
	}{
		{"none", Task{}, 4096, "crash", nil, 0, "", 1},
		{"none, isolated", Task{Isolate: true}, 5, "overflow", nil, 0, "", 5},
		{"one crash", Task{}, 4096, "crash 1234", []int64{1234}, model.RE, "exit code 10", 26},
		{"the first crashes", Task{}, 64, "crash 1", []int64{1}, model.RE, "exit code 10", 20},
		{"a third crash", Task{}, 20, "crash %3", []int64{1, 4, 7, 10, 13, 16, 19}, model.RE, "exit code 10", 39},
		{"one loops", brief, 16, "loop 11", []int64{11}, model.TLE, "limit of 500ms", 31},
		{"no answer", Task{}, 16, "silent 5", []int64{5}, model.WA, "printed 0 answers for 1 case", 10},
		{"two answers", Task{}, 16, "chatty 5", []int64{5}, model.WA, "printed 2 answers for 1 case", 10},
		{"wrong", Task{}, 16, "wrong 5 6", []int64{5, 6}, model.WA, "", 3},
		{"state left over", Task{}, 16, "stale 5", []int64{5}, model.WA, "right alone", 2},
		{"spacing", Task{}, 16, "joined 5", nil, 0, "", 1},
		{"spacing, exact", with(model.CheckExact), 16, "space 5", []int64{5}, model.WA, `found "1 \n"`, 2},
		{"last newline, exact", with(model.CheckExact), 16, "joined 16", []int64{16}, model.WA, `found "2 "`, 2},
		{"one line, lines", with(model.CheckLines), 16, "joined 5", []int64{5}, model.WA, "line break", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			j, processes := flawed(t, c.task, strings.Fields(c.flaw)...)
			for _, r := range run(t, j, queens(c.cases)) {
				if !slices.Contains(c.guilty, r.CaseNo) {
					expect(t, r, model.AC, "")
					continue
				}
				expect(t, r, c.verdict, c.message)
				if c.flaw == "wrong 5 6" && strings.Contains(r.Message, "alone") {
					t.Errorf("a case that is wrong anywhere says %q", r.Message)
				}
			}
			if processes() > c.processes {
				t.Errorf("started %d processes, want at most %d", processes(), c.processes)
			}
		})
	}
}

func TestBatchWithNoGuiltyCaseStaysFailed(t *testing.T) {
	t.Run("crashes", func(t *testing.T) {
		j, _ := flawed(t, Task{}, "overflow")
		for _, r := range run(t, j, queens(32)) {
			expect(t, r, model.RE, "no case fails alone")
		}
	})
	t.Run("too slow", func(t *testing.T) {
		j, _ := flawed(t, Task{Settings: model.Settings{Limits: model.Limits{Wall: 750 * time.Millisecond}}}, "slow")
		if results := run(t, j, queens(8)); !slices.ContainsFunc(results, func(r model.Result) bool { return r.Verdict == model.TLE }) {
			t.Errorf("no case is TLE: %+v", results)
		}
	})
}

func TestGuiltyCaseHidesNoOtherFault(t *testing.T) {
	t.Run("crashes after ten cases", func(t *testing.T) {
		j, _ := flawed(t, Task{}, "overflow", "15")
		for _, r := range run(t, j, queens(16)) {
			if r.CaseNo == 15 {
				expect(t, r, model.RE, "exit code 10")
			} else {
				expect(t, r, model.RE, "exit code 7, when the 15 cases")
			}
		}
	})
	t.Run("wrong after ten cases", func(t *testing.T) {
		j, _ := flawed(t, Task{}, "decay", "3")
		results := run(t, j, queens(16))
		expect(t, results[2], model.RE, "exit code 10")
		expect(t, results[10], model.AC, "")
		for _, r := range results[11:] {
			expect(t, r, model.WA, "right alone")
		}
	})
}

func TestWorkIsBounded(t *testing.T) {
	unexamined := func(t *testing.T, results []model.Result, message string) {
		t.Helper()
		expect(t, results[len(results)-1], results[0].Verdict, message)
		if !results[0].Verdict.Failed() || slices.ContainsFunc(results, func(r model.Result) bool { return r.Verdict == 0 }) {
			t.Error("some case was accepted or has no verdict")
		}
	}
	t.Run("always crashes", func(t *testing.T) {
		j, processes := flawed(t, Task{}, "crash", "%1")
		results := run(t, j, queens(4096))
		unexamined(t, results, "not examined alone, because the program failed on all 65")
		if processes() > 80 || slices.ContainsFunc(results, func(r model.Result) bool { return r.Verdict != model.RE }) {
			t.Errorf("started %d processes, or not every case is RE", processes())
		}
	})
	t.Run("reads one case", func(t *testing.T) {
		j, processes := flawed(t, Task{}, "once")
		results := run(t, j, queens(4096))
		expect(t, results[0], model.WA, "printed 1 answer for 2 cases")
		unexamined(t, results, "no case fails alone")
		if processes() > 80 {
			t.Errorf("started %d processes", processes())
		}
	})
	t.Run("often crashes", func(t *testing.T) {
		j, processes := flawed(t, Task{}, "crash", "%3")
		j.effort.narrowing.processes = 20
		unexamined(t, run(t, j, queens(4096)), "reached its bound")
		if processes() > 30 {
			t.Errorf("started %d processes", processes())
		}
	})
	t.Run("always wrong", func(t *testing.T) {
		j, processes := flawed(t, Task{}, "wrong", "%1")
		j.effort.retrying.processes = 5
		unexamined(t, run(t, j, queens(4096)), "not tried alone")
		if processes() != 6 {
			t.Errorf("started %d processes", processes())
		}
	})
}
