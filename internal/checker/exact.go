package checker

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"pzl/engine"
	"pzl/internal/text/safetext"
)

// shownBefore is how many equal bytes a message shows ahead of a difference.
const shownBefore = 20

func commonPrefix(a, b []byte) int {
	n := min(len(a), len(b))
	if bytes.Equal(a[:n], b[:n]) {
		return n
	}
	for n = 0; a[n] == b[n]; {
		n++
	}
	return n
}

// quoteDifference quotes two texts from shortly before where they part, so that a cut never hides it.
func quoteDifference(want, got []byte) (wanted, found string) {
	from := commonPrefix(want, got) - shownBefore
	if from <= 0 {
		return safetext.Quote(want), safetext.Quote(got)
	}
	if from+shownBefore > longRun {
		return safetext.Quote(want), "one that differs only after the first 64 KiB"
	}
	for limit := from + utf8.UTFMax; from < limit && !utf8.RuneStart(want[from]); {
		from++
	}
	return "…" + safetext.Quote(want[from:]), "…" + safetext.Quote(got[from:])
}

func compareBytes(answer, output *scanner) engine.Judgement {
	var before []byte // the end of the line so far
	for {
		want, got := answer.peek(1), output.peek(1)
		if len(want) == 0 && len(got) == 0 {
			return accepted
		}
		same := commonPrefix(want, got)
		if same == 0 {
			break
		}
		const kept = 2 * shownBefore
		before = append(before, want[max(0, same-kept):same]...)
		before = before[max(len(before)-kept, bytes.LastIndexByte(before, '\n')+1):]
		answer.skip(same)
		output.skip(same)
	}
	restOfLine := func(s *scanner) []byte {
		rest := s.peek(64)
		rest = rest[:min(len(rest), 64)]
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			rest = rest[:end+1]
		}
		return slices.Concat(before, rest)
	}
	want, got := restOfLine(answer), restOfLine(output)
	wanted, found := quoteDifference(want, got)
	if len(want) == 0 {
		wanted = "the end of the output"
	}
	if len(got) == 0 {
		found = "the end of the output"
	}
	return wrong("line %d: expected %s, found %s", output.line, wanted, found)
}
