package web

import (
	"fmt"
	"math"
	"slices"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

// chart is a plot as SVG parts. It is chartWidth wide, which is about its size on a phone.
type chart struct {
	Title, Note   string
	Width, Height float64
	Layers        []layer
	Labels        []label
	Slanted       []label
	YTitle        *label
	Marks         []mark
	Legend        []mark

	left, right, top, bottom float64
}

const chartWidth = 400

// mark is a point or a bar, with the words that appear over it and the page that it leads to.
type mark struct {
	layer
	link
	Stop bool // the Tab key stops at it
}

// newChart draws a vertical axis, leaving room below for the other one.
func newChart(title string, height, below float64, y axis, yTitle string) chart {
	c := chart{Title: title, Width: chartWidth, Height: height, left: y.labelWidth() + 10, right: chartWidth - 22, top: 20, bottom: height - below}
	if yTitle != "" {
		c.left += 20
		c.YTitle = &label{"title middle", yTitle, -(c.top + c.bottom) / 2, 8}
	}
	for _, t := range y.ticks {
		at := c.y(y.share(t.value))
		c.line("grid", c.left, at, c.right, at)
		c.Labels = append(c.Labels, label{"end", t.text, c.left - 7, at})
	}
	return c
}

func (c *chart) x(share float64) float64 { return c.left + share*(c.right-c.left) }
func (c *chart) y(share float64) float64 { return c.bottom - share*(c.bottom-c.top) }

func (c *chart) line(class string, x1, y1, x2, y2 float64) {
	c.Layers = append(c.Layers, layer{class, moveTo(x1, y1) + "L" + coordinate(x2) + " " + coordinate(y2)})
}

func moveTo(x, y float64) string { return "M" + coordinate(x) + " " + coordinate(y) }

// addXAxis leaves out the labels that would touch.
func (c *chart) addXAxis(x axis, title string) {
	free := math.Inf(-1)
	for _, t := range x.ticks {
		at, half := c.x(x.share(t.value)), textWidth(t.text)/2
		c.line("grid", at, c.top, at, c.bottom+4)
		if at-half > free && at+half < c.Width+4 {
			c.Labels, free = append(c.Labels, label{"middle", t.text, at, c.bottom + 15}), at+half+4
		}
	}
	c.Labels = append(c.Labels, label{"title middle", title, c.x(0.5), c.bottom + 36})
}

const (
	dotShape   = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"
	maxTrended = 40
)

// trendCharts plots a set's versions in order. Figures under different terms do not belong on one axis.
func trendCharts(versions []report.Standing, terms model.Terms, scored bool) (charts []chart, note string) {
	all := len(versions)
	versions = slices.DeleteFunc(slices.Clone(versions), func(s report.Standing) bool { return s.Run.Terms().Unlike(terms) != 0 })
	if len(versions) < 2 {
		return nil, ""
	}
	if len(versions) < all {
		note = "Left out: " + human.Plural(all-len(versions), "version") + " that ran under other terms. "
	}
	if len(versions) > maxTrended {
		note += fmt.Sprintf("The latest %d of %s versions.", maxTrended, human.Count(len(versions)))
		versions = versions[len(versions)-maxTrended:]
	}
	var means, shares, times []float64
	for _, s := range versions {
		means, shares, times = append(means, s.Mean), append(shares, float64(s.Run.Tally[model.AC])/float64(max(s.Run.Tally.Total(), 1))), append(times, float64(s.Run.Time))
	}
	charts = []chart{
		trendChart("Accepted", versions, shares, shareUnit, linearAxis(slices.Min(shares), 1, shareUnit)),
		trendChart("CPU time", versions, times, timeUnit, fittingAxis(slices.Min(times), slices.Max(times), timeUnit)),
	}
	switch y := linearAxis(slices.Min(means), slices.Max(means), scoreUnit); {
	case scored:
		charts = slices.Insert(charts, 0, trendChart("Mean score", versions, means, scoreUnit, y))
	case slices.ContainsFunc(versions, func(s report.Standing) bool { return s.Run.Scored > 0 }):
		charts = append(charts, trendChart("Mean value given", versions, means, scoreUnit, y))
	}
	return charts, note
}

func trendChart(title string, versions []report.Standing, values []float64, u unit, y axis) chart {
	if y.log {
		title += " (log scale)"
	}
	oneEngine := !slices.ContainsFunc(versions, func(s report.Standing) bool { return s.Run.Engine.Name != versions[0].Run.Engine.Name })
	names, widest := make([]string, len(versions)), 0.0
	for i, s := range versions {
		names[i] = ui.RunLabel(s.Run)
		if oneEngine {
			names[i] = "@" + s.Run.Engine.Version
		}
		names[i] = ending(names[i], 16)
		widest = max(widest, textWidth(names[i]))
	}
	slanted, below := (widest+6)*float64(len(versions)) > chartWidth-90, 28.0
	if slanted {
		below += 0.7 * widest
	}
	c := newChart(title, 190+below, below, y, "")
	lastOf := make(map[string]int) // only versions of one engine are joined
	place := func(i int) (_, _ float64) {
		return c.x((float64(i) + 0.5) / float64(len(versions))), c.y(y.share(values[i]))
	}
	for i, s := range versions {
		x, at := place(i)
		if before, ok := lastOf[s.Run.Engine.Name]; ok {
			fromX, fromY := place(before)
			c.line("trend", fromX, fromY, x, at)
		}
		lastOf[s.Run.Engine.Name] = i
		c.Marks = append(c.Marks, mark{layer{"version", moveTo(x, at) + dotShape}, link{ui.RunLabel(s.Run) + ": " + u.exact(values[i]), runURL(s.Run.ID)}, true})
		if len(versions) <= 5 {
			c.Labels = append(c.Labels, label{"value middle", u.exact(values[i]), x, at - 13})
		}
		switch {
		case !slanted:
			c.Labels = append(c.Labels, label{"middle", names[i], x, c.bottom + 17})
		case (len(versions)-1-i)%(len(versions)/15+1) == 0:
			c.Slanted = append(c.Slanted, label{"end", names[i], x + 3, c.bottom + 12})
		}
	}
	return c
}

// ending keeps the end of a long name, where its version is.
func ending(name string, limit int) string {
	if letters := []rune(name); len(letters) > limit {
		return "…" + string(letters[len(letters)-limit+1:])
	}
	return name
}
