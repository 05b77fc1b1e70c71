// Package human words numbers for people. JSON and CSV carry them unrounded instead. It imports nothing of pzl.
package human

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// None stands where there is no figure.
const None = "-"

// Count groups the digits.
func Count[T int | int64](n T) string { return humanize.Comma(int64(n)) }

// Plural is a count with its noun, which must take a plain s.
func Plural[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// PlainPlural is Plural with the digits ungrouped, as line and case numbers beside it are.
func PlainPlural[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Score keeps a whole number whole, and otherwise about five significant digits.
func Score(x float64) string {
	size := math.Abs(x)
	switch {
	case size >= 1e18 || size < 1e-4 && x != 0:
		return strconv.FormatFloat(x, 'g', 5, 64)
	case size >= 1e4 || x == math.Trunc(x):
		return Count(int64(math.Round(x)))
	}
	scale := math.Pow(10, 4-math.Floor(math.Log10(size)))
	return humanize.Commaf(math.Round(x*scale) / scale)
}

// Signed is Score with a plus sign before a gain.
func Signed(x float64) string {
	if x > 0 {
		return "+" + strings.TrimPrefix(Score(x), "+")
	}
	return Score(x)
}

// Percent words a share, and never rounds one that falls short up to 100%.
func Percent(share float64) string {
	if share < 1 {
		share = min(share, 0.999)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}

// Ratio words how many times one figure is another.
func Ratio(ratio float64) string {
	if ratio >= 100 {
		return Score(math.Round(ratio)) + "×"
	}
	return significant(ratio) + "×"
}

// Rate words a count a second.
func Rate(rate float64) string {
	if rate >= 100 {
		return Count(int64(rate))
	}
	return significant(rate)
}

// Duration keeps three significant digits.
func Duration(d time.Duration) string {
	switch {
	case d < time.Microsecond:
		return fmt.Sprintf("%d ns", d)
	case d < time.Millisecond:
		return significant(float64(d)/1e3) + " µs"
	case d < time.Second:
		return significant(float64(d)/1e6) + " ms"
	case d < 100*time.Second:
		return significant(d.Seconds()) + " s"
	default:
		return d.Round(time.Second).String()
	}
}

// Memory words a peak in KiB, where zero means that none was measured.
func Memory(kb int64) string {
	if kb == 0 {
		return None
	}
	return Bytes(kb << 10)
}

// Bytes words a size in binary units.
func Bytes(n int64) string { return humanize.IBytes(uint64(n)) }

// Moment is a time to the minute, in the local zone.
func Moment(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func significant(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// BusyMachine is in the message of a TLE that waiting for a core can explain. Archives are searched for it.
const BusyMachine = "the machine was busy"
