package tetris

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"pzl/internal/text/textio"
	"pzl/store/model"
)

// maxLine is far above the longest case, which takes some 200 bytes on one line.
const maxLine = 64 << 10

// lineReader is lines.Reader with its buffer laid open. Rows are so short
// that a call for each would take longer than solving the case.
type lineReader struct {
	name   string
	src    io.Reader
	buffer []byte
	unread []byte // the end of buffer
	line   int64  // the number of the last line read
	ended  bool
	err    error // why it ended, if not at the end of the file
}

func newLineReader(name string, r io.Reader) *lineReader {
	return &lineReader{name: name, src: textio.NewReader(r), buffer: make([]byte, maxLine+1)}
}

// next returns the next line without its line break, valid until the next call.
func (l *lineReader) next() (line []byte, ok bool) {
	end := bytes.IndexByte(l.unread, '\n')
	for ; end < 0 && !l.ended; end = bytes.IndexByte(l.unread, '\n') {
		l.fill()
	}
	switch {
	case end >= 0:
		line, l.unread = l.unread[:end], l.unread[end+1:]
	case len(l.unread) > 0 && l.err == nil:
		line, l.unread = l.unread, nil
	default:
		return nil, false
	}
	l.line++
	return line, true
}

func (l *lineReader) fill() {
	kept := copy(l.buffer, l.unread)
	if kept == len(l.buffer) {
		l.ended = true
		l.err = model.Inputf("%s:%d: found a line of over %d KiB, expected a piece letter or rows", l.name, l.line+1, maxLine>>10)
		return
	}
	n, err := l.src.Read(l.buffer[kept:])
	l.unread, l.ended = l.buffer[:kept+n], err != nil
	if l.ended && !errors.Is(err, io.EOF) {
		l.err = fmt.Errorf("read %s: %w", l.name, err)
	}
}

// skip passes over whole lines that the caller took from unread.
func (l *lineReader) skip(lines, size int) {
	l.line += int64(lines)
	l.unread = l.unread[size:]
}
