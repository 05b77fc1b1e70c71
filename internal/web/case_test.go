package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

func TestALongTextIsWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// Past what a drawing reads, with characters and line ends across every boundary.
	answer := strings.Repeat("é€1234\r\n", 17<<20/11)
	output := answer + "\xff"
	f.run(f.addCase("long", answer, model.Checker{}), "sol", "", printing(model.WA, output))
	page := f.get("/runs/1/cases/1", http.StatusOK, "on line 1620527 of the output", `<mark>\xff</mark>`)
	if got := matches(`data-text="[^"]*part=(\w+)"`, page); !slices.Equal(got, []string{"input"}) {
		t.Errorf("%v expand in the page", got)
	}
	const path = "/case/text?no=1&run=1&part=output"
	if f.wantPlainText(path+"&download") != output {
		t.Error("the download is not the output's bytes")
	}
	if f.wantPlainText(path) != unixLines(answer)+`\xff` {
		t.Error("the text to read is not the output, spelled out")
	}
}

func TestOnlyALocalListIsAWayBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.run(f.addSet("week3", 2, model.Exact), "sol", "", nil)
	f.get("/runs/1/cases/1?from="+url.QueryEscape("/matrix?set=week3"), http.StatusOK, `<a href="/matrix?set=week3">Matrix</a></nav>`)
	for _, from := range []string{"//other.example/runs", "https://other.example/runs", `/\other.example`, "///other.example", "/\t/other.example", "javascript:other.example"} {
		page := f.get("/runs/1/cases/1?from="+url.QueryEscape(from), http.StatusOK, `<a href="/runs/1">Run 1</a></nav>`)
		if strings.Contains(page, "other.example") {
			t.Errorf("the page keeps %q", from)
		}
	}
}

func TestPartsThatCannotBeShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := sampleFile{"a.in", "1\n", "1\n"}
	f.run(f.addFiles(model.Import{Name: "week3"}, first), "sol", "1", nil)
	f.run(f.addFiles(model.Import{Name: "week3"}, sampleFile{"a.in", "1\n", "2\n"}, sampleFile{"b.in", "2\n", ""}), "sol", "2", nil)
	f.run(f.addSet("other", 1, model.Exact), "sol", "2", nil)
	f.get("/runs/2/cases/1?against=1", http.StatusOK, "different answers for this case")
	f.get("/runs/2/cases/2?against=1", http.StatusOK, "Run 1 has no result for this case")
	f.get("/runs/2/cases/1?against=3", http.StatusBadRequest, "run 3 is of other")
	f.get("/runs/2/cases/1?against=9", http.StatusNotFound, "no run 9")
	f.get("/case/drawing?set=week3&revision=1&no=1", http.StatusNotFound, "has been revised")
	f.get("/case/text?run=2&no=2&part=answer", http.StatusBadRequest, "case 2 has no answer")
	f.get("/case/text?run=2&no=2&part=stderr", http.StatusBadRequest, "must be input, answer or output")
	f.get("/engine?name=sol@2&against=sol@9", http.StatusNotFound, "sol@9")
}

func TestLaterRunsTakeTurnsInAReport(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("many", 40, model.Exact)
	runs := []model.Run{f.run(set, "sol", "1", nil), f.run(set, "sol", "2", failEvery(1, "no")), f.run(set, "sol", "3", failEvery(40, "no"))}
	report, _, err := Report(t.Context(), f.writer, runs)
	f.check(err)
	wantTexts(t, "the report", report, `id="run-2-case-1"`, `id="run-3-case-40"`)
}

func TestAReportDrawsTheSeedThatBroke(t *testing.T) {
	repeated := func(firstID int64, verdicts ...model.Verdict) (run model.Run, o model.Outcome) {
		o = model.Outcome{Verdict: slices.Max(verdicts), Repeats: &model.Repeats{}}
		for i, verdict := range verdicts {
			run.Repeats = append(run.Repeats, model.Run{ID: firstID + int64(i), Seed: i + 1})
			o.Repeats.Each = append(o.Repeats.Each, model.Outcome{Verdict: verdict})
		}
		return run, o
	}
	baseline, before := repeated(1, model.AC, model.WA, model.AC)
	later, after := repeated(4, model.AC, model.WA, model.WA)
	if a, b := tellingRepeats(baseline, later, before, after); a.ID != 3 || b.ID != 6 {
		t.Errorf("it draws runs %d and %d", a.ID, b.ID)
	}
}

func TestAnUnfinishedOutputIsNotSaidToAgreeInItsLastValue(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addCase("sum", "1\n7\n", model.Checker{})
	f.run(set, "sol", "1", printing(model.AC, "1\n7\n"))
	f.run(set, "sol", "2", printing(model.RE, "1\n5"))
	f.get("/runs/2/cases/1?against=1", http.StatusOK, "The outputs agree before the last value of an unfinished one")
}

func TestTheInputCommandNamesTheRunShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	second := sampleFile{"b.in", "second\n", "2\n"}
	f.run(f.addFiles(model.Import{Name: "grown"}, second), "sol", "", nil)
	f.addFiles(model.Import{Name: "grown"}, sampleFile{"a.in", "first\n", "1\n"}, second)
	f.get("/case?set=grown&no=2", http.StatusOK, ">pzl show grown 1 --input --run 1<")
	f.get("/case?set=grown&no=1", http.StatusOK, ">pzl show grown 1 --input<")
}

func TestWhereOutputsPartIsMarkedOrSpelledOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addCase("sum", "1 8\n", model.Checker{})
	f.run(set, "sol", "1", printing(model.WA, "1 9\n"))
	f.run(set, "sol", "2", printing(model.WA, "1 9 \n"))
	f.run(set, "sol", "3", printing(model.WA, "1 7\n"))
	f.run(set, "sol", "4", printing(model.TLE, ""))
	f.get("/runs/2/cases/1?against=1", http.StatusOK, `part on line 1, with "\n" on the left and " " on the right. That is not marked`)
	f.get("/runs/3/cases/1?against=1", http.StatusOK, "The outputs part on line 1.<")
	f.get("/runs/4/cases/1?against=1", http.StatusOK, "stopped before it printed a value")
}

func TestAnExcerptFromWithinALineSaysSo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	start := strings.Repeat("1 ", 500)
	page := f.get(f.firstCase(f.addCase("long", start+"2\n", model.Checker{}), "sol", "", printing(model.WA, start+"3\n")), http.StatusOK)
	if got := matches(`<span class="line">1</span><code>(.)`, page); !slices.Equal(got, []string{"t", "…", "…"}) {
		t.Errorf("the input, the answer and the output start with %q", got)
	}
}
