package generic_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pzl/engine"
	"pzl/engine/generic"
	"pzl/engine/internal/kindtest"
)

func scene(answer, output string) engine.Scene {
	return engine.Scene{Input: []byte("in\n"), Answer: []byte(answer), HasAnswer: true, Output: []byte(output), HasOutput: true}
}

func TestFirstDifference(t *testing.T) {
	long := strings.Repeat("é\n", 5000)
	for _, c := range []struct{ answer, output, inAnswer, inOutput, caption string }{
		{"1 22\n", "1  23\n", "22", "23", `on line 1 of the output: found "23", expected "22".`},
		{"1\n", "1 \n", "\n", " ", "found a space, expected a line break."},
		{"1\n", "1", "\n", "", "found the end of the text, expected a line break."},
		{"1\n", "1\n2\n", "", "2", `on line 2 of the output: found "2", expected the end of the text.`},
		{"5\n", "\n", "5", "", `The output is blank: expected "5".`},
		{"5\n6\n", "5\n", "6", "", `on line 2 of the output: found the end of the text, expected "6".`},
		{long + "a\n" + long, long + "b\n" + long, "a", "b", `on line 5001 of the output: found "b", expected "a".`},
	} {
		d := generic.Kind.Draw(scene(c.answer, c.output), 0)
		for i, want := range []string{c.inAnswer, c.inOutput} {
			if text := d.Panels[1+i].Text; text.Marked != want || text.MarkEnd != (want == "") || len(text.Before+text.After) > 100 {
				t.Errorf("%.20q against %.20q: %+v", c.output, c.answer, text)
			}
		}
		if !strings.HasSuffix(d.Caption, c.caption) {
			t.Errorf("the caption is %q, want %q", d.Caption, c.caption)
		}
	}
}

func TestNothingMarked(t *testing.T) {
	accepted, cut := scene("1.0", "1.00"), scene("10 20 3", "10 20  ")
	accepted.Accepted = true
	cut.Cut, cut.Output = true, []byte("10 20 34")
	for _, s := range []engine.Scene{accepted, cut, scene("1", "1")} {
		if got := kindtest.Render(t, generic.Kind, s, 0); strings.Contains(got, "^") {
			t.Errorf("got\n%s", got)
		}
	}
}

func FuzzDrawIsSafe(f *testing.F) {
	f.Add("1 2\r\n", "1 \x1b[2J\xff\u202e\n", false)
	f.Add(strings.Repeat("é", 900), strings.Repeat("\x80", 900), true)
	f.Fuzz(func(t *testing.T, answer, output string, cut bool) {
		s := scene(answer, output)
		s.Cut = cut
		got := kindtest.Render(t, generic.Kind, s, 0)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("unsafe text in %q", got)
		}
	})
}
