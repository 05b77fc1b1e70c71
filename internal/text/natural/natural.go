// Package natural orders file names as people count: 1, 2, 10. It reads no folder, and imports nothing of pzl.
package natural

import (
	"cmp"
	"strings"
)

// Compare orders slash-separated paths one element at a time. Runs of digits
// compare by value and letter case only breaks ties, so only equal paths give 0.
func Compare(a, b string) int {
	for a != b {
		x, restA, deeperA := strings.Cut(a, "/")
		y, restB, deeperB := strings.Cut(b, "/")
		switch {
		case x != y:
			return cmp.Or(compareNames(strings.ToLower(x), strings.ToLower(y)), strings.Compare(x, y))
		case !deeperA:
			return -1
		case !deeperB:
			return 1
		}
		a, b = restA, restB
	}
	return 0
}

func compareNames(a, b string) int {
	for a != "" && b != "" {
		n, m := digits(a), digits(b)
		if n > 0 && m > 0 {
			x, y := strings.TrimLeft(a[:n], "0"), strings.TrimLeft(b[:m], "0")
			if c := cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y)); c != 0 {
				return c
			}
			a, b = a[n:], b[m:]
			continue
		}
		if a[0] != b[0] {
			return cmp.Compare(a[0], b[0])
		}
		a, b = a[1:], b[1:]
	}
	return cmp.Compare(len(a), len(b))
}

func digits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
