// Package terminal draws a picture with characters. It knows no kind and no archive.
package terminal

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"pzl/engine/picture"
	"pzl/internal/text/safetext"
)

const (
	defaultWidth = 80
	minWidth     = 20
	panelGap     = 3
)

// The Select Graphic Rendition codes of ECMA-48.
const (
	bold    = "1"
	faint   = "2"
	reverse = "7"
)

// terminal is what a rendering may use.
type terminal struct {
	width  int
	colour bool
}

// line is a line of output and the columns it fills, which its escape sequences do not.
type line struct {
	text  string
	width int
}

// add appends text that is already safe, in a style if there is colour.
func (t terminal) add(l *line, text, style string) {
	l.width += runewidth.StringWidth(text)
	if t.colour && style != "" && text != "" {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	l.text += text
}

func (l *line) join(other line) {
	l.text += other.text
	l.width += other.width
}

func (l *line) padTo(width int) {
	missing := max(0, width-l.width)
	l.join(line{strings.Repeat(" ", missing), missing})
}

func widest(lines []line) int {
	width := 0
	for _, l := range lines {
		width = max(width, l.width)
	}
	return width
}

// Draw writes one step of a drawing for a terminal of the given width, or
// of 80 columns if that is 0. Every mark shows without colour.
func Draw(w io.Writer, d picture.Drawing, width int, colour bool) error {
	if width <= 0 {
		width = defaultWidth
	}
	t := terminal{max(width, minWidth), colour}
	lines := t.paragraph(d.Caption, "")
	var shelf []line // the panels that stand side by side
	for _, p := range d.Panels {
		block := t.panel(p)
		if len(shelf) > 0 && widest(shelf)+panelGap+widest(block) > t.width {
			lines = append(append(lines, shelf...), line{})
			shelf = nil
		}
		shelf = beside(shelf, block)
	}
	lines = append(append(lines, shelf...), t.legend(d.Legend)...)

	var out strings.Builder
	for _, l := range lines {
		fmt.Fprintln(&out, strings.TrimRight(l.text, " "))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func beside(left, right []line) []line {
	if len(left) == 0 {
		return right
	}
	edge := widest(left) + panelGap
	for i, l := range right {
		if i == len(left) {
			left = append(left, line{})
		}
		left[i].padTo(edge)
		left[i].join(l)
	}
	return left
}

func (t terminal) panel(p picture.Panel) []line {
	lines := t.paragraph(p.Title, bold)
	if p.Board != nil {
		lines = append(lines, t.board(p.Board)...)
	}
	if p.Text != nil {
		lines = append(lines, t.text(p.Text)...)
	}
	return append(lines, t.paragraph(p.Note, "")...)
}

// paragraph escapes text and breaks it between words.
func (t terminal) paragraph(text, style string) []line {
	if text == "" {
		return nil
	}
	var words []line
	for word := range strings.SplitSeq(safetext.Line(text), " ") {
		var l line
		t.add(&l, word, style)
		words = append(words, l)
	}
	return t.flow(words, 1)
}

// flow puts as many items on each line as fit.
func (t terminal) flow(items []line, gap int) []line {
	var lines []line
	for _, item := range items {
		if len(lines) == 0 || lines[len(lines)-1].width+gap+item.width > t.width {
			lines = append(lines, item)
			continue
		}
		last := &lines[len(lines)-1]
		last.padTo(last.width + gap)
		last.join(item)
	}
	return lines
}

func (t terminal) legend(keys []picture.Key) []line {
	items := make([]line, len(keys))
	for i, key := range keys {
		mark := marks[key.Cell.Mark]
		t.add(&items[i], mark.open, bold)
		t.add(&items[i], glyph(key.Cell, false), style(key.Cell))
		t.add(&items[i], mark.close, bold)
		t.add(&items[i], " "+safetext.Line(key.Meaning), "")
	}
	return t.flow(items, panelGap)
}
