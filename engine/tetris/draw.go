package tetris

import (
	"cmp"
	"fmt"
	"slices"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/engine/picture"
	"pzl/internal/text/textio"
)

const (
	maxReplayed = 3    // steps that a terminal prints in full
	maxExcerpt  = 2000 // bytes shown of a text that is no blocks
)

// side is the answer or the output, as far as it can be drawn.
type side struct {
	title   string
	ties    []tie
	text    []byte
	problem string // why text is not blocks of this position
}

// pair is one step: a tie of each side, or nil where a side has none to set against the other's.
type pair [2]*tie

func (s pair) differs() bool { return s[0] == nil || s[1] == nil || *s[0] != *s[1] }

func (k kind) Draw(scene engine.Scene, step int) picture.Drawing {
	p, err := parsePosition(scene.Input)
	if err != nil {
		return picture.Drawing{Steps: 1, Caption: err.Error()}
	}
	var sides []side
	if scene.HasAnswer {
		sides = append(sides, p.side("Expected", scene.Answer))
	}
	if scene.HasOutput {
		sides = append(sides, p.side("Actual", k.Expand(scene.Input, scene.Output)))
	}
	if len(sides) == 0 {
		return p.drawAlone()
	}
	steps := pairUp(sides)
	if step < 0 || step >= len(steps) {
		step = len(steps) - 1
	}
	rows := p.field.Height()
	for _, s := range sides {
		for _, t := range s.ties {
			rows = max(rows, t.cells.top())
		}
	}
	d := picture.Drawing{Steps: len(steps), Step: step, Replay: len(steps) <= maxReplayed}
	d.Caption = p.caption(sides, steps, step)
	for i, s := range sides {
		d.Panels = append(d.Panels, p.panel(s, steps[step][i], min(rows+1, height)))
	}
	d.Legend = tetromino.Legend(p.piece, d.Panels)
	return d
}

func (p *position) drawAlone() picture.Drawing {
	view := tetromino.View{Field: p.field}
	panels := []picture.Panel{
		{Title: "Field", Board: view.Board(min(p.field.Height()+4, height))},
		{Title: "Piece", Board: p.piece.Board()},
	}
	return picture.Drawing{
		Steps: 1, Replay: true, Caption: fmt.Sprintf("Piece %c, to be placed", p.piece.Letter()),
		Panels: panels, Legend: tetromino.Legend(p.piece, panels),
	}
}

func (p *position) side(title string, text []byte) side {
	s := side{title: title, text: text}
	s.ties, s.problem = p.parseTies(nil, textio.Clean(text))
	if s.problem != "" {
		s.ties = nil
	}
	slices.SortStableFunc(s.ties, inReadingOrder)
	return s
}

// pairUp returns at least one step. Those on which the sides agree come first, then the
// differences backwards, so that a terminal, which prints the last step, shows the first difference.
func pairUp(sides []side) []pair {
	var agreed []pair
	var left [2][]*tie
	for i, s := range sides {
		for k := range s.ties {
			left[i] = append(left[i], &s.ties[k])
		}
	}
	left[1] = slices.DeleteFunc(left[1], func(actual *tie) bool {
		i := slices.IndexFunc(left[0], func(expected *tie) bool { return expected.cells == actual.cells })
		if i >= 0 {
			agreed = append(agreed, pair{left[0][i], actual})
			left[0] = slices.Delete(left[0], i, i+1)
		}
		return i >= 0
	})
	steps := agreed
	for k := range max(len(left[0]), len(left[1])) {
		var s pair
		for i := range left {
			if k < len(left[i]) {
				s[i] = left[i][k]
			}
		}
		steps = append(steps, s)
	}
	if len(steps) == 0 {
		return []pair{{}}
	}
	if len(sides) == 1 {
		return steps
	}
	different := slices.DeleteFunc(slices.Clone(steps), func(s pair) bool { return !s.differs() })
	slices.Reverse(different)
	return append(slices.DeleteFunc(steps, pair.differs), different...)
}

func (p *position) caption(sides []side, steps []pair, step int) string {
	s, what := steps[step], ""
	switch {
	case sides[len(sides)-1].problem != "", sides[0].problem != "":
		what = "the text does not show placements on this field"
	case len(sides) == 1 || !s.differs():
		what = fmt.Sprintf("tie %d of %d", find(sides[0].ties, s[0].cells)+1, len(sides[0].ties))
		if len(sides[0].ties) == 1 {
			what = "one placement"
		}
	case s[1] == nil:
		what = "the output lacks this tie"
	case s[0] == nil:
		what = "the output has a placement too many"
	case s[0].cells == s[1].cells:
		what = "the counts differ"
	default:
		what = "the placements differ"
	}
	return fmt.Sprintf("Piece %c: %s", p.piece.Letter(), what)
}

func (p *position) panel(s side, t *tie, rows int) picture.Panel {
	if s.problem != "" {
		text := &picture.Text{FirstLine: 1, Before: string(s.text[:min(len(s.text), maxExcerpt)]), Cut: len(s.text) > maxExcerpt}
		return picture.Panel{Title: s.title, Text: text, Note: s.problem}
	}
	view := tetromino.View{Field: p.field, Piece: p.piece}
	note := ""
	if t != nil {
		sky := p.field.Skyline()
		m, problem := p.move(&sky, t.cells)
		view.Cells, view.Impossible, note = t.cells.field(), problem != "", t.String()
		if view.Impossible {
			note += ", impossible"
		} else if made := p.count(&sky, m); made != t.counts {
			note += ", really " + made.String()
		}
	}
	return picture.Panel{Title: s.title, Board: view.Board(rows), Note: cmp.Or(note, "no such block")}
}
