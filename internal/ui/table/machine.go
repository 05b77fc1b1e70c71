package table

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pzl/internal/text/safetext"
)

// Writes to a bufio.Writer fail for good once one has, so the last of each row is the one checked.

type jsonWriter[T any] struct {
	out     *bufio.Writer
	columns []Column[T]
	keys    [][]byte
	line    []byte
	started bool
}

func newJSONWriter[T any](out *bufio.Writer, columns []Column[T]) *jsonWriter[T] {
	w := &jsonWriter[T]{out: out, columns: columns}
	for _, column := range columns {
		w.keys = append(w.keys, append(appendJSONString(nil, column.Key), ':'))
	}
	return w
}

func (w *jsonWriter[T]) row(row T) error {
	line := w.line[:0]
	line = append(line, ",\n{"...)
	if !w.started {
		line[0], w.started = '[', true
	}
	for i, column := range w.columns {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, w.keys[i]...)
		switch value := column.Value(row); value.kind {
		case nullKind:
			line = append(line, "null"...)
		case wholeKind:
			line = strconv.AppendInt(line, value.whole, 10)
		case literalKind:
			line = append(line, value.text...)
		default:
			line = appendJSONString(line, value.text)
		}
	}
	line = append(line, '}')
	w.line = line
	_, err := w.out.Write(line)
	return err
}

func (w *jsonWriter[T]) end(bool) error {
	closing := "\n]\n"
	if !w.started {
		closing = "[]\n"
	}
	_, err := w.out.WriteString(closing)
	return err
}

// appendJSONString differs from encoding/json in escaping every control character, since a
// terminal acts on some that JSON allows. A byte that is not UTF-8 becomes U+FFFD in both.
func appendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r >= ' ' && r <= '~':
			dst = append(dst, byte(r))
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, string(r)...)
		}
	}
	return append(dst, '"')
}

// csvWriter writes what encoding/csv would, without making a string of each number or scanning each text several times.
type csvWriter[T any] struct {
	out     *bufio.Writer
	columns []Column[T]
	line    []byte
}

func newCSVWriter[T any](out *bufio.Writer, columns []Column[T]) *csvWriter[T] {
	w := &csvWriter[T]{out: out, columns: columns}
	_ = w.write(func(column *Column[T]) Value { return Text(column.Key) })
	return w
}

func (w *csvWriter[T]) row(row T) error {
	return w.write(func(column *Column[T]) Value { return column.Value(row) })
}

func (w *csvWriter[T]) write(field func(*Column[T]) Value) error {
	line := w.line[:0]
	for i := range w.columns {
		if i > 0 {
			line = append(line, ',')
		}
		switch value := field(&w.columns[i]); {
		case value.kind == wholeKind:
			line = strconv.AppendInt(line, value.whole, 10)
		case isPlain(value.text):
			line = append(line, value.text...)
		case value.kind == literalKind:
			line = appendCSVField(line, value.text)
		default:
			line = appendCSVField(line, safetext.Cell(value.text))
		}
	}
	line = append(line, '\n')
	w.line = line
	_, err := w.out.Write(line)
	return err
}

func (w *csvWriter[T]) end(bool) error { return nil }

// isPlain is true of most texts that need neither quotes nor safetext.Cell, and of no other.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' || s[i] == '"' || s[i] == ',' || s[i] == '\\' {
			return false
		}
	}
	return s == "" || s[0] >= '0' && s[0] != '=' && s[0] != '@'
}

func appendCSVField(dst []byte, s string) []byte {
	first, _ := utf8.DecodeRuneInString(s)
	// PostgreSQL takes a bare \. for the end of the data.
	if !strings.ContainsAny(s, "\",\r\n") && !unicode.IsSpace(first) && s != `\.` {
		return append(dst, s...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
}
