// Package lines reads a judge file a line at a time, for the kinds whose cases are lines.
// It opens no file, and leaves the meaning of a line to the kind.
package lines

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"pzl/internal/text/textio"
	"pzl/store/model"
)

// MaxLength is the longest line that Reader reads, in bytes, without its line break.
const MaxLength = 16 << 20

// Reader reads a user's text file a line at a time, through textio.NewReader.
type Reader struct {
	name    string
	scanner *bufio.Scanner
	line    int64
	ended   bool
}

// NewReader reads r, which errors call name.
func NewReader(name string, r io.Reader) *Reader {
	scanner := bufio.NewScanner(textio.NewReader(r))
	scanner.Buffer(make([]byte, 128<<10), MaxLength+1)
	return &Reader{name: name, scanner: scanner}
}

// Next returns the next line without its line break, valid until the next call.
// Once it reports false it always will, and Err tells whether the file simply ended.
func (l *Reader) Next() (line []byte, ok bool) {
	if l.ended || !l.scanner.Scan() {
		l.ended = true
		return nil, false
	}
	l.line++
	return l.scanner.Bytes(), true
}

// Line is the number, from 1, of the last line that Next returned.
func (l *Reader) Line() int64 { return l.line }

// Err is why reading stopped early, or nil. A line over MaxLength is an input
// error but no *model.Fault, since reading cannot go on after it.
func (l *Reader) Err() error {
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return model.Inputf("%s:%d: found a line of over %d MiB, expected a shorter one", l.name, l.line+1, MaxLength>>20)
	case err != nil:
		return fmt.Errorf("read %s: %w", l.name, err)
	}
	return nil
}
