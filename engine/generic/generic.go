// Package generic is the kind of every problem that pzl does not understand. A case is a file's bytes.
// It only draws one: checkers do the judging, and it touches no archive or process.
package generic

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"pzl/engine"
	"pzl/engine/picture"
)

// Kind is the generic kind.
var Kind engine.Kind = kind{}

// The size of an excerpt.
const (
	linesBefore = 4
	linesAfter  = 12
	bytesBefore = 240
	bytesMarked = 120
	bytesAfter  = 1200
)

// longLine is the column past which a line's number is too little to find a place by.
const longLine = 80

type kind struct{}

func (kind) Name() string { return "generic" }

func (kind) Draw(scene engine.Scene, _ int) picture.Drawing {
	drawing := picture.Drawing{Steps: 1, Panels: []picture.Panel{panel("Input", scene.Input, nil)}}
	var difference engine.Difference
	if scene.Difference != nil {
		difference = *scene.Difference
	} else if scene.HasAnswer && scene.HasOutput && !scene.Accepted {
		difference, drawing.Caption = plainDifference(scene)
	}
	drawing.Caption += captionOf(difference)
	if scene.HasAnswer {
		drawing.Panels = append(drawing.Panels, panel("Answer", scene.Answer, difference.Answer))
	}
	if scene.HasOutput {
		drawing.Panels = append(drawing.Panels, panel("Output", scene.Output, difference.Output))
	}
	if scene.Cut && drawing.Caption == "" {
		drawing.Caption = "Long files are shown only in part."
	}
	return drawing
}

// panel shows the text around a mark, or its start if there is none.
func panel(title string, text []byte, mark *engine.Place) picture.Panel {
	place := cmp.Or(mark, placeIn(text, span{}))
	text, at := place.Around, pieceOf(place)
	from, to := excerptStart(text, at.start), excerptEnd(text, at.end)
	line, column := position(place, from)
	p := picture.Panel{Title: title, Text: &picture.Text{
		FirstLine: line,
		Before:    string(text[from:at.start]),
		Marked:    string(text[at.start:at.end]),
		After:     string(text[at.end:to]),
		MarkEnd:   mark != nil && at.start == len(text),
		MidLine:   column > 1,
		Cut:       to < len(text),
	}}
	switch {
	case len(text) == 0:
		p.Note = "empty"
	case column > 1:
		p.Note = fmt.Sprintf("from byte %d of line %d", column, p.Text.FirstLine)
	}
	return p
}

// excerptStart is the start of a line a little before at, or a place within at's own line if that is long.
func excerptStart(text []byte, at int) int {
	limit := max(0, at-bytesBefore)
	from := runeStart(text, limit)
	for i, lines := at, 0; i >= limit && lines <= linesBefore; i-- {
		if i == 0 || text[i-1] == '\n' {
			from = i
			lines++
		}
	}
	return from
}

func excerptEnd(text []byte, at int) int {
	limit := max(at, runeStart(text, at+bytesAfter))
	for lines := 0; at < limit && lines < linesAfter; at++ {
		if text[at] == '\n' {
			lines++
		}
	}
	return at
}

// runeStart backs up from at to where it splits no character.
func runeStart(text []byte, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for i := at; i >= 0 && i > at-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			if _, size := utf8.DecodeRune(text[i:]); i+size > at {
				return i
			}
			break
		}
	}
	return at
}
