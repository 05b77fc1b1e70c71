package safetext

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, test := range []struct {
		escape     func(string) string
		text, want string
	}{
		{Line, "ª é 小", "ª é 小"},
		{Line, "a\x1b[2J\r\n\xff\u009b\u202e", `a\x1b[2J\r\n\xff\u009b\u202e`},
		{Block, "a\tb\n\a", "a\tb\n\\a"},
		{Cell, "=1+1", "'=1+1"},
		{Cell, " \t@SUM(A1)", "' \t@SUM(A1)"},
		{Cell, "-2+3", "'-2+3"},
		{Cell, "-2.5e3\n", "-2.5e3\n"},
		{Markdown, "a|b\n<i>[x](y)`", `a\|b\\n&lt;i&gt;\[x\](y)` + "\\`"},
		{Shell, "B/tests@1", "B/tests@1"},
		{Shell, "it's $HOME", `'it'\''s $HOME'`},
	} {
		if got := test.escape(test.text); got != test.want {
			t.Errorf("%q became %q, want %q", test.text, got, test.want)
		}
	}
}
