package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

const (
	maxSweeps = 3
	maxSeries = 6 // as many as have a colour and a shape
)

var seriesShapes = [maxSeries]string{
	dotShape, "m-3.2-3.2h6.4v6.4h-6.4z", "m0-4.5l4.3 7.5h-8.6z", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z", "m0 4.5l4.3-7.5h-8.6z", "m4.5 0l-7.5 4.3v-8.6z",
}

// sweep is one version's figure against each parameter that it has run with several values of.
type sweep struct {
	Version string
	Charts  []chart
}

// newSweeps has the latest first. The versions are under the same terms, and those of one engine version are together.
func newSweeps(settings model.Settings, versions []report.Standing) (sweeps []sweep, note string) {
	for len(versions) > 0 {
		engine := versions[len(versions)-1].Run.Engine
		first := slices.IndexFunc(versions, func(s report.Standing) bool { return s.Run.Engine.ID == engine.ID })
		charts := sweepCharts(settings, versions[first:])
		switch {
		case charts == nil:
		case len(sweeps) == maxSweeps:
			return sweeps, fmt.Sprintf("Only the sweeps of the latest %d versions are plotted.", maxSweeps)
		default:
			sweeps = append(sweeps, sweep{engine.Label(), charts})
		}
		versions = versions[:first]
	}
	return sweeps, ""
}

func sweepCharts(settings model.Settings, tried []report.Standing) (charts []chart) {
	var names []string
	for _, s := range tried {
		for _, param := range s.Run.Params {
			if !slices.Contains(names, param.Name) && slices.ContainsFunc(tried, func(other report.Standing) bool {
				v, ok := other.Run.Params.Get(param.Name)
				return ok && v != param
			}) {
				names = append(names, param.Name)
			}
		}
	}
	// Where every setting is as right as the others, what they differ in is time.
	figures := figuresOf(settings, tried)
	telling := slices.IndexFunc(figures, func(f figure) bool {
		return slices.ContainsFunc(tried, func(s report.Standing) bool { return f.of(s) != f.of(tried[0]) })
	})
	for _, name := range names {
		charts = append(charts, sweepChart(figures[max(telling, 0)], name, tried))
	}
	return charts
}

// paramsBut is the same text for runs that differ in at most one parameter.
func paramsBut(run model.Run, name string) string {
	others := slices.DeleteFunc(slices.Clone(run.Params), func(v model.Var) bool { return v.Name == name })
	for _, unknown := range run.Ambient {
		others = others.With(model.Var{Name: unknown, Value: "?"})
	}
	slices.SortFunc(others, func(a, b model.Var) int { return strings.Compare(a.Name, b.Name) })
	return others.String()
}

// otherNames are those of the parameters that any of the runs had, but one.
func otherNames(tried []report.Standing, but string) (names []string) {
	for _, s := range tried {
		names = append(names, s.Run.Ambient...)
		for _, param := range s.Run.Params {
			names = append(names, param.Name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == but })
}

func sweepChart(f figure, name string, all []report.Standing) chart {
	given := func(s report.Standing) model.Var {
		v, _ := s.Run.Params.Get(name)
		return v
	}
	tried := slices.DeleteFunc(slices.Clone(all), func(s report.Standing) bool { return given(s).Name == "" })
	var settings []model.Var
	var series []string
	for _, s := range tried {
		settings = append(settings, given(s))
		if others := paramsBut(s.Run, name); !slices.Contains(series, others) {
			series = append(series, others)
		}
	}
	x := newVariableAxis(settings)
	slices.SortStableFunc(tried, func(a, b report.Standing) int { return cmp.Compare(x.place(given(a)), x.place(given(b))) })
	values, y := f.over(tried)
	c := newChart(y.titled(f.name+" against "+name), 260, plotBelow, y, "")
	c.addXAxis(x.axis, x.titled(abridged(name, 30)))
	ends := make(map[int][2]float64)
	for i, s := range tried {
		line, look := slices.Index(series, paramsBut(s.Run, name)), layer{"version", dotShape}
		tone := ""
		if len(series) <= maxSeries {
			tone = fmt.Sprintf(" series%d", line)
			look = layer{look.Class + tone, seriesShapes[line]}
		}
		at := [2]float64{c.x(x.place(given(s))), c.y(y.share(values[i]))}
		if from, ok := ends[line]; ok {
			c.line("trend"+tone, from[0], from[1], at[0], at[1])
		}
		ends[line] = at
		c.addVersion(s.Run, f.unit.exact(values[i]), look, at[0], at[1])
	}
	switch {
	case len(series) > maxSeries:
		c.Note = "A line joins runs whose other parameters are the same. "
	case len(series) > 1:
		for line, others := range series {
			c.Legend = append(c.Legend, mark{layer: layer{fmt.Sprintf("version series%d", line), seriesShapes[line]}, link: link{Text: cmp.Or(others, "without "+strings.Join(otherNames(tried, name), " or "))}})
		}
	}
	if len(tried) < len(all) {
		c.Note += "Left out: " + human.Plural(len(all)-len(tried), "run") + " with no " + name + "."
	}
	return c
}
