package checker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"hash"
	"io"

	"pzl/store/model"
)

// longRun is how much of a token or line is held. The rest stands in as its hash, so memory stays flat.
const longRun = 64 << 10

// byteSet tells which bytes separate runs.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for _, b := range []byte(members) {
		set[b] = true
	}
	return &set
}

var (
	kattisSpace  = setOf(" \t\n\v\f\r")
	testlibSpace = setOf(" \t\n\r")
)

// scanner streams a Content as runs of bytes.
type scanner struct {
	ctx     context.Context
	file    io.ReadCloser // nil for a content in memory
	buffer  []byte
	pending []byte // read and not yet consumed
	err     error  // why there is no more
	space   *byteSet
	fold    bool  // hash long runs without their letter case
	line    int64 // of the next byte, from 1
	joined  []byte
	read    int64 // bytes so far, the pending ones included
	runs    int64 // gathered so far
	last    run   // the latest of them
}

func newScanner(ctx context.Context, content model.Content) (s *scanner, err error) {
	s = &scanner{ctx: ctx, space: kattisSpace, line: 1}
	if content.Large == nil {
		s.pending, s.err, s.read = content.Bytes, io.EOF, content.Size()
		return s, nil
	}
	s.buffer = make([]byte, longRun)
	s.file, err = content.Open()
	return s, err
}

func (s *scanner) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// failure is what kept the scanner from reading on, if anything but the end did.
func (s *scanner) failure() error {
	if s.err == io.EOF { //nolint:errorlint // readers return io.EOF bare
		return nil
	}
	return s.err
}

// peek returns the pending bytes: at least n of them, unless the content ends sooner.
func (s *scanner) peek(n int) []byte {
	for len(s.pending) < n && s.err == nil {
		s.err = s.ctx.Err()
		if s.err == nil {
			kept := copy(s.buffer, s.pending)
			var read int
			read, s.err = s.file.Read(s.buffer[kept:])
			s.pending, s.read = s.buffer[:kept+read], s.read+int64(read)
		}
	}
	return s.pending
}

func (s *scanner) atEnd() bool { return len(s.peek(1)) == 0 }

func (s *scanner) skip(n int) {
	s.line += int64(bytes.Count(s.pending[:n], []byte{'\n'}))
	s.pending = s.pending[n:]
}

// piece consumes the pending bytes that are, or are not, in the set.
func (s *scanner) piece(set *byteSet, in bool) []byte {
	pending, n := s.peek(1), 0
	for ; n < len(pending) && set[pending[n]] == in; n++ {
		if pending[n] == '\n' {
			s.line++
		}
	}
	s.pending = pending[n:]
	return pending[:n]
}

// gather joins the pieces that next returns until one is empty. The result is valid until the scanner is used again.
func (s *scanner) gather(next func() []byte) []byte {
	s.joined, s.last.start = s.joined[:0], s.offset()
	var rest hash.Hash
	for piece := next(); len(piece) > 0; piece = next() {
		held := min(len(piece), longRun-len(s.joined))
		s.joined = append(s.joined, piece[:held]...)
		piece = piece[held:]
		if len(piece) == 0 {
			continue
		}
		if rest == nil {
			rest = sha256.New()
		}
		if s.fold {
			piece = bytes.Clone(piece)
			for i, b := range piece {
				piece[i] = lower(b)
			}
		}
		rest.Write(piece)
	}
	s.runs, s.last.end = s.runs+1, s.offset()
	if rest != nil {
		s.joined = rest.Sum(append(s.joined, '#')) // never a number
	}
	return s.joined
}

// gap returns the whitespace before the next token.
func (s *scanner) gap() []byte { return s.gather(func() []byte { return s.piece(s.space, true) }) }

// token skips whitespace and returns the next token, which is empty at the end.
func (s *scanner) token() []byte {
	for len(s.pending) == 0 && !s.atEnd() || len(s.pending) > 0 && s.space[s.pending[0]] {
		s.piece(s.space, true)
	}
	return s.gather(func() []byte { return s.piece(s.space, false) })
}

var lineEnds = setOf("\r\n")

// wholeLine returns the next line without its LF or CRLF.
func (s *scanner) wholeLine() []byte {
	line := s.gather(func() []byte {
		if next := s.peek(2); bytes.HasPrefix(next, []byte("\r")) && !bytes.HasPrefix(next, []byte("\r\n")) {
			s.skip(1)
			return next[:1]
		}
		return s.piece(lineEnds, false)
	})
	s.skip(bytes.IndexByte(s.peek(2), '\n') + 1)
	return line
}

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

// equalFold ignores the case of ASCII letters only.
func equalFold(a, b []byte) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if lower(a[i]) != lower(b[i]) {
			return false
		}
	}
	return true
}
