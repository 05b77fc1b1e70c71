package web

import (
	"fmt"
	"strings"
	"testing"

	"pzl/store/model"
)

func TestCasePages(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t, findBrowser(t))
	checks := map[string]func(*fixture, visit){
		"ThePlaceIsTheCheckers": thePlaceIsTheCheckers, "WholeTextsExpand": wholeTextsExpand, "FailuresAndTheWayBack": failuresAndTheWayBack,
		"APageKeepsToItsRun": aPageKeepsToItsRun, "TheDifferenceHoldsTheBreak": theDifferenceHoldsTheBreak,
		"OneBoardForTwoOutputs": oneBoardForTwoOutputs, "GamesStepTogether": gamesStepTogether, "OutputsSideBySide": outputsSideBySide, "Transcripts": transcriptsPart,
		"AStressFinding": aStressFinding, "AReportDrawsTheWorst": aReportDrawsTheWorst, "AReportPlaysBoth": aReportPlaysBoth,
		"AScorersPicture": aScorersPicture,
	}
	for _, width := range []int64{desktopWidth, phoneWidth} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			tab := newTab(browser, t, width)
			for name, check := range checks {
				t.Run(name, func(t *testing.T) {
					f := newFixture(t)
					check(f, visit{chromium{t, tab.ctx}, f.url})
				})
			}
		})
	}
}

// fitsTheWindow is for pages with texts, in which a long number has to wrap.
func (v visit) fitsTheWindow() {
	v.t.Helper()
	v.gives("document.documentElement.scrollWidth <= document.documentElement.clientWidth", "true")
}

var tolerant = model.Checker{Method: model.CheckTokens, Args: []string{"float_tolerance", "1e-6"}}

// halves has 100 lines of N.5, each a little off by some decimals, and one of them much off.
func halves(decimals string, wrongLine int) string {
	return numberedLines(100, func(no int) string {
		if no == wrongLine {
			return "0.25"
		}
		return fmt.Sprintf("%d.5%s", no, decimals)
	})
}

func thePlaceIsTheCheckers(f *fixture, v visit) {
	digits, flood := strings.Repeat("1234567890", 90)+"1234", strings.Repeat("123456\n", 20000)
	floats := f.firstCase(f.addCase("floats", halves("", 0), tolerant), "a", "", printing(model.WA, halves("0000001", 80)))
	long := f.firstCase(f.addCase("long", digits, model.Checker{}), "b", "", printing(model.WA, digits[:700]+"9"+digits[701:]))
	floods := f.addCase("floods", flood, model.Checker{})
	stopped := f.firstCase(floods, "c", "", printing(model.TLE, flood[:64<<10]))
	stoppedAndWrong := f.firstCase(floods, "d", "", printing(model.TLE, "654321"+flood[6:64<<10]))
	asked := f.firstCase(f.addCase("asked", "1", model.Checker{Method: model.CheckKattis, Program: shellProgram("exit 43")}), "e", "", printing(model.WA, "2"))

	for _, c := range []struct{ path, caption, marks string }{
		{floats, `First difference, on line 80 of the output: found "0.25", expected "80.5".`, "80.5|0.25"},
		{long, `First difference, on line 1 of the output, at byte 701: found "9", expected "1".`, "1|9"},
		{stopped, "After TLE the output is not judged, and pzl keeps only its first 64 KiB.", ""},
		{asked, "The checker does not say where the output is wrong.", ""},
	} {
		v.at(c.path)
		v.shows(".caption", c.caption)
		v.shows("mark", c.marks)
		v.fitsTheWindow()
	}
	v.at(stoppedAndWrong)
	v.shows("mark", "123456|654321")
}

func wholeTextsExpand(f *fixture, v visit) {
	output := halves("", 3) + "<b>the end</b>\x1b"
	path := f.firstCase(f.addCase("floats", halves("", 0), tolerant), "sol", "", printing(model.WA, output))

	v.at(path)
	v.click(".whole:nth-child(3) summary")
	v.reads(".whole:nth-child(3) pre", "100.5\n<b>the end</b>\\x1b")
	v.fitsTheWindow()
	v.follow(".whole:nth-child(2) .ways a")
	v.gives("document.contentType + document.body.textContent", "text/plain"+halves("", 0))
}

func failuresAndTheWayBack(f *fixture, v visit) {
	set := f.addSet("many", 200, model.Exact)
	f.run(set, "sol", "1", nil)
	f.run(set, "sol", "2", func(r *model.Result) {
		if r.CaseNo%3 == 0 {
			r.Verdict = []model.Verdict{model.WA, model.RE}[r.CaseNo%2]
		}
	})

	v.at("/runs/2?from=180&verdict=failed")
	v.follow("main > .table:has(+ .pager) tbody th a")
	v.shows(".history tbody th", "sol@2|sol@1")
	v.cutsNothing()
	for _, move := range [][2]string{{"#next-failure", "183 RE"}, {"[rel=prev]", "182 AC"}, {"#previous-failure", "180 WA"}, {"#previous-failure", "177 RE"}, {"#beside", "177 RE"}} {
		v.follow(move[0])
		v.shows("h1", "Case "+move[1])
	}
	v.follow(".trail a:last-child")
	v.gives("location.pathname + location.search", "/runs/2?from=180&verdict=failed")

	v.at("/cases?set=many")
	v.press("[name=no]", "73 \r")
	v.reads("h1", "Case 73")
}

func aPageKeepsToItsRun(f *fixture, v visit) {
	second := sampleFile{"b.in", "second\n", "2\n"}
	f.run(f.addFiles(model.Import{Name: "grown"}, second), "sol", "", nil)
	f.addFiles(model.Import{Name: "grown"}, sampleFile{"a.in", "first\n", "1\n"}, second)

	v.at("/case?set=grown&no=2")
	v.shows("#input-command", "pzl show grown 1 --input --run 1")
	v.click(".whole summary")
	v.reads(".whole pre", "second")
	v.at("/runs/1/cases/1")
	v.shows("#input-command", "pzl show grown 1 --input --run 1")

	set := f.addGame("game", "6 IIOT")
	f.run(set, "old", "", printing(model.AC, "0:0 0:4 0:8"))
	v.at(caseURL(set.SetName, 1))
	f.run(set, "new", "", printing(model.WA, "0:0 0:8"))
	v.click("[data-go=back]")
	v.reads(".caption", "Move 2 of 3, piece I:")
	v.at(caseURL(set.SetName, 1))
	v.reads(".caption", "Move 2 of 2, piece I, illegal")
	v.gives(`[...document.querySelectorAll(".viewport .labels .middle")].map((label) => label.textContent).join("")`, "0123456789>>")
	v.fitsTheWindow()
}

func theDifferenceHoldsTheBreak(f *fixture, v visit) {
	set, other := f.addSet("week3", 1, model.Exact), f.addSet("other", 1, model.Exact)
	f.run(set, "sol", "right()\n", nil)
	f.run(other, "sol", "wrong()\n", nil) // the break comes in a version that never ran the case
	f.run(set, "sol", "wrong()\ntidy()\n", failEvery(1, "no"))
	latest := f.firstCase(set, "sol", "wrong()\ntidy()\nmore()\n", failEvery(1, "no"))

	v.at(latest)
	v.shows(".history strong a", "broke between sol@2 and here")
	v.follow(".history strong a")
	v.shows(".removed, .added", "-right()|+wrong()|+tidy()")
	v.at(latest)
	v.follow("#since-passed")
	v.shows(".removed, .added", "-right()|+wrong()|+tidy()|+more()")
	v.choose("[name=against]", "sol@2")
	v.follow(".difference button")
	v.shows(".difference h2, .removed, .added", "Difference from sol@2|+tidy()|+more()")
	v.fitsTheWindow()
}

// addPartingGames has two runs of 40 moves and 30, which part at move 23.
func (f *fixture) addPartingGames() (before, after model.Run) {
	set, row := f.addGame("game", "8 "+strings.Repeat("O", 40)), "0:0 0:2 0:4 0:6 0:8 "
	scoring := func(score float64, moves string) func(*model.Result) {
		return func(r *model.Result) {
			r.HasScore, r.Score, r.Output = true, score, model.Content{Bytes: []byte(moves)}
		}
	}
	before = f.run(set, "sol", "1", scoring(800, strings.Repeat(row, 8)))
	return before, f.run(set, "sol", "2", scoring(600, strings.Repeat(row, 4)+"0:0 0:2 0:8 0:6 0:4 "+row))
}

// playGames starts from where the games of addPartingGames part.
func playGames(b driver) {
	b.reads(".parting", "They part at move 23.")
	b.reads(".side:first-child .caption", "Move 23 of 40")
	b.click("[data-go=forward]")
	b.reads(".side:first-child .caption", "Move 24 of 40")
	b.reads(".side:last-child .caption", "Move 24 of 30")
	b.until(`document.querySelector(".speed").value = "30"`)
	b.click(".play")
	b.reads(".side:first-child .caption", "Move 40 of 40")
	b.reads(".side:last-child .caption", "Ended at step 30.")
	b.reads(".play", "Play")
	b.click(".parting [data-go]")
	b.reads(".side:last-child .caption", "Move 23 of 30")
}

func gamesStepTogether(f *fixture, v visit) {
	f.addPartingGames()

	v.at("/compare?run=1&run=2")
	v.follow(`tbody th a[href^="/runs/2/cases/1"]`)
	v.follow("#beside")
	v.shows(".side h4", "sol@1 AC 800 run 1|sol@2 AC 600 run 2")
	v.gives(`new Set([...document.querySelectorAll(".side .board")].map((b) => b.getBoundingClientRect().top)).size`, "1")
	v.cutsNothing()
	playGames(v)
	// In one go, so that no replay can end in between: choosing a step pauses.
	v.gives(`[".play", "[data-go=first]"].map((s) => (document.querySelector(s).click(), document.querySelector(".play").textContent))`, "Pause,Play")
	v.reads(".side:first-child .caption", "40 pieces on a field")
}

func outputsSideBySide(f *fixture, v visit) {
	set := f.addCase("floats", halves("", 0), tolerant)
	f.run(set, "sol", "1", printing(model.AC, halves("0000002", 0)))
	f.run(set, "sol", "2", printing(model.WA, halves("0000001", 80)))

	v.at("/runs/2/cases/1")
	v.follow(".history .beside")
	v.shows(".parting", "The outputs part on line 80.")
	v.shows(".stage figcaption", "Input|Answer|Output|Output")
	v.shows("mark", "80.5|80.50000002|0.25")
	v.shows(".parted mark", "80.50000002")
	v.shows(".whole summary", "Input 10 B|Answer 492 B|Output of sol@1 1.2 KiB|Output of sol@2 1.2 KiB")
	v.fitsTheWindow()
}

func oneBoardForTwoOutputs(f *fixture, v visit) {
	set := f.addFiles(model.Import{Name: "queen", Kind: "queen"}, sampleFile{name: "queen.in", input: "4 4 6 2"})
	f.run(set, "sol", "1", printing(model.AC, "1"))
	f.run(set, "sol", "2", printing(model.WA, "2"))

	v.at("/runs/2/cases/1?against=1")
	v.gives(`document.querySelectorAll(".viewport .board").length`, "1")
	v.shows(".parting, .side .caption", "The outputs differ.|output 1|output 2")
	v.cutsNothing()
}

func transcriptsPart(f *fixture, v visit) {
	interactor := model.Checker{Method: model.CheckKattis, Program: shellProgram("exit 42")}
	set := f.addFiles(model.Import{Name: "guess", Declared: model.Settings{Protocol: model.Protocol{Interactor: interactor}}}, sampleFile{name: "1.in", input: "7"})
	saying := func(verdict model.Verdict, transcript string) func(*model.Result) {
		return func(r *model.Result) { r.Verdict, r.Process = verdict, &model.Process{Transcript: []byte(transcript)} }
	}
	f.run(set, "sol", "1", saying(model.AC, "> 5\n< more\n> 7\n< right\n"))
	f.run(set, "sol", "2", saying(model.WA, "> 5\n< more\n> <b>9\n# Pass 2\n"))

	v.at("/runs/2/cases/1")
	v.shows(".transcript .solution code", "5|<b>9")
	v.shows(".transcript .judge code, .transcript .remark", "more|Pass 2")
	v.shows(".whole summary", "Input 1 B")
	v.follow("#beside")
	v.shows(".transcript .parts code", "7|<b>9")
	v.cutsNothing()
}

func aStressFinding(f *fixture, v visit) {
	file := sampleFile{"seed-41-2.in", "5 1\n", "6\n"}
	f.addFiles(model.Import{Name: "sum"}, file)
	f.addFiles(model.Import{Name: "found", Origin: "stress:/sum"}, file)

	v.at("/case?set=found&no=1")
	v.shows(".finding strong", "41")
	v.cutsNothing()
	v.follow(".finding a")
	v.shows("h1", "sum")
	v.at("/case?set=sum&no=1")
	v.shows(".finding", "")
}

func aReportDrawsTheWorst(f *fixture, v visit) {
	set := f.addSet("many", 50, model.Maximise)
	before := f.run(set, "sol", "1", func(r *model.Result) { r.HasScore, r.Score = true, float64(r.CaseNo) })
	report := f.reportFile(before, f.run(set, "sol", "2", printing(model.WA, "no")))

	v.open(report)
	v.gives(`[...document.querySelectorAll(".stepper")].map((s) => s.id).filter((_, i) => i % 29 === 0)`, "run-2-case-50,run-2-case-21")
	v.gives(`[...new Set([...document.querySelectorAll(".charts:first-of-type .chart > svg .point")]
			.map((p) => [p.parentElement.matches("a"), getComputedStyle(p).fill === "none"].join()))].sort().join(" ")`, "false,true true,false")
	v.fitsTheWindow()
}

func playReport(b driver) {
	const caption = ".stage > :not([hidden]) .side:first-child .caption"
	b.reads(caption, "Move 23 of 40")
	b.click("[data-go=back]")
	b.reads(caption, "Move 22 of 40")
	b.until(`document.querySelector(".speed").value = "30"`)
	b.click(".play")
	b.reads(caption, "Move 40 of 40")
	b.click(".parting [data-go]")
	b.reads(".stage > :not([hidden]) .side:last-child .caption", "Move 23 of 30")
}

func aReportPlaysBoth(f *fixture, v visit) {
	report := f.reportFile(f.addPartingGames())

	v.open(report)
	playReport(v)
	v.fitsTheWindow()
}
