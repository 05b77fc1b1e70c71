package checker

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"pzl/engine"
	"pzl/store/model"
)

const (
	shortToken  = 40 // a longer one is too long to quote, so the place is the byte at which it differs
	placeMargin = 4 << 10
)

// run is a range of a text's bytes.
type run struct{ start, end int64 }

func (s *scanner) offset() int64 { return s.read - int64(len(s.pending)) }

// Text opens a text at its start, each time that it is called.
type Text func() io.Reader

// locates reports whether a checker stops at a place in a wrong output. A program keeps its place to itself,
// and a comparison that ignores order has none.
func locates(c model.Checker) bool {
	return !isProgram(c.Method) && c.Method != model.CheckMissing && (c.Method != model.CheckStock || c.Args[0] != "uncmp")
}

// Locate compares again, in flat memory, and says where the checker stops. So the place needs no room
// in an archive, and is known for every result on record. There is none unless the output is wrong.
func Locate(ctx context.Context, c model.Checker, fileArgs []string, answer, output Text) (d engine.Difference, err error) {
	if Validate(c, nil) != nil || !locates(c) {
		return d, nil //nolint:nilerr // a checker that this build does not know gives no place
	}
	want, got := newStreamScanner(ctx, answer()), newStreamScanner(ctx, output())
	verdict := (&Checker{checker: c}).compare(want, got, fileArgs).Verdict
	if err := cmp.Or(want.failure(), got.failure()); err != nil || verdict != model.WA {
		return d, err
	}
	inAnswer, inOutput := want.last, got.last
	switch {
	case c.Method == model.CheckExact:
		inAnswer, inOutput = byteAt(want.offset()), byteAt(got.offset())
	case want.runs < got.runs: // it had read all that it wants of the answer
		d.Output, err = placeOf(ctx, output, inOutput)
		return d, err
	case want.ranOut() || got.ranOut() || want.atShortToken() && got.atShortToken():
	default:
		if inAnswer, inOutput, err = narrow(ctx, answer, output, inAnswer, inOutput, want.fold); err != nil {
			return d, err
		}
	}
	if d.Answer, err = placeOf(ctx, answer, inAnswer); err != nil {
		return d, err
	}
	d.Output, err = placeOf(ctx, output, inOutput)
	return d, err
}

func byteAt(offset int64) run { return run{offset, offset + 1} }

// ranOut reports whether the latest run was the end of the text.
func (s *scanner) ranOut() bool { return s.last.start == s.offset() && s.atEnd() }

// atShortToken tells that from a long one, a gap and a line of several.
func (s *scanner) atShortToken() bool {
	return len(s.joined) > 0 && len(s.joined) <= shortToken && !slices.ContainsFunc(s.joined, func(b byte) bool { return s.space[b] })
}

// narrow finds the first byte at which two runs differ. Equal ones, which stood on the wrong line, stay whole.
func narrow(ctx context.Context, answer, output Text, inAnswer, inOutput run, fold bool) (_, _ run, _ error) {
	want, got := newStreamScanner(ctx, answer()), newStreamScanner(ctx, output())
	want.skipTo(inAnswer.start)
	got.skipTo(inOutput.start)
	for want.offset() < inAnswer.end && got.offset() < inOutput.end && !want.atEnd() && !got.atEnd() {
		if a, b := want.pending[0], got.pending[0]; a != b && (!fold || lower(a) != lower(b)) {
			break
		}
		want.pending, got.pending = want.pending[1:], got.pending[1:]
	}
	if want.offset() < inAnswer.end || got.offset() < inOutput.end {
		inAnswer, inOutput = byteAt(want.offset()), byteAt(got.offset())
	}
	return inAnswer, inOutput, cmp.Or(want.failure(), got.failure())
}

// skipTo returns the offset at which the line there starts.
func (s *scanner) skipTo(offset int64) (lineStart int64) {
	for s.offset() < offset && !s.atEnd() {
		passed := s.pending[:min(int64(len(s.pending)), offset-s.offset())]
		if lineEnd := bytes.LastIndexByte(passed, '\n'); lineEnd >= 0 {
			lineStart = s.offset() + int64(lineEnd) + 1
		}
		s.skip(len(passed))
	}
	return lineStart
}

func placeOf(ctx context.Context, text Text, piece run) (*engine.Place, error) {
	s, from := newStreamScanner(ctx, text()), max(piece.start-placeMargin, 0)
	lineStart := s.skipTo(from)
	start, length := int(piece.start-from), int(min(piece.end-piece.start, placeMargin))
	wanted := start + length + placeMargin
	around := s.peekUpTo(wanted)
	return &engine.Place{
		Around: around, Start: min(start, len(around)), End: min(start+length, len(around)), Line: s.line, Column: from - lineStart + 1,
	}, s.failure()
}

// peekUpTo relies on the buffer having room for n bytes, or for more than the whole text.
func (s *scanner) peekUpTo(n int) []byte {
	pending := s.peek(n)
	return pending[:min(len(pending), n)]
}
