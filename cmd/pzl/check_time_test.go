//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
)

// burning is a right solution that uses so much CPU time on the input 3, whatever the machine's speed.
func burning(seconds float64) string {
	return fmt.Sprintf("#include <stdio.h>\n#include <time.h>\n"+
		`int main(void) { int n; if (scanf("%%d", &n) != 1) return 1; while (n == 3 && clock() < %g * CLOCKS_PER_SEC); printf("%%d\n", 2 * n); }`, seconds)
}

func TestCheckDerivesTheLimitAndMeasuresTheMargin(t *testing.T) {
	needTools(t, "gcc")
	p := newDraft(t, doubling, files{
		"problem.yaml":                            "problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}",
		"submissions/accepted/slow.c":             burning(0.13),
		"submissions/time_limit_exceeded/spin.sh": script("spin", spins),
	})
	rows := p.check(0, "p", "-j", "1")
	limit, slowest, fastest := rows.of("time_limit"), rows.of("slowest_accepted"), rows.of("fastest_too_slow")
	if limit.TimeMS < 2*slowest.TimeMS || limit.TimeMS-250 >= 2*slowest.TimeMS || slowest.TimeMS < 130 || slowest.Subject+" "+slowest.File != "submissions/accepted/slow.c data/secret/3.in" {
		t.Errorf("the limit is %+v, from %+v", limit, slowest)
	}
	if fastest.TimeMS != 1.5*limit.TimeMS || !fastest.TimedOut {
		t.Errorf("the fastest too-slow solution is %+v", fastest)
	}
	p.wantRows("SELECT count(*) FROM run_results WHERE verdict = 'TLE' GROUP BY run_id ORDER BY run_id", "2 / 1")
	p.wantRows("SELECT count(*) FROM revisions", "1")
	p.takeCalls()
	runs := p.rows("SELECT count(*) FROM run_summaries")
	p.check(0, "p")
	p.wantCalls("a check", nil)
	p.wantRows("SELECT count(*) FROM run_summaries", runs)

	// The time-out that showed the margin still does.
	p.edit(files{"data/sample/1.ans": "2 \n"})
	p.check(0, "p")
	if spun := p.takeCalls()["spin"]; spun != 1 {
		t.Errorf("the too-slow solution ran %d times for one answer", spun)
	}
}

func TestCheckHoldsAStatedLimitToItsRule(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc")
	const newer = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.1, "
	const slow, tooSlow = "submissions/accepted/a.c", "submissions/time_limit_exceeded/t.c"
	for name, c := range map[string]struct {
		planted files
		code    int
		flaws   string
	}{
		"tight": {files{"problem.yaml": newer + "time_limit: 2, time_multipliers: {ac_to_time_limit: 12}}", slow: burning(0.2)}, 1,
			"fault time_limit_tight " + slow + " data/secret/3.in"},
		"tight, by a rule that is advice": {files{"problem.yaml": "validation: custom\nlimits: {time_multiplier: 12}", ".timelimit": "2", slow: burning(0.2)}, 0,
			"warning time_limit_tight " + slow + " data/secret/3.in"},
		"tight for one that does not count": {files{"problem.yaml": newer + "time_limit: 2, time_multipliers: {ac_to_time_limit: 12}}", slow: burning(0.2),
			"submissions/submissions.yaml": "accepted/a.c: {use_for_time_limit: false}"}, 0, ""},
		"too short": {files{"problem.yaml": newer + "time_limit: 0.2}", slow: burning(5)}, 1, "fault promise_broken " + slow + " data/secret/3.in"},
		"too long":  {files{tooSlow: burning(0)}, 1, "fault promise_broken " + tooSlow},
		"a thin margin": {files{"problem.yaml": newer + "time_limit: 0.2, time_multipliers: {time_limit_to_tle: 20}}", tooSlow: burning(0.4)}, 1,
			"fault margin_thin " + tooSlow + " data/secret/3.in"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newDraft(t, doubling, c.planted)
			p.wantFlaws(p.check(c.code, "p"), c.flaws)
		})
	}
}

func TestCheckLeavesTheMatrixAtTheDerivedLimit(t *testing.T) {
	// With one test, the run for the margin is a complete one too, and the newest.
	p := newDraft(t, doubling, files{"problem.yaml": "problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}",
		"submissions/time_limit_exceeded/spin.sh": script("spin", spins)}, files{"data/sample": "-", "data/secret/2.in": "-", "data/secret/2.ans": "-"})
	p.check(0, "p")
	if matrix := p.pzl("matrix", "p"); strings.Contains(matrix, "outdated") {
		t.Error(matrix)
	}
}
