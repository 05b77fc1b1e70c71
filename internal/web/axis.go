package web

import (
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"pzl/internal/text/human"
)

// unit words the values of an axis: exactly, and briefly for ticks that are step apart.
type unit struct {
	exact func(x float64) string
	tick  func(x, step float64) string
	whole bool // it has no fractions
}

var (
	scoreUnit = unit{exact: human.Score, tick: shortNumber}
	countUnit = unit{exact: human.Score, tick: shortNumber, whole: true}
	timeUnit  = unit{exact: nanoseconds, tick: func(x, _ float64) string { return nanoseconds(x) }, whole: true}
	shareUnit = unit{exact: human.Percent, tick: func(x, step float64) string { return shortNumber(100*x, 100*step) + "%" }}
)

func nanoseconds(x float64) string {
	switch {
	case x == 0:
		return "0"
	case x < 0:
		return "-" + nanoseconds(-x)
	default:
		return human.Duration(time.Duration(math.Round(x)))
	}
}

func shortNumber(x, step float64) string {
	switch {
	case x == 0:
		return "0"
	case step >= 1e12 || step < 1e-7:
		return strconv.FormatFloat(x, 'g', 8, 64)
	case step >= 1e9:
		return humanize.Commaf(math.Round(x/1e9)) + "G"
	case step >= 1e6:
		return humanize.Commaf(math.Round(x/1e6)) + "M"
	case step >= 1e3:
		return humanize.Commaf(math.Round(x/1e3)) + "k"
	default:
		return humanize.Commaf(math.Round(x*1e9) / 1e9)
	}
}

// axis places values between 0 and 1.
type axis struct {
	low, high float64
	log       bool
	ticks     []tick
	margin    float64 // the least room to leave for its labels
}

type tick struct {
	value float64
	text  string
}

func plottable(x float64) float64 { return min(max(x, -MaxPlotted), MaxPlotted) }

// linearAxis covers the values with a few round ticks.
func linearAxis(low, high float64, u unit) axis {
	low, high = plottable(low), plottable(high)
	if size := math.Abs(high); high-low <= max(size*1e-9, 1/MaxPlotted) {
		low, high = min(low, 0), max(high, 0)
		if size <= 1/MaxPlotted {
			high = 1
		}
	}
	rough := (high - low) / 5
	if u.whole {
		rough = max(rough, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if factor*step >= rough {
			step *= factor
			break
		}
	}
	const slack = 1e-9 // keeps a rounding error from adding a tick
	first, last := math.Floor(low/step+slack), math.Ceil(high/step-slack)
	a := axis{low: first * step, high: last * step}
	for i := first; i <= last; i++ {
		a.ticks = append(a.ticks, tick{i * step, u.tick(i*step, step)})
	}
	return a
}

// fittingAxis is logarithmic where the values span so much that most would crowd into a corner.
func fittingAxis(low, high float64, u unit) axis {
	if low <= 0 || high < 200*low {
		if u.whole && low > 0.9*high {
			low = 0 // rounded times so close together would all read the same
		}
		return linearAxis(low, high, u)
	}
	return logAxis(low, high, u)
}

func logAxis(low, high float64, u unit) axis {
	first, last := int(math.Floor(math.Log10(max(low, 1/MaxPlotted)))), int(math.Ceil(math.Log10(plottable(high))))
	a := axis{low: math.Pow10(first), high: math.Pow10(last), log: true}
	for power := first; power <= last; power += (last-first)/6 + 1 {
		a.ticks = append(a.ticks, tick{math.Pow10(power), u.tick(math.Pow10(power), math.Pow10(power))})
	}
	return a
}

// titled says so of a logarithmic axis.
func (a axis) titled(title string) string {
	if a.log {
		return title + " (log scale)"
	}
	return title
}

func (a axis) share(x float64) float64 {
	x = min(max(x, a.low), a.high)
	if a.log {
		return (math.Log(x) - math.Log(a.low)) / (math.Log(a.high) - math.Log(a.low))
	}
	return (x - a.low) / (a.high - a.low)
}

// labelWidth is about how much room the longest tick takes.
func (a axis) labelWidth() float64 {
	width := a.margin
	for _, t := range a.ticks {
		width = max(width, textWidth(t.text))
	}
	return width
}

func textWidth(text string) float64 { return 7.2 * float64(utf8.RuneCountInString(text)) }
