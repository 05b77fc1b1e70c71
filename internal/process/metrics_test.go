package process

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pzl/store/model"
)

func scanInPieces(text string, size int) model.Vars {
	var s metricScanner
	for piece := range slices.Chunk([]byte(text), size) {
		_, _ = s.Write(piece)
	}
	return s.finish()
}

func TestMetricLines(t *testing.T) {
	long := strings.Repeat("9", 5000)
	for text, want := range map[string]string{
		"[DATA] steps = 7\n": "steps=7",
		"a\n \t[DATA]x=-1.5\r\nb\n[DATA]\ty\t=  two words": `x=-1.5 y="two words"`,
		"[DATA] a = 1\n[DATA] b = 2\n[DATA] a = 3\n":       "a=3 b=2",
		"found [DATA] a = 1\n[data] a = 1\n":               "",
		"[DATA]\n[DATA] a\n[DATA] a =\n[DATA] = 1\n":       "",
		"[DATA] a b = 1\n[DATA] \x1b = 1\n[DATA] \xff = 1": "",
		"[DATA] a = \x1b\xff":                              `a=\x1b\xff`,
		long + "[DATA] a = 1\n[DATA] b = 2":                "b=2",
		"[DATA] " + long + " = 1\n":                        "",
		"[DATA] a = " + long + "\n":                        "a=" + long[:maxMetricValue] + "…",
	} {
		for _, size := range []int{1, 3, 16, 1 << 16} {
			if got := scanInPieces(text, size).String(); got != want {
				t.Errorf("%.80q in pieces of %d: got %q, want %q", text, size, got, want)
			}
		}
	}
}

func TestMetricsAreBoundedInNumber(t *testing.T) {
	var text strings.Builder
	for i := range 3 * maxMetrics {
		fmt.Fprintf(&text, "[DATA] m%d = 1\n", i)
	}
	earlier := scanInPieces(text.String()+"[DATA] m0 = 2", 64)
	if len(earlier) != maxMetrics || earlier[0].Value != "2" {
		t.Fatalf("got %s", earlier)
	}
	before := slices.Clone(earlier)
	merged := MergeMetrics(earlier, scanInPieces("[DATA] new = 3\n[DATA] m99 = 4", 64))
	if len(merged) != maxMetrics || !strings.HasSuffix(merged.String(), "m97=1 m99=4 new=3") || !slices.Equal(earlier, before) {
		t.Errorf("got %s from %s", merged, earlier)
	}
}

func FuzzMetrics(f *testing.F) {
	f.Add("x\n[DATA] a = 1\r\n [DATA]b=é", uint8(2))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		whole, pieces := scanInPieces(text, len(text)+1), scanInPieces(text, int(size)+1)
		if !slices.Equal(whole, pieces) || !utf8.ValidString(whole.String()) {
			t.Errorf("got %q whole and %q in pieces", whole, pieces)
		}
	})
}
