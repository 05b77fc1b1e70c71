package table

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
)

const maxCellWidth = 100

type alignedWriter[T any] struct {
	out      *bufio.Writer
	columns  []Column[T]
	empty    string
	startCut bool
	rows     []pretty.Row
}

func (w *alignedWriter[T]) row(row T) error {
	cells := make(pretty.Row, len(w.columns))
	for i, column := range w.columns {
		shown := column.shown(row)
		cells[i] = text.Snip(safetext.Line(shown[:min(len(shown), 8*maxCellWidth)]), maxCellWidth, "…")
	}
	w.rows = append(w.rows, cells)
	return nil
}

func (w *alignedWriter[T]) end(cut bool) error {
	if len(w.rows) == 0 && w.empty != "" {
		_, err := fmt.Fprintln(w.out, safetext.Line(w.empty))
		return err
	}
	grid := pretty.NewWriter()
	grid.SetStyle(pretty.Style{Box: pretty.BoxStyle{PaddingRight: "  "}})
	grid.SuppressTrailingSpaces()
	var titles pretty.Row
	var configs []pretty.ColumnConfig
	for i, column := range w.columns {
		titles = append(titles, safetext.Line(column.Title))
		config := pretty.ColumnConfig{Number: i + 1, Align: text.AlignLeft, AlignHeader: text.AlignLeft}
		if column.Right {
			config.Align, config.AlignHeader = text.AlignRight, text.AlignRight
		}
		config.Hidden = column.Sparse && !slices.ContainsFunc(w.rows, func(row pretty.Row) bool { return row[i] != "" && row[i] != human.None })
		configs = append(configs, config)
	}
	grid.SetColumnConfigs(configs)
	grid.AppendHeader(titles)
	grid.AppendRows(w.rows)
	_, err := fmt.Fprintln(w.out, grid.Render())
	const leftOut = "… only the %s %s shown; see all with --limit 0, or with --format csv, json or md\n"
	shown := fmt.Sprintf("%d are", len(w.rows))
	if len(w.rows) == 1 {
		shown = "is"
	}
	switch {
	case cut:
		_, err = fmt.Fprintf(w.out, leftOut, "first", shown)
	case w.startCut:
		_, err = fmt.Fprintf(w.out, leftOut, "last", shown)
	}
	return err
}

type markdownWriter[T any] struct {
	out     *bufio.Writer
	columns []Column[T]
	cells   []string
}

func newMarkdownWriter[T any](out *bufio.Writer, columns []Column[T]) *markdownWriter[T] {
	w := &markdownWriter[T]{out: out, columns: columns}
	var rules []string
	for _, column := range columns {
		w.cells = append(w.cells, safetext.Markdown(column.Title))
		if column.Right {
			rules = append(rules, "--:")
		} else {
			rules = append(rules, "---")
		}
	}
	_, _ = w.line(w.cells), w.line(rules)
	return w
}

func (w *markdownWriter[T]) row(row T) error {
	for i, column := range w.columns {
		w.cells[i] = safetext.Markdown(column.shown(row))
	}
	return w.line(w.cells)
}

func (w *markdownWriter[T]) line(cells []string) error {
	_, err := w.out.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	return err
}

func (w *markdownWriter[T]) end(bool) error { return nil }
