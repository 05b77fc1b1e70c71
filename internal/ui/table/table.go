// Package table writes lists as an aligned table, JSON, CSV or Markdown, keeping users' text text in each.
// Its callers choose the rows and columns; it reads no archive.
package table

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"slices"

	"pzl/store/model"
)

// Format is how a list is written. It is a command-line flag's value.
type Format string

// The formats. Aligned and Markdown are for people; JSON and CSV have every column, unrounded.
const (
	Aligned  Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "md"
)

// Formats lists their names.
var Formats = []string{string(Aligned), string(JSON), string(CSV), string(Markdown)}

// Set takes a flag's text.
func (f *Format) Set(name string) error {
	if !slices.Contains(Formats, name) {
		return model.Unknown("format", name, Formats)
	}
	*f = Format(name)
	return nil
}

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help texts.
func (f *Format) Type() string { return "table|json|csv|md" }

// ForPeople reports whether prose may stand around a list in this format.
func (f *Format) ForPeople() bool { return *f == Aligned || *f == Markdown }

// Column is one field of the rows. JSON and CSV have those with a Key; people see those with a Title.
type Column[T any] struct {
	Key   string
	Value func(T) Value
	Title string
	Show  func(T) string // nil for the Value as it is
	Right bool           // aligned as a number
	// Sparse leaves it out of an aligned table in which it is empty.
	Sparse bool
}

// Options say how to write a list.
type Options struct {
	Format Format
	Limit  int    // the rows of an aligned table; 0 for all
	Empty  string // what people read in place of a table with no rows

	startCut bool // Last has left rows out
}

// Last applies the limit to a list whose end matters most. It returns what to give Write.
func Last[T any](options Options, rows []T) (Options, []T) {
	options.startCut = options.Format == Aligned && options.Limit > 0 && len(rows) > options.Limit
	if options.startCut {
		rows = rows[len(rows)-options.Limit:]
	}
	return options, rows
}

// rowWriter is one format's part.
type rowWriter[T any] interface {
	row(T) error
	end(cut bool) error
}

// Write streams rows. Only an aligned table holds them, and only up to the limit.
func Write[T any](w io.Writer, options Options, columns []Column[T], rows iter.Seq2[T, error]) error {
	out := bufio.NewWriterSize(w, 64<<10)
	columns = slices.DeleteFunc(slices.Clone(columns), func(c Column[T]) bool {
		if options.Format.ForPeople() {
			return c.Title == ""
		}
		return c.Key == ""
	})
	var writer rowWriter[T]
	switch options.Format {
	case JSON:
		writer = newJSONWriter(out, columns)
	case CSV:
		writer = newCSVWriter(out, columns)
	case Markdown:
		writer = newMarkdownWriter(out, columns)
	default:
		writer = &alignedWriter[T]{out: out, columns: columns, empty: options.Empty, startCut: options.startCut}
	}
	count, cut := 0, false
	for row, err := range rows {
		cut = options.Format == Aligned && options.Limit > 0 && count == options.Limit
		if cut && err == nil {
			break
		}
		if err == nil {
			err = writer.row(row)
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		count++
	}
	if err := writer.end(cut); err != nil {
		return err
	}
	return out.Flush()
}

// All makes rows of a slice.
func All[T any](rows []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

func (c Column[T]) shown(row T) string {
	if c.Show != nil {
		return c.Show(row)
	}
	return c.Value(row).String()
}
