package web

import (
	"cmp"
	"fmt"
	"slices"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

const maxTrended = 40

// figure is one number of a version's standing.
type figure struct {
	name string
	unit unit
	of   func(report.Standing) float64
	axis func(low, high float64, u unit) axis
}

// over gives each version's value, and an axis that holds them.
func (f figure) over(versions []report.Standing) (values []float64, y axis) {
	for _, s := range versions {
		values = append(values, f.of(s))
	}
	return values, f.axis(slices.Min(values), slices.Max(values), f.unit)
}

// figuresOf puts first the figure that a set's ranking goes by.
func figuresOf(settings model.Settings, versions []report.Standing) (figures []figure) {
	toAll := func(low, _ float64, u unit) axis { return linearAxis(low, 1, u) }
	mean := figure{"Mean score", scoreUnit, func(s report.Standing) float64 { return s.Mean }, linearAxis}
	scored := settings.Objective.Scored()
	switch {
	case scored && settings.RankBy == model.ByRelative:
		figures = append(figures, figure{"Share of the best", shareUnit, func(s report.Standing) float64 { return s.Relative }, toAll})
	case scored && settings.RankBy == model.ByLog:
		figures = append(figures, figure{"Geometric mean", scoreUnit, func(s report.Standing) float64 { return s.GeometricMean }, linearAxis})
	case !slices.ContainsFunc(versions, func(s report.Standing) bool { return !hasPoints(s.Run) }):
		figures = append(figures, figure{"Points", scoreUnit, func(s report.Standing) float64 { return s.Run.Grade.Points }, linearAxis})
	case scored:
		figures = append(figures, mean)
	}
	figures = append(figures,
		figure{"Accepted", shareUnit, func(s report.Standing) float64 {
			return float64(s.Run.Tally[model.AC]) / float64(max(s.Run.Tally.Total(), 1))
		}, toAll},
		figure{"CPU time", timeUnit, func(s report.Standing) float64 { return float64(s.Run.Time) }, fittingAxis})
	if !scored && settings.Scoring == nil && slices.ContainsFunc(versions, func(s report.Standing) bool { return s.Run.Scored > 0 }) {
		mean.name = "Mean value given"
		figures = append(figures, mean)
	}
	return figures
}

// alikeVersions are the standings under the leader's terms, in the order of a history. No others belong on one axis with them.
func alikeVersions(history, standings []report.Standing) (alike []report.Standing) {
	for _, version := range history {
		at := slices.IndexFunc(standings, func(s report.Standing) bool { return s.Run.ID == version.Run.ID })
		if at >= 0 && version.Run.Terms().Unlike(standings[0].Run.Terms()) == 0 {
			alike = append(alike, standings[at])
		}
	}
	return alike
}

// trends are a set's figures from version to version.
type trends struct {
	Charts []chart
	Notes  []string
}

func newTrends(settings model.Settings, versions []report.Standing, leftOut int) (t trends) {
	if len(versions) > 0 && versions[0].Outdated != 0 && len(versions)+leftOut > 1 {
		t.Notes = append(t.Notes, "No version has run under the set's present terms; these ran "+ui.StandingRemark(versions[0])+".")
	}
	if leftOut > 0 {
		t.Notes = append(t.Notes, "Left out: "+human.Plural(leftOut, "version")+" that ran under other terms, whose figures do not compare.")
	}
	if len(versions) < 2 {
		return t
	}
	if len(versions) > maxTrended {
		t.Notes = append(t.Notes, fmt.Sprintf("The latest %d of %s versions.", maxTrended, human.Count(len(versions))))
		versions = versions[len(versions)-maxTrended:]
	}
	for _, f := range figuresOf(settings, versions) {
		t.Charts = append(t.Charts, trendChart(f, versions))
	}
	return t
}

func trendChart(f figure, versions []report.Standing) chart {
	values, y := f.over(versions)
	names := shortLabels(runsOf(versions), 16)
	widest := textWidth(slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(textWidth(a), textWidth(b)) }))
	slanted, below := (widest+8)*float64(len(versions)) > chartWidth-32-y.labelWidth(), 28.0
	if slanted {
		below += 0.7 * widest
		for i, name := range names { // the first few lean out to the left
			y.margin = max(y.margin, 0.7*textWidth(name)-float64(100+200*i)/float64(len(versions)))
		}
	}
	c := newChart(y.titled(f.name), 190+below, below, y, "")
	place := func(i int) (_, _ float64) {
		return c.x((float64(i) + 0.5) / float64(len(versions))), c.y(y.share(values[i]))
	}
	const bold = 1.2
	room := (c.right - c.left) / float64(len(versions))
	valuesFit := len(versions) <= 5 && !slices.ContainsFunc(values, func(x float64) bool { return bold*textWidth(f.unit.exact(x)) > room })
	lastOf := make(map[string]int) // a line is one engine with the same parameters
	for i, s := range versions {
		x, at := place(i)
		line := s.Run.Engine.Name + "\n" + paramsBut(s.Run, "")
		if before, ok := lastOf[line]; ok {
			fromX, fromY := place(before)
			c.line("trend", fromX, fromY, x, at)
		}
		lastOf[line] = i
		c.addVersion(s.Run, f.unit.exact(values[i]), layer{"version", dotShape}, x, at)
		if valuesFit {
			c.Labels = append(c.Labels, label{"value middle", f.unit.exact(values[i]), x, at - 17})
		}
		switch {
		case !slanted:
			c.Labels = append(c.Labels, label{"version-name middle", names[i], x, c.bottom + 17})
		case (len(versions)-1-i)%(len(versions)/15+1) == 0:
			c.Slanted = append(c.Slanted, label{"version-name end", names[i], x + 3, c.bottom + 12})
		}
	}
	return c
}

const ringShape = "m-8.5 0a8.5 8.5 0 1 0 17 0a8.5 8.5 0 1 0-17 0"

var failingKey = mark{layer: layer{"failing", "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0"}, link: link{Text: "fails some cases"}}

// addVersion rings a run that fails cases, since its figure may still be the best of the chart.
func (c *chart) addVersion(run model.Run, value string, look layer, x, y float64) {
	text := ui.RunLabel(run) + ": " + value
	if failed := run.Tally.Failed(); failed > 0 {
		text += "; fails " + human.Count(failed) + " of " + human.Plural(run.Tally.Total(), "case")
		c.Layers = append(c.Layers, layer{failingKey.Class, moveTo(x, y) + ringShape})
		if !slices.Contains(c.Legend, failingKey) {
			c.Legend = append(c.Legend, failingKey)
		}
	}
	c.Marks = append(c.Marks, mark{layer{look.Class, moveTo(x, y) + look.Path}, link{text, runURL(run.ID)}, true})
}

func runsOf(standings []report.Standing) (runs []model.Run) {
	for _, s := range standings {
		runs = append(runs, s.Run)
	}
	return runs
}
