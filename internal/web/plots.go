package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

const (
	plotHeight = 340
	plotBelow  = 46
	maxBars    = 30
)

// measure is what a pair of plots shows of each case.
type measure struct {
	name        string
	unit        unit
	differences *Histogram
	value       func(*model.Outcome) (_ float64, known bool)
	// gain says how good a difference is. It is nil where neither way is better.
	gain func(difference float64) float64
	note string
	// compares is false of a case that is left out, and leftOut says so where there are any.
	compares func(*report.Difference) bool
	leftOut  string
}

var timeMeasure = measure{
	name: "CPU time", unit: timeUnit, note: "Cases that ran in one batch share its time equally.",
	value:    func(o *model.Outcome) (float64, bool) { return float64(o.Time), true },
	compares: func(d *report.Difference) bool { return !d.CutOff },
}

// plotPair is a scatter plot and a histogram of one measure.
type plotPair struct {
	Name   string
	Charts []chart
}

// plotter draws a later run against the baseline.
type plotter struct {
	baseline, later string
	spread          *Spread
	shared          int64
	caseURL         func(no int64) string
}

// plots puts first the measure that says most: the score, unless it is an exact set's and never differs.
func (p plotter) plots(scale report.Scale, versus *report.Delta) (pairs []plotPair) {
	scored := scale.Objective.Scored()
	scores := measure{name: "value", unit: scoreUnit, differences: &p.spread.Scores, value: func(o *model.Outcome) (float64, bool) {
		return scale.Value(o), scored || o.HasScore
	}}
	if scored {
		scores.name, scores.gain = "score", scale.Gain
	}
	scores.compares = func(d *report.Difference) bool { return d.Compares }
	if versus.Uncompared > 0 {
		scores.leftOut = "Left out: " + human.Plural(versus.Uncompared, "case") + " that cannot be compared."
	}
	times := timeMeasure
	if cutOff := versus.Timing().CutOff; cutOff > 0 {
		times.leftOut = "Left out: " + human.Plural(cutOff, "case") + " that timed out, as the time limits differ."
	}
	times.differences = &p.spread.Times
	measures := []measure{times}
	if scored || p.spread.Scores.NonZero > 0 {
		measures = []measure{scores, times}
	}
	for _, m := range measures {
		pairs = append(pairs, plotPair{m.name, []chart{p.scatter(m), p.histogram(m)}})
	}
	return pairs
}

// symbols are the sorts of point, in the order they are drawn, so that the last lie on top.
var symbols = []mark{
	plainPoint:     {layer: layer{"point level", dotShape}, link: link{Text: "other cases"}},
	betterPoint:    {layer: layer{"point good", "m0-5l4.8 8.4h-9.6z"}, link: link{Text: "better"}},
	worsePoint:     {layer: layer{"point bad", "m0 5l4.8-8.4h-9.6z"}, link: link{Text: "worse"}},
	fixedPoint:     {layer: layer{"point good", "m-1.7-6h3.4v4.3h4.3v3.4h-4.3v4.3h-3.4v-4.3h-4.3v-3.4h4.3z"}, link: link{Text: "fixed"}},
	regressedPoint: {layer: layer{"point bad", "m0-2.4l3-3l2.4 2.4l-3 3l3 3l-2.4 2.4l-3-3l-3 3l-2.4-2.4l3-3l-3-3l2.4-2.4z"}, link: link{Text: "regressed"}},
}

const (
	plainPoint = iota
	betterPoint
	worsePoint
	fixedPoint
	regressedPoint
)

type point struct {
	symbol        int
	caseNo        int64
	before, after float64
}

func (m measure) points(cases []report.Difference) (points []point) {
	for _, d := range cases {
		before, hadOne := m.value(&d.Before)
		after, hasOne := m.value(&d.After)
		p := point{plainPoint, d.After.CaseNo, before, after}
		switch {
		case !hadOne || !hasOne:
			continue
		case d.Change == report.Regressed:
			p.symbol = regressedPoint
		case d.Change == report.Fixed:
			p.symbol = fixedPoint
		case m.gain != nil && m.gain(after-before) > 0:
			p.symbol = betterPoint
		case m.gain != nil && m.gain(after-before) < 0:
			p.symbol = worsePoint
		}
		points = append(points, p)
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(a.symbol-b.symbol, cmp.Compare(a.caseNo, b.caseNo)) })
	return points
}

func (p plotter) scatter(m measure) chart {
	title := capital(m.name) + " of each case"
	cases := slices.DeleteFunc(slices.Clone(p.spread.Cases), func(d report.Difference) bool { return !m.compares(&d) })
	points := m.points(cases)
	if len(points) == 0 {
		return chart{Title: title, Note: sentences("No case to plot.", m.leftOut)}
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, at := range points {
		low, high = min(low, at.before, at.after), max(high, at.before, at.after)
	}
	both := fittingAxis(low, high, m.unit)
	c := newChart(both.titled(title), plotHeight, plotBelow, both, p.name(p.later, "the later run", 34))
	c.addXAxis(both, p.name(p.baseline, "the baseline", 34))
	c.line("diagonal", c.left, c.bottom, c.right, c.top)
	var dots []dot
	for _, at := range points {
		text := fmt.Sprintf("Case %d: %s → %s", at.caseNo, m.unit.exact(at.before), m.unit.exact(at.after))
		dots = append(dots, dot{symbols[at.symbol], link{text, p.caseURL(at.caseNo)}, both.share(at.before), both.share(at.after)})
	}
	size := sampleSize{int64(p.spread.Sampled), p.shared, len(p.spread.Cases) - p.spread.Sampled, "changed"}
	notes := append([]string{"On the dashed line the two are equal."}, size.notes(c.addDots(dots, size))...)
	if len(points) < len(cases) {
		notes = append(notes, "Cases with no "+m.name+" in one of the runs are left out.")
	}
	c.Note = sentences(append(notes, m.leftOut, m.note)...)
	return c
}

// name shortens one of the two labels, or gives its role if it would not fit or they would then read alike.
func (p plotter) name(label, role string, limit int) string {
	short := abridgedLabel(label, limit)
	if utf8.RuneCountInString(short) > limit || abridgedLabel(p.baseline, limit) == abridgedLabel(p.later, limit) {
		return role
	}
	return short
}

func (p plotter) histogram(m measure) chart {
	title := "Differences in " + m.name
	bins := m.differences.Bins(maxBars)
	switch {
	case len(bins) > 0:
	case m.leftOut == "":
		return chart{Title: title, Note: "There are none."}
	case m.differences.Zero == 0:
		return chart{Title: title, Note: sentences("No case to plot.", m.leftOut)}
	default:
		return chart{Title: title, Note: sentences("There are none among the cases that compare.", m.leftOut)}
	}
	m.unit.whole = m.unit.whole || !m.differences.fractional
	tallest := slices.MaxFunc(bins, func(a, b Bin) int { return cmp.Compare(a.Count, b.Count) })
	x, y := linearAxis(bins[0].Low, bins[len(bins)-1].High, m.unit), linearAxis(0, float64(tallest.Count), countUnit)
	c := newChart(title, plotHeight, plotBelow, y, "cases")
	c.addXAxis(x, p.name(p.later, "the later run", 19)+" − "+p.name(p.baseline, "the baseline", 19))
	for _, bin := range bins {
		if bin.Count == 0 {
			continue
		}
		tone := toneLevel
		if m.gain != nil && m.gain(bin.Low+bin.High) > 0 {
			tone = toneGood
		} else if m.gain != nil {
			tone = toneBad
		}
		left, right := c.x(x.share(bin.Low)), c.x(x.share(bin.High))
		top := min(c.y(y.share(float64(bin.Count))), c.bottom-3) // one case in a million still shows
		c.Marks = append(c.Marks, mark{
			layer{"bar " + tone, fmt.Sprintf("%sV%sh%sV%sz", moveTo(left+0.5, c.bottom), coordinate(top), coordinate(max(right-left-1, 2)), coordinate(c.bottom))},
			link{fmt.Sprintf("%s from %s to %s; the furthest is case %d", human.Plural(bin.Count, "case"),
				m.unit.exact(bin.Low), m.unit.exact(bin.High), bin.CaseNo), p.caseURL(bin.CaseNo)}, true,
		})
	}
	zero := c.x(x.share(0))
	c.line("diagonal", zero, c.top-4, zero, c.bottom)
	width := m.unit.exact(bins[0].High - bins[0].Low)
	c.Note = fmt.Sprintf("All %s that differ, in bins %s wide", human.Count(m.differences.NonZero), width)
	if m.differences.NonZero == 1 {
		c.Note = "The one case that differs, in a bin " + width + " wide"
	}
	if m.differences.Zero == 1 {
		c.Note += "; the other one is equal"
	} else if m.differences.Zero > 1 {
		c.Note += "; the other " + human.Count(m.differences.Zero) + " are equal"
	}
	switch {
	case m.gain == nil:
		c.Note += "."
	case m.gain(1) > 0:
		c.Note += ". Right of zero is better."
	default:
		c.Note += ". Left of zero is better."
	}
	c.Note = sentences(c.Note, m.leftOut)
	return c
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), " ")
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
