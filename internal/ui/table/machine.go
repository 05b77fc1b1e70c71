package table

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"unicode"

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
		switch value := column.Value(row); {
		case !value.present:
			line = append(line, "null"...)
		case value.literal:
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

type csvWriter[T any] struct {
	out     *csv.Writer
	columns []Column[T]
	fields  []string
}

func newCSVWriter[T any](out *bufio.Writer, columns []Column[T]) *csvWriter[T] {
	w := &csvWriter[T]{out: csv.NewWriter(out), columns: columns}
	for _, column := range columns {
		w.fields = append(w.fields, safetext.Cell(column.Key))
	}
	_ = w.out.Write(w.fields)
	return w
}

func (w *csvWriter[T]) row(row T) error {
	for i, column := range w.columns {
		value := column.Value(row)
		w.fields[i] = value.text
		if !value.literal {
			w.fields[i] = safetext.Cell(value.text)
		}
	}
	return w.out.Write(w.fields)
}

func (w *csvWriter[T]) end(bool) error {
	w.out.Flush()
	return w.out.Error()
}
