package terminal_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pzl/engine/picture"
	"pzl/internal/ui/terminal"
)

// render also checks that colour adds nothing but colour.
func render(t *testing.T, width int, panels ...picture.Panel) string {
	t.Helper()
	var plain, coloured strings.Builder
	for out, colour := range map[*strings.Builder]bool{&plain: false, &coloured: true} {
		if err := terminal.Draw(out, picture.Drawing{Steps: 1, Panels: panels}, width, colour); err != nil {
			t.Fatal(err)
		}
	}
	stripped := regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(coloured.String(), "")
	if regexp.MustCompile(` +\n`).ReplaceAllString(stripped, "\n") != plain.String() || stripped == coloured.String() {
		t.Errorf("with colour %q, without %q", &coloured, &plain)
	}
	return plain.String()
}

func row(cols int, cleared ...int) picture.Panel {
	b := &picture.Board{Rows: 1, Cols: cols}
	for col := range cols {
		b.Cells = append(b.Cells, picture.Cell{Glyph: '0' + rune(col%10), Tone: picture.Hue1})
		b.ColLabels = append(b.ColLabels, strconv.Itoa(col))
	}
	for _, col := range cleared {
		b.Cells[col].Mark = picture.Cleared
	}
	return picture.Panel{Board: b}
}

func TestTerminal(t *testing.T) {
	spaced := picture.Panel{Title: "A\x1b", Text: &picture.Text{FirstLine: 9, Before: "a\r\nb", Marked: " ", After: "\x07\n"}}
	ended := picture.Panel{Title: "B", Text: &picture.Text{FirstLine: 1, Before: "c", MarkEnd: true}}
	for _, c := range []struct {
		name   string
		width  int
		panels []picture.Panel
		want   string
	}{
		{"roomy board", 20, []picture.Panel{row(4, 1, 2)}, " 0  1  2  3\n 0 [1][2] 3\n"},
		{"shared brackets", 20, []picture.Panel{row(8, 1, 2)}, " 0 1 2 3 4 5 6 7\n 0[1 2]3 4 5 6 7\n"},
		{"marked part", 40, []picture.Panel{row(50, 20)}, "17  19  21  23\n 7 8 9[0]1 2 3\nthe marked part of the 1×50 board\n"},
		{"bare glyphs", 20, []picture.Panel{row(12)}, " 0    5   10\n 012345678901\n"},
		{"side by side", 40, []picture.Panel{spaced, ended}, "A\\x1b       B\n 9 | a      1 | c<end>\n10 | b·\\a     |  ^^^^^\n   |  ^\n"},
		{"stacked", 20, []picture.Panel{ended, ended}, "B\n1 | c<end>\n  |  ^^^^^\n\nB\n1 | c<end>\n  |  ^^^^^\n"},
	} {
		if got := render(t, c.width, c.panels...); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.name, got, c.want)
		}
	}
}
