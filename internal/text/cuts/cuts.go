// Package cuts proposes smaller versions of a list, or of an input whose rules are not known.
// It cannot tell which of them are valid, and runs nothing.
package cuts

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// span is the items from first up to but not including end.
type span struct{ first, end int }

// spans yields the halves of n items, then the quarters, and so on down to each single one. None is all of them.
func spans(n int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for size := n / 2; size > 0; size = (size + 1) / 2 * min(1, size-1) {
			for end := n; end > 0; end -= size {
				if !yield(span{max(0, end-size), end}) {
					return
				}
			}
		}
	}
}

func without[T any](items []T, s span) []T { return slices.Concat(items[:s.first], items[s.end:]) }

// OfList yields a list without some of its items, the shortest first. It never yields an empty one.
func OfList[T any](items []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for s := range spans(len(items)) {
			if !yield(without(items, s)) {
				return
			}
		}
	}
}

// text is lines of tokens. A cut shares the lines that it leaves alone.
type text [][]string

// counters is how many of an input's first tokens are tried as the number of some later things.
const counters = 8

// OfText yields an input with fewer lines or tokens, or a number nearer to 0. As valid inputs
// tend to say how many things follow, the first cuts also lower a number that may count what they remove.
func OfText(input []byte) iter.Seq[[]byte] {
	var whole text
	for line := range strings.Lines(string(input)) {
		whole = append(whole, strings.Fields(line))
	}
	return func(yield func([]byte) bool) {
		for _, kind := range []iter.Seq[text]{whole.counted, whole.fewerLines, whole.fewerTokens, whole.lowerNumbers} {
			for cut := range kind {
				if !yield(cut.bytes()) {
					return
				}
			}
		}
	}
}

func (t text) bytes() (joined []byte) {
	for _, line := range t {
		joined = append(append(joined, strings.Join(line, " ")...), '\n')
	}
	return joined
}

// place is where a whole number stands.
type place struct{ line, token int }

func (t text) numbers(yield func(place, int) bool) {
	for i, line := range t {
		for j, token := range line {
			n, err := strconv.Atoi(token)
			if err == nil && strconv.Itoa(n) == token && !yield(place{i, j}, n) {
				return
			}
		}
	}
}

func (t text) with(at place, n int) text {
	changed := slices.Clone(t)
	changed[at.line] = slices.Clone(t[at.line])
	changed[at.line][at.token] = strconv.Itoa(n)
	return changed
}

func (t text) counted(yield func(text) bool) {
	tried := 0
	for at, n := range t.numbers {
		tried++
		if tried > counters || !t.countedBy(at, n, yield) {
			return
		}
	}
}

// countedBy takes a number for the length of later lines or words, for a count of lines, and for both, as of a square grid.
func (t text) countedBy(at place, n int, yield func(text) bool) bool {
	later := t[at.line+1:]
	hasWidth := slices.ContainsFunc(later, func(line []string) bool { return width(line) == n })
	if !hasWidth && n-1 > len(later) {
		return true
	}
	for s := range spans(n) {
		lowered := t.with(at, n-(s.end-s.first))
		bases := []text{lowered}
		if hasWidth {
			bases = append(bases, lowered.narrowed(at.line+1, n, s))
			if !yield(bases[1]) {
				return false
			}
		}
		// The lines come next or last. A tree has one fewer than it has nodes.
		for _, first := range slices.Compact([]int{at.line + 1, len(t) - n, len(t) - n + 1}) {
			if first <= at.line || first+s.end > len(t) {
				continue
			}
			for _, base := range bases {
				if !yield(without(base, span{first + s.first, first + s.end})) {
					return false
				}
			}
		}
	}
	return true
}

// width is the tokens of a line, or the letters of its only one.
func width(line []string) int {
	if len(line) == 1 {
		return len(line[0])
	}
	return len(line)
}

// narrowed takes some columns out of the lines, from one on, that have n.
func (t text) narrowed(from, n int, s span) text {
	changed := slices.Clone(t)
	for i := from; i < len(t); i++ {
		switch line := t[i]; {
		case width(line) != n:
		case len(line) == 1:
			changed[i] = []string{line[0][:s.first] + line[0][s.end:]}
		default:
			changed[i] = without(line, s)
		}
	}
	return changed
}

func (t text) fewerLines(yield func(text) bool) {
	for lines := range OfList(t) {
		if !yield(lines) {
			return
		}
	}
}

func (t text) fewerTokens(yield func(text) bool) {
	for i, line := range t {
		for s := range spans(width(line)) {
			if !yield(slices.Concat(t[:i], t[i:i+1].narrowed(0, width(line), s), t[i+1:])) {
				return
			}
		}
	}
}

func (t text) lowerNumbers(yield func(text) bool) {
	for at, n := range t.numbers {
		for _, lower := range slices.Compact([]int{0, 1, n / 2, n - n/4, n - max(-1, min(1, n))}) {
			nearer := n > 0 && lower < n || n < 0 && lower > n && lower <= 0
			if nearer && !yield(t.with(at, lower)) {
				return
			}
		}
	}
}
