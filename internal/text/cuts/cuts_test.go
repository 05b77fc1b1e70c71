package cuts

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestOfListDropsEveryItemAndNeverAll(t *testing.T) {
	for n := range 20 {
		items := make([]int, n)
		for i := range items {
			items[i] = i
		}
		singles := 0
		for cut := range OfList(items) {
			if len(cut) == 0 || len(cut) >= n || !slices.IsSorted(cut) {
				t.Fatalf("%v from %d items", cut, n)
			}
			if len(cut) == n-1 {
				singles++
			}
		}
		if n > 1 && singles < n {
			t.Errorf("%d of %d items are dropped alone", singles, n)
		}
	}
}

func TestOfTextKeepsCountsTrue(t *testing.T) {
	header := func(lines []string, i int) int {
		words := append(strings.Fields(lines[0]), "", "")
		n, _ := strconv.Atoi(words[i])
		return n
	}
	all := func(lines []string, ok func(string) bool) bool {
		return len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return !ok(line) })
	}
	tokens := func(n int) func(string) bool { return func(line string) bool { return len(strings.Fields(line)) == n } }
	letters := func(n int) func(string) bool { return func(line string) bool { return len(line) == n } }
	for _, c := range []struct {
		input, want string
		valid       func(lines []string) bool
	}{
		{"5\n9 8 X -6 5\n", "1\nX\n", func(l []string) bool { return len(l) == 2 && tokens(header(l, 0))(l[1]) }},
		{"3\n9 X 7\n4 5 6\n", "1\nX\n0\n", func(l []string) bool { return len(l) == 3 && all(l[1:], tokens(header(l, 0))) }},
		{"4\n1 2\n3 X\n5 6\n7 8\n", "1\n0 X\n", func(l []string) bool { return len(l) == 1+header(l, 0) && all(l[1:], tokens(2)) }},
		{"4\n1 2\n2 X\n3 4\n", "2\n0 X\n", func(l []string) bool { return len(l) == header(l, 0) && all(l[1:], tokens(2)) }},
		{"2 4\n..X.\n#..#\n", "1 1\nX\n", func(l []string) bool { return len(l) == 1+header(l, 0) && all(l[1:], letters(header(l, 1))) }},
		{"3\n...\n.X.\n..#\n", "1\nX\n", func(l []string) bool { return len(l) == 1+header(l, 0) && all(l[1:], letters(header(l, 0))) }},
		{"abcXdef\r\n", "X\n", func(l []string) bool { return len(l) == 1 }},
	} {
		best := c.input
		for before := ""; before != best; {
			before = best
			for cut := range OfText([]byte(best)) {
				if text := string(cut); strings.Contains(text, "X") && c.valid(strings.Split(strings.TrimSuffix(text, "\n"), "\n")) {
					best = text
					break
				}
			}
		}
		if best != c.want {
			t.Errorf("%q ends as %q, want %q", c.input, best, c.want)
		}
	}
}
