package natural

import (
	"cmp"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	sorted := strings.Fields("01.in 1.in 2.in 10.in 99999999999999999999999.in a a/2 a/10 a-1 a2 a10 B b c")
	for i, a := range sorted {
		for j, b := range sorted {
			if got := Compare(a, b); got != cmp.Compare(i, j) {
				t.Errorf("Compare(%q, %q) = %d", a, b, got)
			}
		}
	}
}
