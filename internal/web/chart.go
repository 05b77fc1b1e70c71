package web

import "math"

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

const dotShape = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"
