package console

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/report"
)

// Matrix prints a set's cases by its versions. People get the versions, the grid and last what was found; programs get each cell.
func (out *Console) Matrix(ctx context.Context, m *report.Matrix, output table.Options) error {
	if !output.Format.ForPeople() {
		return table.Write(out, output, matrixColumns(m), matrixRecords(ctx, m))
	}
	return newMatrixPage(out, m, output, terminalWidth()).write(ctx)
}

// matrixPage is a matrix for people.
type matrixPage struct {
	prose
	*report.Matrix
	output   table.Options
	width    int                     // of the terminal
	versions []*report.MatrixVersion // those with a run, which the page numbers from 1
}

func newMatrixPage(out *Console, m *report.Matrix, output table.Options, width int) matrixPage {
	p := matrixPage{prose: prose{out, output.Format == table.Markdown}, Matrix: m, output: output, width: width}
	for i := range m.Versions {
		if m.Versions[i].Run.ID != 0 {
			p.versions = append(p.versions, &m.Versions[i])
		}
	}
	return p
}

func (p matrixPage) write(ctx context.Context) error {
	const rangesListed = 30
	if len(p.versions) == 0 {
		p.notes([]string{p.noCompleteRun(p.Set, p.Solutions)})
	} else {
		p.heading(fmt.Sprintf("%s: %s by %s", p.Set.SetName, human.Plural(p.Set.Cases, "case"), human.Plural(len(p.versions), "version")))
		if err := p.writeVersions(); err != nil {
			return err
		}
		if err := p.writeGrid(ctx); err != nil {
			return err
		}
	}
	ranges := rangesListed
	if p.showsAll() {
		ranges = 0
	}
	for _, finding := range ui.MatrixFindings(p.Matrix, ranges, p.Command) {
		p.writeFinding(finding)
	}
	if len(p.versions) > 0 {
		p.paragraph(ui.MatrixNotes(p.Matrix))
	}
	return nil
}

func (p matrixPage) showsAll() bool { return p.markdown || p.output.Limit <= 0 }

func (p matrixPage) writeVersions() error {
	type version = *report.MatrixVersion
	columns := []table.Column[version]{
		{Title: "#", Right: true, Show: func(v version) string { return strconv.Itoa(slices.Index(p.versions, v) + 1) }},
		{Title: "Run", Right: true, Show: func(v version) string { return ui.RunIDs(v.Run) }},
		{Title: "Accepted", Right: true, Show: func(v version) string { return ui.Accepted(v.Run.Tally) }},
		timeColumn(func(v version) time.Duration { return v.Run.Time }),
		{Title: "Finding", Show: ui.DescribeFinding},
	}
	const shortestName = 16
	room := max(p.width-widthOf(columns, p.versions)-columnGap, shortestName)
	name := table.Column[version]{Title: "Engine", Show: func(v version) string { return p.endOf(ui.MatrixLabel(v), room) }}
	return table.Write(p, table.Options{Format: p.output.Format}, slices.Insert(columns, 1, name), table.All(p.versions))
}

// columnGap is what an aligned table puts between columns.
const columnGap = 2

// widthOf measures an aligned table whose columns all have Show.
func widthOf[T any](columns []table.Column[T], rows []T) (total int) {
	for _, column := range columns {
		widest := runewidth.StringWidth(safetext.Line(column.Title))
		for _, row := range rows {
			widest = max(widest, runewidth.StringWidth(safetext.Line(column.Show(row))))
		}
		total += widest + columnGap
	}
	return total - columnGap
}

// endOf fits a name to a terminal by dropping its start, which the names of a folder share.
func (p matrixPage) endOf(name string, width int) string {
	over := runewidth.StringWidth(safetext.Line(name)) - width
	if p.markdown || over <= 0 {
		return name
	}
	return runewidth.TruncateLeft(safetext.Line(name), over+1, "…")
}

func (p matrixPage) writeFinding(finding ui.MatrixFinding) {
	p.Say("")
	if p.markdown {
		p.Say("**%s**", safetext.Markdown(finding.Headline))
		p.Say("")
		for _, item := range finding.Items {
			p.Say("- %s", safetext.Markdown(strings.TrimSuffix(item.Text+": "+item.Command, ": ")))
		}
		return
	}
	p.Say("%s:", finding.Headline)
	for _, item := range finding.Items {
		p.sayWrapped(item.Text, "  ", "    ")
		if item.Command != "" { // in one piece, to be pasted
			p.Say("    %s", item.Command)
		}
	}
}

func (p matrixPage) paragraph(sentences []string) {
	if p.markdown || len(sentences) == 0 {
		p.notes(sentences)
		return
	}
	p.Say("")
	for _, sentence := range sentences {
		p.sayWrapped(sentence, "", "")
	}
}

// sayWrapped breaks text between words, with one indent for its first line and another for the rest.
func (p matrixPage) sayWrapped(text, first, rest string) {
	words := strings.Split(safetext.Line(text), " ")
	line := first + words[0]
	for _, word := range words[1:] {
		if runewidth.StringWidth(line+" "+word) > p.width {
			p.Say("%s", line)
			line = rest + word
		} else {
			line += " " + word
		}
	}
	p.Say("%s", line)
}
