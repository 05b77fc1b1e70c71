package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"pzl/engine/picture"
	"pzl/internal/text/safetext"
)

// textRow is one row on the screen: a line of the text, or a part of a long one.
type textRow struct {
	number    int64 // 0 if it continues the row above
	text      line
	underline line
}

// text numbers the lines, folds long ones, and puts carets under the marked part.
func (t terminal) text(text *picture.Text) []line {
	whole := text.Before + text.Marked + text.After
	digits := len(strconv.FormatInt(text.FirstLine+int64(strings.Count(whole, "\n")), 10))
	f := folder{terminal: t, room: t.width - digits - len(" | "), next: max(text.FirstLine, 1), atStart: true}
	f.write(text.Before, false)
	f.write(text.Marked, true)
	f.write(text.After, false)
	if text.MarkEnd {
		f.put("<end>", true)
	}
	if text.Cut {
		f.put("…", false)
	}

	var lines []line
	add := func(number string, body line) {
		var l line
		t.add(&l, fmt.Sprintf("%*s | ", digits, number), faint)
		l.join(body)
		lines = append(lines, l)
	}
	for _, row := range f.rows {
		if row.number > 0 {
			add(strconv.FormatInt(row.number, 10), row.text)
		} else {
			add("", row.text)
		}
		if row.underline.width > 0 {
			add("", row.underline)
		}
	}
	return lines
}

// folder breaks text into rows.
type folder struct {
	terminal
	room    int
	rows    []textRow
	next    int64 // the next line's number
	atStart bool  // of a line
}

func (f *folder) write(text string, marked bool) {
	for len(text) > 0 {
		_, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		text = text[size:]
		switch {
		case marked && char == " ":
			f.put("·", true)
		case marked && char == "\u00a0":
			f.put(`\u00a0`, true)
		case marked:
			f.put(safetext.Line(char), true)
		case char == "\n" || char == "\r" && strings.HasPrefix(text, "\n"):
			f.put("", false)
		default:
			f.put(safetext.Line(char), false)
		}
		f.atStart = char == "\n"
	}
}

// put adds what stands for one character.
func (f *folder) put(shown string, marked bool) {
	width := runewidth.StringWidth(shown)
	if f.atStart {
		f.rows = append(f.rows, textRow{number: f.next})
		f.next++
		f.atStart = false
	} else if f.rows[len(f.rows)-1].text.width+width > f.room {
		f.rows = append(f.rows, textRow{})
	}
	row := &f.rows[len(f.rows)-1]
	if !marked {
		f.add(&row.text, shown, "")
		return
	}
	row.underline.padTo(row.text.width)
	f.add(&row.underline, strings.Repeat("^", max(width, 1)), bold)
	f.add(&row.text, shown, reverse)
}
