// Package numeric is what the kinds share whose files are whole numbers and
// whose answer is one number a case: scanning, pairing cases with answers,
// filtering, checking, and weighing whether a file is theirs.
// The rules of each puzzle stay with its kind, which it never imports.
package numeric

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"pzl/internal/text/safetext"
	"pzl/internal/text/textio"
	"pzl/store/model"
)

const (
	// MaxHeld is the most text that a Scanner keeps, and so the longest that one case may be.
	MaxHeld = 16 << 20
	// chunk is small enough for text to be parsed while it is still in the processor's cache.
	chunk = 128 << 10
)

// Scanner splits a file into tokens, however long its lines. It can go back to
// any place since the last Start.
type Scanner struct {
	name   string
	src    io.Reader
	buf    []byte
	base   int64 // the offset in the text of buf[0]
	keep   int   // text before this index is no longer needed
	pos    int
	line   int64
	pinned bool
	err    error // why no more can be read
}

// Place is a position to go Back to.
type Place struct{ offset, line int64 }

// Token is a run of bytes between blanks.
type Token struct {
	Text     []byte // empty at the end of the file; valid until the Scanner is next used
	Line     int64
	Value    int64
	IsNumber bool
}

// Within reports whether the token is a number from low to high.
func (t Token) Within(low, high int) bool {
	return t.IsNumber && int64(low) <= t.Value && t.Value <= int64(high)
}

// String is the token as a message shows it.
func (t Token) String() string {
	switch {
	case len(t.Text) == 0:
		return "the end of the file"
	case t.IsNumber:
		return string(t.Text)
	case bytes.IndexByte(t.Text, 0) >= 0:
		return safetext.Quote(t.Text) + " (binary data, or UTF-16 without a byte order mark)"
	}
	return safetext.Quote(t.Text)
}

// NewScanner reads a user's text file, which errors call name.
func NewScanner(name string, r io.Reader) *Scanner {
	return &Scanner{name: name, src: textio.NewReader(r), line: 1}
}

// fill reads more text and reports whether there was any.
func (s *Scanner) fill() bool {
	for s.err == nil {
		if len(s.buf)-s.keep >= MaxHeld {
			s.err = model.Inputf("%s:%d: found over %d MiB of text in one case, expected less", s.name, s.line, MaxHeld>>20)
			break
		}
		if len(s.buf) == cap(s.buf) {
			s.makeRoom()
		}
		n, err := s.src.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf, s.err = s.buf[:len(s.buf)+n], err
		if err != nil && !errors.Is(err, io.EOF) {
			s.err = fmt.Errorf("read %s: %w", s.name, err)
		}
		if n > 0 {
			return true
		}
	}
	return false
}

func (s *Scanner) makeRoom() {
	kept := s.buf[s.keep:]
	switch size := cap(s.buf); {
	case size == 0: // many files are tiny
		s.buf = make([]byte, 0, chunk/16)
	case size < chunk || len(kept) > size/2:
		s.buf = make([]byte, 0, max(chunk, 2*size))
	}
	s.buf = append(s.buf[:0], kept...)
	s.base += int64(s.keep)
	s.pos -= s.keep
	s.keep = 0
}

// Err is why the text stopped short of the file's end, or nil.
func (s *Scanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

func isBlank(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// Start moves to the next token, if there is one, and lets go of the text before it.
func (s *Scanner) Start() bool {
	for {
		if !s.pinned {
			s.keep = s.pos
		}
		if s.pos == len(s.buf) && !s.fill() {
			return false
		}
		if !isBlank(s.buf[s.pos]) {
			return true
		}
		s.step()
	}
}

func (s *Scanner) step() {
	if s.buf[s.pos] == '\n' {
		s.line++
	}
	s.pos++
}

// Pin makes Start keep the text behind it, or stop keeping it.
func (s *Scanner) Pin(pinned bool) { s.pinned = pinned }

// Held is how much text is kept behind the current place.
func (s *Scanner) Held() int { return s.pos - s.keep }

// Line is the current line, from 1.
func (s *Scanner) Line() int64 { return s.line }

// Here is the current place.
func (s *Scanner) Here() Place { return Place{s.base + int64(s.pos), s.line} }

// Back returns to a place.
func (s *Scanner) Back(to Place) { s.pos, s.line = int(to.offset-s.base), to.line }

// Window is the text ahead: at least size bytes, unless the file ends first.
// With Skip, it lets a parser take a tidy case without going token by token.
func (s *Scanner) Window(size int) []byte {
	for len(s.buf)-s.pos < size {
		if !s.fill() {
			break
		}
	}
	return s.buf[s.pos:]
}

// Skip passes over bytes of the Window that hold the given number of line breaks.
func (s *Scanner) Skip(size, lineBreaks int) {
	s.pos += size
	s.line += int64(lineBreaks)
}

func (s *Scanner) more() bool { return s.pos < len(s.buf) || s.fill() }

// Next reads a token. The end of the file counts as on the line where reading stood.
func (s *Scanner) Next() Token {
	from := s.line
	for s.more() && isBlank(s.buf[s.pos]) {
		s.step()
	}
	size := 0
	for ; s.more() && !isBlank(s.buf[s.pos]); s.pos++ {
		size++
	}
	if size == 0 {
		s.line = from
	}
	token := Token{Text: s.buf[s.pos-size : s.pos], Line: s.line}
	token.Value, token.IsNumber = parseWhole(token.Text)
	return token
}

// AtLineEnd reports whether the current line has no more tokens.
func (s *Scanner) AtLineEnd() bool {
	for ; s.more() && s.buf[s.pos] != '\n'; s.pos++ {
		if !isBlank(s.buf[s.pos]) {
			return false
		}
	}
	return true
}

// maxCounted is far more tokens than a line of a case has.
const maxCounted = 1 << 14

// CountLine reads from the next token to the end of its line, but no more than
// maxCounted tokens, and says how many there were: 0 only at the end of the file.
func (s *Scanner) CountLine() int { return s.CountUpTo(maxCounted) }

// CountUpTo is CountLine with a limit of the caller's.
func (s *Scanner) CountUpTo(limit int) int {
	if len(s.Next().Text) == 0 {
		return 0
	}
	count := 1
	for ; count < limit && !s.AtLineEnd(); count++ {
		s.Next()
	}
	return count
}

// TakeLines reads whole lines that hold exactly want tokens between them. If the
// next ones do not, it reads only the first, and returns that line's count.
func (s *Scanner) TakeLines(want int) (count int) {
	first := s.CountLine()
	afterFirst := s.Here()
	total := first
	for last := first; last > 0 && total < want; total += last {
		last = s.CountLine()
	}
	if total == want {
		return want
	}
	s.Back(afterFirst)
	return first
}

// Values words a count of tokens for a message.
func Values(count int) string {
	switch count {
	case 0:
		return Token{}.String()
	case 1:
		return "a line of 1 value"
	case maxCounted:
		return "a line of thousands of values"
	}
	return fmt.Sprintf("a line of %d values", count)
}

// parseWhole is strconv.ParseInt without its cost, for numbers too short to overflow.
func parseWhole(text []byte) (value int64, ok bool) {
	const maxDigits = 18
	sign := int64(1)
	if len(text) > 1 && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	if len(text) == 0 || len(text) > maxDigits {
		return 0, false
	}
	for _, b := range text {
		if b-'0' > 9 {
			return 0, false
		}
		value = value*10 + int64(b-'0')
	}
	return sign * value, true
}
