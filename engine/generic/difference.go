package generic

import (
	"bytes"
	"fmt"

	"pzl/engine"
	"pzl/internal/text/safetext"
)

// span is a range of bytes. An empty one is the end of the text.
type span struct{ start, end int }

func (s span) of(text []byte) []byte { return text[s.start:s.end] }

func nextToken(text []byte, from int) span {
	const blanks = " \t\n\v\f\r"
	start := len(text) - len(bytes.TrimLeft(text[from:], blanks))
	if size := bytes.IndexAny(text[start:], blanks); size >= 0 {
		return span{start, start + size}
	}
	return span{start, len(text)}
}

// plainDifference is for a scene that no checker has seen: the first token that differs, or else the first byte.
// Where there is none, it says why.
func plainDifference(scene engine.Scene) (_ engine.Difference, caption string) {
	answer, output := scene.Answer, scene.Output
	a, o := nextToken(answer, 0), nextToken(output, 0)
	for a.start < a.end && bytes.Equal(a.of(answer), o.of(output)) {
		a, o = nextToken(answer, a.end), nextToken(output, o.end)
	}
	// Where a text may have been cut, its end is no difference.
	runsOut := func() bool {
		return scene.Cut && (a.end == len(answer) && bytes.HasPrefix(o.of(output), a.of(answer)) ||
			o.end == len(output) && bytes.HasPrefix(a.of(answer), o.of(output)))
	}
	// Both are cut at one size, so one much the shorter has really ended.
	muchShorter := 2*min(len(answer), len(output)) < max(len(answer), len(output))
	if bytes.Equal(a.of(answer), o.of(output)) || runsOut() && !muchShorter {
		at := 0
		for at < len(answer) && at < len(output) && answer[at] == output[at] {
			at++
		}
		switch {
		case scene.Cut && at == min(len(answer), len(output)):
			return engine.Difference{}, "The files are long, and their starts do not differ."
		case at == len(answer) && at == len(output):
			return engine.Difference{}, "The output and the answer are the same."
		}
		a, o = span{at, min(at+1, len(answer))}, span{at, min(at+1, len(output))}
	}
	return engine.Difference{Answer: placeIn(answer, a), Output: placeIn(output, o)}, ""
}

func placeIn(text []byte, s span) *engine.Place {
	return &engine.Place{Around: text, Start: s.start, End: s.end, Line: 1, Column: 1}
}

// pieceOf widens a place's piece to whole characters, and shortens a long one.
func pieceOf(p *engine.Place) span {
	s := span{runeStart(p.Around, p.Start), min(p.End, runeStart(p.Around, p.Start+bytesMarked))}
	for s.end > s.start && runeStart(p.Around, s.end) < s.end {
		s.end++
	}
	return s
}

// position is the line and the column of a byte of p.Around.
func position(p *engine.Place, at int) (line, column int64) {
	before := p.Around[:at]
	if lineEnd := bytes.LastIndexByte(before, '\n'); lineEnd >= 0 {
		return p.Line + int64(bytes.Count(before, []byte("\n"))), int64(at - lineEnd)
	}
	return p.Line, p.Column + int64(at)
}

// captionOf is empty unless the output has a place.
func captionOf(d engine.Difference) string {
	if d.Output == nil {
		return ""
	}
	piece := pieceOf(d.Output)
	line, column := position(d.Output, piece.start)
	where, found := fmt.Sprintf("on line %d of the output", line), piece.of(d.Output.Around)
	if column > longLine {
		where += fmt.Sprintf(", at byte %d", column)
	}
	var expected []byte
	if d.Answer != nil {
		expected = pieceOf(d.Answer).of(d.Answer.Around)
		if bytes.Equal(found, expected) {
			line, _ = position(d.Answer, d.Answer.Start)
			return fmt.Sprintf("First difference, %s: found %s, which belongs on line %d.", where, describe(found), line)
		}
	}
	// A line's number would suggest that there is an output, where the checker says that it found none.
	if len(found) == 0 && !isSpacing(expected) && d.Output.Line == 1 && d.Output.Column == 1 && isSpacing(d.Output.Around) {
		return fmt.Sprintf("The output is blank: expected %s.", describe(expected))
	}
	what := "First difference"
	if isSpacing(found) && isSpacing(expected) {
		what += " in spacing"
	}
	return fmt.Sprintf("%s, %s: found %s, expected %s.", what, where, describe(found), describe(expected))
}

func isSpacing(piece []byte) bool { return len(bytes.TrimSpace(piece)) == 0 }

func describe(piece []byte) string {
	switch string(piece) {
	case "":
		return "the end of the text"
	case " ":
		return "a space"
	case "\t":
		return "a tab"
	case "\n":
		return "a line break"
	case "\r":
		return "a carriage return"
	}
	return safetext.Quote(piece)
}
