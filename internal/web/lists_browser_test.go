package web

import (
	"fmt"
	"testing"
)

const desktopWidth, phoneWidth = 1200, 390

// visit is a tab on the archive of addListExamples.
type visit struct {
	chromium
	site string
}

func (v visit) at(path string) {
	v.t.Helper()
	v.open(v.site + path)
}

// follow clicks, and waits for the page that comes of it.
func (v visit) follow(selector string) {
	v.t.Helper()
	v.until("window.left = true")
	v.click(selector)
	v.until("!window.left")
}

func (v visit) choose(selector, value string) {
	v.t.Helper()
	v.gives(fmt.Sprintf("(document.querySelector(%q).value = %q, document.querySelector(%[1]q).value)", selector, value), value)
}

func (v visit) pageIs(shown, firstCase string) {
	v.t.Helper()
	v.shows(".pager .note", shown)
	v.shows("main > .table:has(+ .pager) tbody tr:first-child th", firstCase)
}

func TestListsAndCharts(t *testing.T) {
	t.Parallel()
	path, f := findBrowser(t), newFixture(t)
	f.addListExamples()
	browser := startBrowser(t, path)
	for _, width := range []int64{desktopWidth, phoneWidth} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			tab := newTab(browser, t, width)
			for name, check := range map[string]func(visit){
				"FilteredListsPageBothWays": filteredListsPageBothWays, "ListAllKeepsTheComparison": listAllKeepsTheComparison,
				"TrendsKeepToOneSetOfTerms": trendsKeepToOneSetOfTerms, "SampledCountsSaySo": sampledCountsSaySo, "NothingIsCut": nothingIsCut,
				"ARunCanBeDropped": aRunCanBeDropped, "MistakesLeadOn": mistakesLeadOn, "ResultsSort": resultsSort,
				"ScoresPlotAgainstVariables": scoresPlotAgainstVariables, "SweepsPlot": sweepsPlot, "PointsShow": pointsShow,
				"TheMatrixLinksToEachResult": theMatrixLinksToEachResult,
			} {
				t.Run(name, func(t *testing.T) { check(visit{chromium{t, tab.ctx}, f.url}) })
			}
		})
	}
}

func filteredListsPageBothWays(v visit) {
	for _, path := range []string{"/runs/2?verdict=WA", "/compare?run=1&run=2&change=regressed"} {
		v.at(path)
		v.pageIs("1 to 50 of 133", "3")
		v.follow("[rel=last]")
		v.pageIs("101 to 133 of 133", "303")
		v.shows(".pager a", "First|‹ Previous")
		v.follow("[rel=prev]")
		v.pageIs("51 to 100 of 133", "153")
	}
	v.gives(`new URL(document.querySelector("tbody th a").href).searchParams.get("from")`, "/compare?change=regressed&from=153&run=1&run=2")
	v.at("/runs/3")
	v.follow("[rel=next]")
	v.pageIs("51 to 100 of 120", "321")
	v.follow("[rel=prev]")
	v.pageIs("1 to 50 of 120", "11")
}

func listAllKeepsTheComparison(v visit) {
	v.at("/compare?run=1&run=2&run=3")
	v.shows("h2 .aside", "the first 10 of 40 · list all|the first 10 of 12 · list all")
	v.follow("h2 .aside a")
	v.shows(".tabs [aria-current]", "sol@2 40|Regressed 40")
	v.shows(".warning", "Warning: run 3 is partial: it has 120 of 400 cases.")
	v.gives(`document.querySelectorAll("tbody tr").length`, "40")
	v.follow("#later a:last-child")
	v.shows("tbody th", "20|30|40|310|320|330|340|350|360|370|380|390")
}

func trendsKeepToOneSetOfTerms(v visit) {
	v.at(setURL("revised"))
	v.reads("#trends .note", "Left out: 1 version that ran under other terms")
	v.shows("#trends .chart:first-child .value", "60|50")
	v.at(setURL("swept"))
	v.shows("#trends .chart:first-child .version-name", "@1 T=20 K=1|@1 T=5 K=1|@1 T=10 K=1|@1 T=20 K=2|@1 T=5 K=2|@1 T=10 K=2")
	v.gives(`document.querySelectorAll("#trends .trend").length`, "0")
}

func sampledCountsSaySo(v visit) {
	v.at("/compare?run=20&run=21")
	v.reads(".chart .note", "counts only those in the sample")
	v.reads(".chart a title", "more of the sample here")
}

func nothingIsCut(v visit) {
	for _, path := range []string{
		"/", "/runs", "/cases?set=wide", setURL("swept"), setURL("marked"), "/runs/8", "/runs/8?sort=N", "/runs/8/plot", "/runs/2", "/runs/16",
		"/compare?run=4&run=7&run=8", "/compare?run=7&run=8&change=changed", "/compare?run=15&run=16", matrixURL("wide"), setURL("wide"),
	} {
		v.at(path)
		v.cutsNothing()
	}
	v.shows("#trends .chart:first-child .version-name", "simul…g-name-A@1|simul…g-name-A@2|simul…g-name-A@3|simul…g-name-A@4|simul…g-name-B@1")
	v.shows("#leaderboard tbody tr:last-child th", longName+"-B@1")
}

func aRunCanBeDropped(v visit) {
	v.at("/compare?run=4&run=5&run=6&run=7")
	v.follow("#runs tbody tr:nth-child(2) .drop")
	v.shows("#runs [data-label=Run]", "4|6|7")
	v.choose(".picker select", "")
	v.follow(".picker button")
	v.shows("#runs [data-label=Run]", "6|7")
	v.shows(".drop", "")
}

func mistakesLeadOn(v visit) {
	v.at("/compare?runs=1,2")
	v.shows("h1", "That cannot be shown")
	v.follow(".lone p a")
	v.shows("h1", "sol@2 against sol@1")
	v.at("/set?name=unran")
	v.shows(".lone p:first-of-type", `no set is called "unran"; did you mean unrun?`)
	v.follow(".lone p a")
	v.shows(".command", "pzl run unrun --engine FILE")
	v.at("/runs/99")
	v.shows(".lone p:first-of-type", "there is no run 99; pzl runs lists them")
	v.follow(".lone code a")
	v.shows("h1", "Runs")
}

func resultsSort(v visit) {
	v.at("/runs/2?verdict=failed&from=100")
	v.follow(`thead a[href*="sort=-time"]`)
	v.pageIs("1 to 50 of 133", "399")
	v.follow("[rel=last]")
	v.pageIs("101 to 133 of 133", "99")
	v.follow("[aria-sort=descending] a")
	v.pageIs("1 to 50 of 133", "3")
	v.follow(".tabs a")
	v.shows("[aria-sort=ascending]", "Time")
	v.at("/runs/8")
	for _, by := range []struct{ order, label, first string }{{"-N", "N", "99"}, {"steps", "steps", "940"}, {"message", "Message", "exit code 1"}} {
		v.choose("[name=sort]", by.order)
		v.follow("#order button")
		v.shows("#results tbody tr:first-child [data-label="+by.label+"]", by.first)
	}
}

func scoresPlotAgainstVariables(v visit) {
	v.at("/runs/8")
	v.shows("#plots a", "N|SHAPE|steps")
	v.follow("#plots a")
	v.shows("figcaption", "Score against N|CPU time against N")
	v.shows(".legend li", "failed|other cases")
	v.follow(".tabs a:nth-child(2)")
	v.shows(".chart:first-child text.middle:not(.title)", "grid|ring|tree")
	v.follow(".tabs a:nth-child(3)")
	v.gives(`document.querySelector('.chart a[href^="/runs/8/cases/2?"]').textContent`, "Case 2, steps=998: AC 4,612,024,690")
	v.gives(`(([a, b]) => [a.x > b.x, a.y > b.y])([2, 50].map((no) => document.querySelector('.chart a[href^="/runs/8/cases/' + no + '?"]').getBoundingClientRect()))`, "true,true")
	v.follow(".chart .point.bad:not(.legend *)")
	v.reads("h1", "Case 9")
}

func sweepsPlot(v visit) {
	v.at(setURL("swept"))
	v.shows("#sweeps figcaption", "Mean score against T|Mean score against K")
	v.shows("#sweeps .chart:first-child .legend li", "K=1 SAME=1|K=2 SAME=1")
	v.gives(`[...document.querySelectorAll("#sweeps .chart:first-child a:has(.series1)")].map((a) => a.textContent)`,
		"tune@1 T=5 K=2 SAME=1: 10,tune@1 T=10 K=2 SAME=1: 20,tune@1 T=20 K=2 SAME=1: 40")
	v.gives(`document.querySelectorAll("#sweeps .chart:first-child .trend").length`, "4")
	v.follow(`#sweeps a[href="/runs/12"] path`)
	v.reads("h1", "T=20 K=2")
}

func pointsShow(v visit) {
	v.at("/runs/16")
	v.reads(".figures", "Points30/100")
	v.shows("#points tbody tr", "small AC 30/30|large WA 0/70|In all WA 30/100")
	for _, path := range []string{setURL("marked"), "/compare?run=15&run=16"} {
		v.at(path)
		v.shows("[data-label=Points]", "100/100|30/100")
		v.shows("#points tbody tr:nth-child(2) td", "AC 70/70|WA 0/70")
	}
}

func theMatrixLinksToEachResult(v visit) {
	v.at(setURL("many"))
	v.follow(`a[href^="/matrix"]`)
	v.shows("#matrix thead a", "@1|@2|@3")
	v.shows("#versions [data-label=Finding]", "passes|caught by 133 cases|not counted: partial")
	const classes = `[...document.querySelectorAll("#matrix tbody tr:nth-child(%d) td:not(.name)")].map((td) => td.querySelector("a")?.className)`
	v.gives(fmt.Sprintf(classes, 3), "passed heat0,failed,")
	v.gives(fmt.Sprintf(classes, 50), "passed heat4,passed heat4,")
	v.gives(fmt.Sprintf(classes, 11), "passed heat0,passed heat0,open")
	v.follow(".tabs a:last-child")
	v.follow("[rel=last]")
	v.pageIs("101 to 133 of 133", "303")
	v.follow("#matrix .failed")
	v.gives(`location.pathname + " " + new URLSearchParams(location.search).get("from")`, "/runs/2/cases/303 /matrix?from=303&set=many&verdict=failed")
	v.at(matrixURL("swept")) // lower is better
	v.gives(fmt.Sprintf(classes, 1), "passed heat2,passed heat4,passed heat3,passed heat0,passed heat3,passed heat2")
	v.at(matrixURL("revised"))
	v.gives(fmt.Sprintf(classes, 1), "passed heat4,passed heat0,open")
	v.gives(fmt.Sprintf(classes, 3), "passed heat4,passed heat0,")
}
