package web

import (
	"math"
	"slices"

	"pzl/internal/text/human"
)

// dot is a case in a scatter plot, at shares of its two axes.
type dot struct {
	symbol mark
	link
	x, y float64
}

// addDots draws dots of one sort on one spot as the first of them, and reports whether there were such.
func (c *chart) addDots(dots []dot, size sampleSize) (shared bool) {
	var others []int
	drawn := make(map[string]int)
	for _, d := range dots {
		if len(c.Legend) == 0 || c.Legend[0] != d.symbol {
			c.Legend = slices.Insert(c.Legend, 0, d.symbol)
		}
		point := mark{layer: layer{d.symbol.Class, moveTo(math.Round(c.x(d.x)), math.Round(c.y(d.y))) + d.symbol.Path}, link: d.link}
		if i, taken := drawn[point.Path]; taken {
			others[i]++
			if c.Marks[i].URL == "" && point.URL != "" {
				c.Marks[i] = point
			}
			continue
		}
		drawn[point.Path] = len(c.Marks)
		c.Marks, others = append(c.Marks, point), append(others, 0)
	}
	here := " more here"
	if size.partial() {
		here = " more of the sample here"
	}
	for i, count := range others {
		if count > 0 {
			c.Marks[i].Text += ", and " + human.Count(count) + here
		}
	}
	if len(c.Legend) == 1 && c.Legend[0] == symbols[plainPoint] {
		c.Legend = nil
	}
	return len(c.Marks) < len(dots)
}
