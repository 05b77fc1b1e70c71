package web

import (
	"strings"

	"pzl/engine/picture"
	"pzl/internal/text/safetext"
)

// frame is one step of a drawing, ready for its template.
type frame struct {
	Step, Steps int
	Caption     string
	Panels      []panel
	Sides       []side // two results, which have Panels in common
	Legend      []key
}

func (frame) template() string { return "frame" }

type panel struct {
	Title, Note string
	Board       *board
	Text        *excerpt
}

type key struct {
	Board   *board
	Meaning string
}

func newFrame(d picture.Drawing) frame {
	f := frame{Step: d.Step, Steps: d.Steps, Caption: d.Caption}
	for _, p := range d.Panels {
		shown := panel{Title: p.Title, Note: p.Note}
		switch b := p.Board; {
		case p.Text != nil:
			shown.Text = newExcerpt(p.Text)
		case b != nil && b.Rows > 0 && b.Cols > 0 && len(b.Cells) >= b.Rows*b.Cols:
			shown.Board = newBoard(b, whole(b))
			if shown.Board.Large {
				f.Panels = append(f.Panels, withCloseUp(shown, b)...)
				continue
			}
		}
		f.Panels = append(f.Panels, shown)
	}
	for _, k := range d.Legend {
		cell := &picture.Board{Rows: 1, Cols: 1, Cells: []picture.Cell{k.Cell}}
		f.Legend = append(f.Legend, key{newBoard(cell, whole(cell)), k.Meaning})
	}
	return f
}

// excerpt is a text by lines, each in pieces that are marked or not.
type excerpt struct {
	Lines []textLine
	Cut   bool
}

type textLine struct {
	Number int64
	Pieces []piece
	Marked bool
}

type piece struct {
	Text   string
	Marked bool
}

// invisible spells out, inside a mark, what could not be seen there.
var invisible = strings.NewReplacer(" ", "·", "\u00a0", `\u00a0`)

func newExcerpt(t *picture.Text) *excerpt {
	e := &excerpt{Cut: t.Cut}
	atStart := true
	put := func(text string, marked bool) {
		if atStart {
			e.Lines = append(e.Lines, textLine{Number: max(t.FirstLine, 1) + int64(len(e.Lines))})
		}
		line := &e.Lines[len(e.Lines)-1]
		line.Pieces, line.Marked = append(line.Pieces, piece{text, marked}), line.Marked || marked
	}
	write := func(text string, marked bool) {
		for part := range strings.Lines(text) {
			if marked {
				put(invisible.Replace(safetext.Line(part)), true)
			} else {
				put(safetext.Block(strings.TrimSuffix(unixLines(part), "\n")), false)
			}
			atStart = strings.HasSuffix(part, "\n")
		}
	}
	if t.MidLine {
		write("…", false)
	}
	write(t.Before, false)
	write(t.Marked, true)
	write(t.After, false)
	if t.MarkEnd {
		put("<end>", true)
	}
	return e
}
