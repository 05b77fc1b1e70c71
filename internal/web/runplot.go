package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

type runPlotView struct {
	layout
	Variables []tab
	Charts    []chart
	Command   string // that names features, for a run with nothing to plot against
}

// observation is a result with its value of the feature or metric.
type observation struct {
	model.Outcome
	at model.Var
}

// observations are those of a run, in a size that does not grow with it.
type observations struct {
	sample   sample[observation]
	failures []observation // the first, which are plotted whether sampled or not
	total    int64
}

// runPlotPage plots a run's scores and times against a feature or a metric.
func runPlotPage(r *request) (_ view, err error) {
	run, err := r.run()
	if err != nil {
		return nil, err
	}
	v := runPlotView{layout: layout{
		Template: "runPlot", Title: fmt.Sprintf("Plots of run %d: %s", run.ID, ui.RunLabel(run)), Section: "Runs",
		Trail: []link{{"Sets", "/"}, setLink(run.Revision.SetName), runLink(run.ID)},
	}}
	if v.Live, err = r.followUnfinished(run); err != nil {
		return nil, err
	}
	listing, err := report.Results(r.ctx, r.archive, run, report.ResultsOptions{NoRelative: true})
	if err != nil {
		return nil, err
	}
	names, by := variablesOf(listing.Features, listing.Metrics), r.query.Get("by")
	switch {
	case len(names) == 0:
		v.Command = r.command("edit", run.Revision.SetName, "--features", "N M")
		return v, nil
	case by == "":
		by = names[0]
	case !slices.Contains(names, by):
		return nil, model.Unknown("feature or metric", by, names)
	}
	for _, name := range names {
		v.Variables = append(v.Variables, tab{link{name, runPlotURL(run.ID, name)}, uncounted, name == by})
	}
	seen, err := observe(listing, by)
	if err != nil {
		return nil, err
	}
	measures := []measure{timeMeasure}
	if run.Scored > 0 {
		measures = slices.Insert(measures, 0, measure{name: "score", unit: scoreUnit, value: func(o *model.Outcome) (float64, bool) { return o.Score, o.HasScore }})
	}
	for _, m := range measures {
		v.Charts = append(v.Charts, seen.chart(r, run, m, by))
	}
	return v, nil
}

func observe(listing report.Listing, name string) (seen observations, _ error) {
	isFeature := slices.Contains(listing.Features, name)
	for row, err := range listing.Rows {
		if err != nil {
			return seen, err
		}
		vars := row.Metrics
		if isFeature {
			vars = row.Features
		}
		at, ok := vars.Get(name)
		if !ok {
			continue
		}
		o := observation{model.Outcome{CaseID: row.CaseID, CaseNo: row.CaseNo, Verdict: row.Verdict, HasScore: row.HasScore, Score: row.Score, Time: row.Time}, at}
		seen.total++
		seen.sample.offer(o.CaseID, &o)
		if o.Verdict.Failed() && len(seen.failures) < maxNotable {
			seen.failures = append(seen.failures, o)
		}
	}
	return seen, nil
}

var failedSymbol = mark{layer: symbols[regressedPoint].layer, link: link{Text: "failed"}}

func (seen observations) chart(r *request, run model.Run, m measure, by string) chart {
	title := capital(m.name) + " against " + by
	extra := slices.DeleteFunc(slices.Clone(seen.failures), func(o observation) bool { return seen.sample.has(o.CaseID) })
	all := slices.Concat(seen.sample.items, extra)
	plotted := slices.DeleteFunc(slices.Clone(all), func(o observation) bool {
		_, known := m.value(&o.Outcome)
		return !known
	})
	if len(plotted) == 0 {
		return chart{Title: title, Note: "No case to plot."}
	}
	var xs []model.Var
	low, high := math.Inf(1), math.Inf(-1)
	for _, o := range plotted {
		value, _ := m.value(&o.Outcome)
		xs, low, high = append(xs, o.at), min(low, value), max(high, value)
	}
	x, y := newVariableAxis(xs), fittingAxis(low, high, m.unit)
	c := newChart(y.titled(title), plotHeight, plotBelow, y, m.name)
	c.addXAxis(x.axis, x.titled(abridged(by, 30)))
	slices.SortStableFunc(plotted, func(a, b observation) int { return cmp.Compare(a.Verdict, b.Verdict) }) // failures lie on top
	var dots []dot
	for _, o := range plotted {
		value, _ := m.value(&o.Outcome)
		symbol := symbols[plainPoint]
		if o.Verdict.Failed() {
			symbol = failedSymbol
		}
		text := fmt.Sprintf("Case %d, %s=%s: %s %s", o.CaseNo, by, brief(40, o.at.Value), o.Verdict, m.unit.exact(value))
		dots = append(dots, dot{symbol, link{text, r.caseInList(run.ID, o.CaseNo)}, x.place(o.at), y.share(value)})
	}
	sampled := sampleSize{int64(len(seen.sample.items)), seen.total, len(extra), "failed"}
	notes := sampled.notes(c.addDots(dots, sampled))
	if lacking := run.Tally.Total() - seen.total; lacking > 0 {
		notes = append(notes, "Left out: "+human.Plural(lacking, "case")+" with no "+by+".")
	}
	if len(plotted) < len(all) {
		notes = append(notes, "Cases with no "+m.name+" are left out.")
	}
	c.Note = strings.Join(append(notes, m.note), " ")
	return c
}
