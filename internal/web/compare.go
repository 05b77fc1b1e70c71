package web

import (
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

const (
	examplesShown = 10
	maxCompared   = 20
)

// comparison is the part that the served page and the report file share.
type comparison struct {
	*report.Comparison
	Served   bool // there are other pages to link to
	Scored   bool
	Figures  []figuresRow
	Findings []finding
}

type figuresRow struct {
	*report.Figures
	Label string
}

// finding is one later run against the baseline.
type finding struct {
	Label, Headline, Tone string
	Facts                 []ui.Fact
	Regressed             *changeList
	Plots                 []plotPair
	Lists                 []changeList
}

// changeList is cases that differ in one way.
type changeList struct {
	Title, Baseline, Later string
	Scored                 bool
	Rows                   []changeRow
	Total                  int64 // 0 for a list of the largest
	AllURL                 string
}

type changeRow struct {
	report.Difference
	URL, BaselineURL string
}

// caseLinker gives the address of a run's case, or none.
type caseLinker func(runID, no int64) string

var changeNames = map[report.Change]string{
	report.Regressed: "regressed", report.Fixed: "fixed", report.Changed: "changed", report.AnswerChanged: "answer-changed",
	report.TermsChanged: "terms-changed", report.Unchanged: "unchanged",
}

func newComparison(c *report.Comparison, spreads []Spread, served bool, linkTo caseLinker) comparison {
	v := comparison{Comparison: c, Served: served, Scored: c.Scale.Objective.Scored()}
	for i := range c.Runs {
		v.Figures = append(v.Figures, figuresRow{&c.Runs[i], ui.Label(c, &c.Runs[i])})
	}
	for i := range spreads {
		v.Findings = append(v.Findings, v.finding(&c.Runs[i+1], &spreads[i], linkTo))
	}
	return v
}

func (v comparison) finding(later *report.Figures, spread *Spread, linkTo caseLinker) finding {
	f := finding{Label: ui.Label(v.Comparison, later), Headline: ui.Headline(v.Comparison, later), Tone: toneLevel, Facts: ui.Facts(v.Comparison, later)}
	switch v.Conclude(later) {
	case report.Better:
		f.Tone = toneGood
	case report.Worse:
		f.Tone = toneBad
	}
	if v.Shared == 0 {
		return f
	}
	f.Plots = plotter{ui.Label(v.Comparison, &v.Runs[0]), f.Label, spread, v.Shared, func(no int64) string { return linkTo(later.Run.ID, no) }}.plots(v.Scale)

	versus := later.Delta
	ofChange := func(change report.Change) changeList {
		list := newChangeList(v.Comparison, later, capital(change.String()), versus.Examples[change], linkTo)
		list.Total = versus.Changes[change]
		if v.Served {
			list.AllURL = changeURL(v.Runs[0].Run, later.Run, change)
		}
		return list
	}
	if versus.Changes[report.Regressed] > 0 {
		f.Regressed = new(ofChange(report.Regressed))
	}
	f.Lists = slices.DeleteFunc([]changeList{
		newChangeList(v.Comparison, later, "Largest losses", versus.Drops, linkTo),
		newChangeList(v.Comparison, later, "Largest gains", versus.Gains, linkTo),
		ofChange(report.Fixed), ofChange(report.AnswerChanged), ofChange(report.TermsChanged), ofChange(report.Changed),
	}, func(list changeList) bool { return len(list.Rows) == 0 })
	// Where the largest changes are listed, the first few by number would add nothing.
	if last := len(f.Lists) - 1; len(versus.Drops)+len(versus.Gains) > 0 && versus.Changes[report.Changed] > 0 {
		f.Lists[last].Rows = nil
	}
	return f
}

func changeURL(baseline, later model.Run, change report.Change) string {
	return compareURL(baseline, later) + "&change=" + changeNames[change]
}

func newChangeList(c *report.Comparison, later *report.Figures, title string, cases []report.Difference, linkTo caseLinker) changeList {
	list := changeList{Title: title, Baseline: ui.Label(c, &c.Runs[0]), Later: ui.Label(c, later), Scored: c.Scale.Objective.Scored()}
	for _, d := range cases {
		list.Rows = append(list.Rows, changeRow{d, linkTo(later.Run.ID, d.After.CaseNo), linkTo(c.Runs[0].Run.ID, d.Before.CaseNo)})
	}
	return list
}

type compareView struct {
	layout
	Comparison comparison
	Picker     *picker
}

func comparePage(r *request) (view, error) {
	names := slices.DeleteFunc(slices.Clone(r.query["run"]), func(name string) bool { return name == "" })
	if len(names) == 1 || len(names) > maxCompared {
		return nil, model.Inputf("choose from 2 to %d runs, the baseline first; or none, for the last two", maxCompared)
	}
	runs, err := report.PickRuns(r.ctx, r.archive, names, r.query.Get("set"))
	if err != nil {
		return nil, err
	}
	if r.query.Has("change") {
		return changesPage(r, runs)
	}
	c, spreads, err := compareWithSpreads(r.ctx, r.archive, runs, examplesShown)
	if err != nil {
		return nil, err
	}
	all, err := r.archive.Runs(r.ctx, model.RunFilter{SetID: runs[0].Revision.SetID})
	return compareView{
		layout{Template: "compare", Title: comparisonTitle(c), Section: "Sets", Trail: []link{{"Sets", "/"}, setLink(c.Set)}},
		newComparison(c, spreads, true, runCaseURL), newPicker(all, runs),
	}, err
}

func comparisonTitle(c *report.Comparison) string {
	later := human.Plural(len(c.Runs)-1, "run")
	if len(c.Runs) == 2 {
		later = ui.Label(c, &c.Runs[1])
	}
	return later + " against " + ui.Label(c, &c.Runs[0])
}

type changesView struct {
	layout
	Filters []tab
	List    changeList
	Pager   pager
}

// changesPage lists all the cases of one change, a page at a time.
func changesPage(r *request, runs []model.Run) (view, error) {
	changes := []report.Change{report.Regressed, report.Fixed, report.Changed, report.AnswerChanged, report.TermsChanged, report.Unchanged}
	at := slices.IndexFunc(changes, func(change report.Change) bool { return strings.EqualFold(changeNames[change], r.query.Get("change")) })
	if at < 0 || len(runs) != 2 {
		return nil, model.Inputf("change goes with two runs, and is one of regressed, fixed, changed, answer-changed, terms-changed and unchanged")
	}
	from, err := r.from()
	if err != nil {
		return nil, err
	}
	c, cases, err := listChanges(r.ctx, r.archive, runs[0], runs[1], changes[at], from-1, pageLength+1)
	if err != nil {
		return nil, err
	}
	v := changesView{layout: layout{
		Template: "changes", Title: comparisonTitle(c), Section: "Sets",
		Trail: []link{{"Sets", "/"}, setLink(c.Set), {"Comparison", compareURL(runs[0], runs[1])}},
	}}
	counts := c.Runs[1].Delta.Changes
	for i, change := range changes {
		if counts[change] > 0 || i == at {
			v.Filters = append(v.Filters, tab{link{capital(change.String()), changeURL(runs[0], runs[1], change)}, counts[change], i == at})
		}
	}
	window := caseWindow{from, counts[changes[at]], counts[changes[at]] == runs[1].Revision.Cases}
	cases, v.Pager = cut(r, window, cases, func(d report.Difference) int64 { return d.After.CaseNo })
	v.List = newChangeList(c, &c.Runs[1], "", cases, runCaseURL)
	return v, nil
}
