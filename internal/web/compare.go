package web

import (
	"cmp"
	"maps"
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
	Served    bool // there are other pages to link to
	Scored    bool
	Figures   []figuresRow
	Findings  []finding
	HasPoints bool
	Points    *pointsTable
}

type figuresRow struct {
	*report.Figures
	Label      string
	WithoutURL string // of the comparison of the other runs, if they make one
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

// Crowded reports whether its rows may be too long for a phone.
func (l changeList) Crowded() bool {
	return l.Scored || slices.ContainsFunc(l.Rows, func(row changeRow) bool { return row.Before.HasScore || row.After.HasScore })
}

type changeRow struct {
	report.Difference
	URL, BaselineURL string
}

// caseLinker gives the address of a run's case, or none.
type caseLinker func(runID, no int64) string

func newComparison(c *report.Comparison, spreads []Spread, served bool, linkTo caseLinker) comparison {
	v := comparison{Comparison: c, Served: served, Scored: c.Scale.Objective.Scored()}
	for i := range c.Runs {
		row := figuresRow{Figures: &c.Runs[i], Label: ui.Label(c, &c.Runs[i])}
		if served && len(c.Runs) > 2 {
			row.WithoutURL = compareURL(slices.Delete(comparedRuns(c), i, i+1)...)
		}
		v.Figures, v.HasPoints = append(v.Figures, row), v.HasPoints || hasPoints(row.Run)
	}
	for i := range spreads {
		v.Findings = append(v.Findings, v.finding(&c.Runs[i+1], &spreads[i], linkTo))
	}
	return v
}

// Aim says what makes a version better: in a set that is not scored, its points if it has any.
func (v comparison) Aim() string {
	if v.HasPoints && !v.Scored {
		return ui.DescribeRanking(v.Runs[len(v.Runs)-1].Run.Revision.Settings)
	}
	return ui.DescribeObjective(v.Scale.Objective)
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
	telling := make(map[int64]int64) // the repeat to show, by the number of a plotted case
	for _, d := range spread.Cases {
		_, after := tellingRepeats(v.Runs[0].Run, later.Run, d.Before, d.After)
		telling[d.After.CaseNo] = after.ID
	}
	caseURL := func(no int64) string { return linkTo(cmp.Or(telling[no], later.Run.ID), no) }
	f.Plots = plotter{ui.Label(v.Comparison, &v.Runs[0]), f.Label, spread, v.Shared, caseURL}.plots(v.Scale, later.Delta)

	versus := later.Delta
	ofChange := func(change report.Change) changeList {
		list := newChangeList(v.Comparison, later, capital(change.String()), versus.Examples[change], linkTo)
		list.Total = versus.Changes[change]
		if v.Served {
			list.AllURL = changeURL(v.Comparison, later, change)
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

func newChangeList(c *report.Comparison, later *report.Figures, title string, cases []report.Difference, linkTo caseLinker) changeList {
	list := changeList{Title: title, Baseline: ui.Label(c, &c.Runs[0]), Later: ui.Label(c, later), Scored: c.Scale.Objective.Scored()}
	for _, d := range cases {
		before, after := tellingRepeats(c.Runs[0].Run, later.Run, d.Before, d.After)
		list.Rows = append(list.Rows, changeRow{d, linkTo(after.ID, d.After.CaseNo), linkTo(before.ID, d.Before.CaseNo)})
	}
	return list
}

type compareView struct {
	layout
	Comparison comparison
	Picker     *picker
}

func comparePage(r *request) (view, error) {
	runs, err := r.comparedRuns()
	if err != nil {
		return nil, err
	}
	following, err := r.followUnfinished(runs...)
	if err != nil {
		return nil, err
	}
	if r.query.Has("change") {
		return changesPage(r, runs, following)
	}
	c, spreads, err := compareWithSpreads(r.ctx, r.archive, runs, examplesShown)
	if err != nil {
		return nil, err
	}
	v := compareView{
		layout:     layout{Template: "compare", Title: comparisonTitle(c), Section: "Sets", Trail: []link{{"Sets", "/"}, setLink(c.Set)}, Live: following},
		Comparison: newComparison(c, spreads, true, r.caseInList),
	}
	if v.Comparison.Points, err = newPointsTable(r.ctx, r.archive, runs...); err != nil {
		return nil, err
	}
	all, err := r.archive.Runs(r.ctx, model.RunFilter{SetID: runs[0].Revision.SetID})
	v.Picker = newPicker(all, runs)
	return v, err
}

// comparedRuns refuses an address that may name runs in some other way, rather than answer with ones that were not meant.
func (r *request) comparedRuns() ([]model.Run, error) {
	names := slices.DeleteFunc(slices.Clone(r.query["run"]), func(name string) bool { return name == "" })
	if r.query.Has("runs") {
		meant := maps.Clone(r.query)
		meant["run"] = append(names, strings.Split(strings.Join(r.query["runs"], ","), ",")...)
		return nil, misdirection{model.Inputf("a comparison takes no runs parameter, but one run for each"), r.at(meant, "runs")}
	}
	for _, name := range slices.Sorted(maps.Keys(r.query)) {
		if len(names) == 0 && !slices.Contains([]string{"run", "set", "change", "of", "from"}, name) {
			return nil, model.Inputf("a comparison takes no %q parameter; name its runs as in `/compare?run=1&run=2`", name)
		}
	}
	if len(names) == 1 || len(names) > maxCompared {
		return nil, model.Inputf("choose from 2 to %d runs, the baseline first; or none, for the last two", maxCompared)
	}
	runs, err := report.PickRuns(r.ctx, r.archive, names, r.query.Get("set"))
	if len(names) == 0 {
		// The ways on and back keep to these runs, though others may be the last two by then.
		for _, run := range runs {
			names = append(names, ui.RunIDs(run))
		}
		r.query["run"] = names
	}
	return runs, err
}

func comparisonTitle(c *report.Comparison) string {
	later := human.Plural(len(c.Runs)-1, "run")
	if len(c.Runs) == 2 {
		later = ui.Label(c, &c.Runs[1])
	}
	return later + " against " + ui.Label(c, &c.Runs[0])
}
