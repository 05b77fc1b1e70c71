// Package textio reads text files as people save them, so that parsers see one
// spelling: UTF-8, LF and ordinary spaces. Its memory does not grow with the file.
// It knows no format, and imports nothing of pzl.
package textio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const (
	ctrlZ      = 0x1a
	latin1NBSP = 0xa0
	// maxPadding is how far from the end of the file a Ctrl-Z still closes it.
	maxPadding = 256
	// minRead leaves room to make progress behind the bytes that a read holds back.
	minRead = 16 * maxPadding
)

// NewReader returns r's text with these changes, and all other bytes as they were:
//   - UTF-16 with a byte order mark becomes UTF-8.
//   - A byte order mark is dropped. In mid-line, where two files were joined, it becomes a line break.
//   - CR, CRLF and the CRCRLF of a file converted twice become LF.
//   - A no-break space, in UTF-8 or Latin-1, becomes a space.
//   - A closing Ctrl-Z is dropped, with any blanks after it.
//
// Large reads go straight into the caller's buffer.
func NewReader(r io.Reader) io.Reader {
	// The wrapper keeps another bufio.Reader from adopting this one and reading less than minRead.
	return struct{ io.Reader }{bufio.NewReaderSize(&cleaner{src: r, last: '\n'}, minRead)}
}

// cleaner rewrites each chunk in place, which is safe because no change makes the text longer.
type cleaner struct {
	src     io.Reader
	started bool
	held    []byte // the end of the last chunk, whose meaning depends on what follows
	last    byte   // the last byte handed out
	err     error
}

func (c *cleaner) Read(p []byte) (int, error) {
	if !c.started {
		c.started = true
		c.settleEncoding()
	}
	for c.err == nil || len(c.held) > 0 {
		n := copy(p, c.held)
		c.held = c.held[:0]
		if c.err == nil {
			var read int
			read, c.err = c.src.Read(p[n:])
			n += read
		}
		if !isPlain(p[:n]) {
			n = c.clean(p[:n])
		}
		if n > 0 {
			c.last = p[n-1]
			return n, nil
		}
	}
	return 0, c.err
}

func (c *cleaner) settleEncoding() {
	start := make([]byte, 2)
	n, err := io.ReadFull(c.src, start)
	if mark := string(start); mark == "\xff\xfe" || mark == "\xfe\xff" {
		decoder := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder()
		c.src = decoder.Reader(io.MultiReader(bytes.NewReader(start), c.src))
		return
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	c.held, c.err = start[:n], err
}

// clean rewrites text and returns its new length.
func (c *cleaner) clean(text []byte) int {
	n := 0
	for i := 0; i < len(text); {
		if b := text[i]; b < utf8.RuneSelf && b != '\r' && b != ctrlZ {
			text[n] = b
			n++
			i++
			continue
		}
		if n > 0 {
			c.last = text[n-1]
		}
		replacement, size := c.translate(text[i:])
		if size == 0 {
			c.held = append(c.held, text[i:]...)
			break
		}
		n += copy(text[n:], replacement)
		i += size
	}
	return n
}

var newline, space = []byte("\n"), []byte(" ")

// translate says what the first size bytes of text become. Size is 0 if it takes more text to tell.
func (c *cleaner) translate(text []byte) (replacement []byte, size int) {
	more := c.err == nil
	switch text[0] {
	case '\r':
		switch {
		case bytes.HasPrefix(text, []byte("\r\n")):
			return newline, 2
		case bytes.HasPrefix(text, []byte("\r\r\n")):
			return newline, 3
		case more && (len(text) == 1 || string(text) == "\r\r"):
			return nil, 0
		}
		return newline, 1
	case ctrlZ:
		switch {
		case len(text) > maxPadding || len(bytes.TrimLeft(text, "\x1a\r\n \t")) > 0:
			return text[:1], 1
		case more:
			return nil, 0
		}
		return nil, len(text)
	case latin1NBSP:
		return space, 1
	}
	if more && !utf8.FullRune(text) {
		return nil, 0
	}
	r, size := utf8.DecodeRune(text)
	switch {
	case r == '\u00a0' || r == '\u2007' || r == '\u202f':
		return space, size
	case r == '\ufeff' && c.last == '\n':
		return nil, size
	case r == '\ufeff':
		return newline, size
	}
	return text[:size], size
}
