package textio

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"pzl/internal/fault"
)

// MaxLine is the longest line that Lines reads, in bytes, without its line break.
const MaxLine = 16 << 20

// Lines reads a user's text file a line at a time, through NewReader.
type Lines struct {
	name    string
	scanner *bufio.Scanner
	line    int64
	ended   bool
}

// NewLines reads r, which errors call name.
func NewLines(name string, r io.Reader) *Lines {
	scanner := bufio.NewScanner(NewReader(r))
	scanner.Buffer(make([]byte, 2*minRead), MaxLine+1)
	return &Lines{name: name, scanner: scanner}
}

// Next returns the next line without its line break, valid until the next call.
// Once it reports false it always will, and Err tells whether the file simply ended.
func (l *Lines) Next() (line []byte, ok bool) {
	if l.ended || !l.scanner.Scan() {
		l.ended = true
		return nil, false
	}
	l.line++
	return l.scanner.Bytes(), true
}

// Line is the number, from 1, of the last line that Next returned.
func (l *Lines) Line() int64 { return l.line }

// Err is why reading stopped early, or nil. A line over MaxLine is an input
// error but no *fault.Fault, since reading cannot go on after it.
func (l *Lines) Err() error {
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fault.Inputf("%s:%d: found a line of over %d MiB, expected a shorter one", l.name, l.line+1, MaxLine>>20)
	case err != nil:
		return fmt.Errorf("read %s: %w", l.name, err)
	}
	return nil
}
