package web

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"pzl/store/model"
)

// wantSincePassed checks which version, if any, a page calls the last to pass.
func (f *fixture) wantSincePassed(path string, want ...string) {
	f.t.Helper()
	if got := matches(`since (\S+), the last to pass`, f.get(path, http.StatusOK)); !slices.Equal(got, want) {
		f.t.Errorf("%s: the last to pass is %v, want %v", path, got, want)
	}
}

func (f *fixture) addAnswer(answer string) model.Revision {
	return f.addFiles(model.Import{Name: "revised", SourceDigest: answer}, sampleFile{"a.in", "1\n", answer})
}

func TestOnlyAPassThatComparesIsTheLastToPass(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	old := f.addAnswer("8\n")
	f.run(old, "sol", "1", nil)
	f.run(f.addAnswer("9\n"), "sol", "2", printing(model.WA, "8"))
	f.wantSincePassed("/case?set=revised&no=1")

	timed := f.addSet("timed", 1, model.Exact)
	f.run(timed, "slow", "1", func(r *model.Result) { r.Time = 300 * time.Millisecond })
	f.runAs(model.Run{Revision: timed, Limits: model.Limits{Time: 100 * time.Millisecond}}, "slow", "2", printing(model.TLE, ""))
	f.wantSincePassed("/case?set=timed&no=1")
	f.run(timed, "slow", "3", printing(model.TLE, ""))
	f.wantSincePassed("/case?set=timed&no=1", "slow@1")
}

// wantRemarks checks the history's Change column, from the newest version down.
func (f *fixture) wantRemarks(path string, want ...string) {
	f.t.Helper()
	if got := matches(`<td><strong>(?:<a [^>]*>)?([^<]*)`, f.get(path, http.StatusOK)); !slices.Equal(got, want) {
		f.t.Errorf("%s: the history says %q, want %q", path, got, want)
	}
}

func TestAnAttemptIsSetAgainstOneThatCompares(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	old, revised := f.addAnswer("8\n"), f.addAnswer("9\n")
	f.run(old, "sol", "1", nil)
	f.run(revised, "sol", "2", printing(model.WA, "8"))
	f.run(old, "sol", "3", printing(model.WA, "10"))
	f.wantRemarks("/runs/3/cases/1", "broke between sol@2 and here", "answer changed", "")
	f.wantSincePassed("/runs/3/cases/1", "sol@1")
}

func TestARegressionOnOneSeed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("seeded", 1, model.Exact)
	repeat := func(source string, firstSeed int, verdicts ...model.Verdict) {
		for i, verdict := range verdicts {
			f.runAs(model.Run{Revision: set, Seed: firstSeed + i, Seeds: len(verdicts)}, "sol", source, printing(verdict, "yes"))
		}
	}
	const path = "/case?set=seeded&no=1"
	f.run(set, "sol", "1", nil)
	repeat("2", 1, model.AC, model.WA, model.AC)
	f.get(path, http.StatusOK, `>sol@2 seed 2</a>, <a href="/runs/3">`, `title="Source changes since sol@1">broke here`)
	f.wantSincePassed(path, "sol@1")

	// It was broken already, though the version before passed on its last seed.
	repeat("3", 4, model.WA, model.AC)
	f.wantRemarks(path, "", "", "", "broke here", "", "")
	f.wantSincePassed(path, "sol@1")
}

func TestABreakInARangeSaysWhatWasCompared(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set, other := f.addSet("week3", 1, model.Exact), f.addSet("other", 1, model.Exact)
	f.run(set, "sol", "1", nil)
	f.run(other, "sol", "2", nil)
	f.run(set, "sol", "3", failEvery(1, "no"))
	f.run(other, "sol", "4", nil)
	f.run(other, "sol", "5", nil)
	f.get(f.firstCase(set, "sol", "6", nil), http.StatusOK,
		"against sol@1, as sol@2 has no comparable result", "against sol@3, as sol@4 to sol@5 have no comparable result")
}
