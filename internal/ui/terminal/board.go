package terminal

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"pzl/engine/picture"
	"pzl/internal/text/safetext"
)

// marks are the brackets around a marked cell.
var marks = map[picture.Mark]struct{ open, close string }{
	picture.Moved:   {"(", ")"},
	picture.Cleared: {"[", "]"},
	picture.Flawed:  {"<", ">"},
}

var tones = map[picture.Tone]string{picture.Hue1: "31", picture.Hue2: "32", picture.Hue3: "33", picture.Hue4: "34", picture.Hue5: "35", picture.Hue6: "36", picture.Hue7: "91"}

func glyph(c picture.Cell, dark bool) string {
	switch text := string(c.Glyph); {
	case c.Glyph == 0 && dark:
		return ":"
	case c.Glyph == 0:
		return "."
	case safetext.Line(text) != text:
		return "?"
	default:
		return text
	}
}

func style(c picture.Cell) string {
	switch {
	case c.Mark != picture.Unmarked:
		return strings.TrimSuffix(reverse+";"+tones[c.Tone], ";")
	case c.Glyph == 0:
		return faint
	}
	return tones[c.Tone]
}

// board gives each cell room for its own brackets if it can. A wider board has neighbours share
// brackets. Of one wider still only the marked part is shown, or, with no marks, its bare glyphs.
func (t terminal) board(b *picture.Board) []line {
	if b.Cols <= 0 || b.Rows <= 0 || len(b.Cells) < b.Rows*b.Cols {
		return nil
	}
	v := view{terminal: t, Board: b, pitch: 3}
	for _, label := range b.RowLabels {
		v.gutter = max(v.gutter, runewidth.StringWidth(safetext.Line(label))+1)
	}
	if v.gutter+v.pitch*b.Cols <= t.width {
		return v.window(0, b.Rows, 0, b.Cols)
	}
	v.pitch = 2
	perStrip := max(1, (t.width-v.gutter-1)/v.pitch)
	if perStrip >= b.Cols {
		return v.window(0, b.Rows, 0, b.Cols)
	}
	top, bottom, left, right := markedArea(b)
	if bottom == 0 {
		v.pitch, perStrip = 1, 2*perStrip
		top, bottom, left, right = 0, b.Rows, 0, b.Cols
	}
	var lines []line
	for from := left; from < right; from += perStrip {
		if from > left {
			lines = append(lines, line{})
		}
		lines = append(lines, v.window(top, bottom, from, min(from+perStrip, right))...)
	}
	if bottom-top < b.Rows || right-left < b.Cols {
		lines = append(lines, t.paragraph(fmt.Sprintf("the marked part of the %d×%d board", b.Rows, b.Cols), faint)...)
	}
	return lines
}

// markedArea is the rows and columns around the marked cells; all zero if there are none.
func markedArea(b *picture.Board) (top, bottom, left, right int) {
	const around = 3
	top, left = b.Rows, b.Cols
	for i, c := range b.Cells[:b.Rows*b.Cols] {
		if row, col := i/b.Cols, i%b.Cols; c.Mark != picture.Unmarked {
			top, bottom, left, right = min(top, row), row+1, min(left, col), max(right, col+1)
		}
	}
	if bottom == 0 {
		return 0, 0, 0, 0
	}
	return max(0, top-around), min(b.Rows, bottom+around), max(0, left-around), min(b.Cols, right+around)
}

// view is a board at one scale.
type view struct {
	terminal
	*picture.Board
	gutter int // the columns that row labels take
	pitch  int // the columns from one cell to the next
}

func (v view) window(top, bottom, left, right int) []line {
	var lines []line
	if len(v.ColLabels) >= right {
		lines = append(lines, v.heading(left, right))
	}
	for row := top; row < bottom; row++ {
		var l line
		if row < len(v.RowLabels) {
			v.add(&l, runewidth.FillLeft(safetext.Line(v.RowLabels[row]), v.gutter-1), faint)
		}
		l.padTo(v.gutter)
		last := picture.Unmarked
		for col := left; col < right; col++ {
			c := v.Cells[row*v.Cols+col]
			v.between(&l, last, c.Mark, col == left)
			v.add(&l, glyph(c, v.Chequered && (row+col)%2 == 1), style(c))
			last = c.Mark
		}
		v.bracket(&l, marks[last].close)
		lines = append(lines, l)
	}
	return lines
}

// heading ends each column's label above its cells, leaving out those that would touch.
func (v view) heading(left, right int) line {
	var l line
	for col := left; col < right; col++ {
		label := safetext.Line(v.ColLabels[col])
		start := v.gutter + (col-left)*v.pitch + 2 - runewidth.StringWidth(label)
		if v.pitch == 1 && col%5 != 0 {
			continue
		}
		if l.width == 0 || start > l.width {
			l.padTo(start)
			v.add(&l, label, faint)
		}
	}
	return l
}

// between writes what stands between two cells, or before the first.
func (v view) between(l *line, before, after picture.Mark, first bool) {
	switch {
	case first:
		v.bracket(l, marks[after].open)
	case v.pitch == 1:
	case v.pitch == 3:
		v.bracket(l, marks[before].close)
		v.bracket(l, marks[after].open)
	case before == after:
		v.bracket(l, "")
	case before == picture.Unmarked || after == picture.Unmarked:
		v.bracket(l, marks[before].close+marks[after].open)
	default:
		v.bracket(l, "|")
	}
}

// bracket writes one, or a space in its place.
func (v view) bracket(l *line, text string) {
	if text == "" {
		v.add(l, " ", "")
		return
	}
	v.add(l, text, bold)
}
