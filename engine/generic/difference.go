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

// firstDifference finds the first token that differs, or else the first byte, and says what it is.
func firstDifference(scene engine.Scene) (inAnswer, inOutput *span, caption string) {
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
	caption = "First difference"
	if bytes.Equal(a.of(answer), o.of(output)) || runsOut() && !muchShorter {
		at := 0
		for at < len(answer) && at < len(output) && answer[at] == output[at] {
			at++
		}
		switch {
		case scene.Cut && at == min(len(answer), len(output)):
			return nil, nil, "The files are long, and their starts do not differ."
		case at == len(answer) && at == len(output):
			return nil, nil, "The output and the answer are the same."
		}
		a, o = span{at, min(at+1, len(answer))}, span{at, min(at+1, len(output))}
		caption = "First difference in spacing"
	}
	return &a, &o, fmt.Sprintf("%s, on line %d of the output: found %s, expected %s.",
		caption, lineOf(output, o.start), describe(o.of(output)), describe(a.of(answer)))
}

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
