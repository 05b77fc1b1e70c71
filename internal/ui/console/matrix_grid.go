package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// gridRow is one case, or all those with the same verdicts.
type gridRow struct {
	report.MatrixCase // the first
	cases             model.Selection
	cells             []report.Cell // for each version, that of its slowest case
}

type gridColumn = table.Column[*gridRow]

func (p matrixPage) sharesRows() bool { return !p.showsAll() && len(p.Cases) > p.output.Limit }

// chooseRows also counts the rows that the limit leaves out.
func (p matrixPage) chooseRows() (rows []*gridRow, omitted int) {
	shares := p.sharesRows()
	for i, c := range p.Cases {
		at := i
		if shares {
			at = int(c.Pattern)
		}
		if at == len(rows) {
			rows = append(rows, &gridRow{MatrixCase: c})
		}
		rows[at].cases = ui.WithCase(rows[at].cases, int64(i+1))
	}
	if !shares {
		return rows, 0
	}
	alone := make(map[int64]int)
	for _, v := range p.versions {
		alone[v.OnlyCatcher()] = 1
	}
	slices.SortStableFunc(rows, func(a, b *gridRow) int {
		return cmp.Or(alone[b.cases[0].First]-alone[a.cases[0].First], cmp.Compare(b.Catches, a.Catches))
	})
	shown := min(len(rows), p.output.Limit)
	return rows[:shown], len(rows) - shown
}

func (p matrixPage) fill(ctx context.Context, rows []*gridRow) (err error) {
	var cells []report.Cell
	for _, v := range p.versions {
		if cells, err = p.Cells(ctx, v, cells); err != nil {
			return err
		}
		for _, row := range rows {
			slowest := cells[row.cases[0].First-1]
			for _, span := range row.cases {
				for _, cell := range cells[span.First-1 : span.Last] {
					slowest.Time = max(slowest.Time, cell.Time)
				}
			}
			row.cells = append(row.cells, slowest)
		}
	}
	return nil
}

// writeGrid spells out each verdict and time where those fit, and otherwise gives each result one character.
func (p matrixPage) writeGrid(ctx context.Context) error {
	rows, omitted := p.chooseRows()
	if err := p.fill(ctx, rows); err != nil {
		return err
	}
	var notes []string
	grids := [][]gridColumn{p.spelledColumns()}
	if !p.markdown && widthOf(p.withLabels(grids[0], 0), rows) > p.width {
		grids, notes = p.markColumns(rows), []string{legendOf(rows)}
	} else if hasCell(rows, isBracketed) {
		notes = []string{"A result in brackets does not count."}
	}
	for _, columns := range grids {
		p.Say("")
		room := p.width - widthOf(p.withLabels(columns, 0), rows)
		if err := table.Write(p, table.Options{Format: p.output.Format}, p.withLabels(columns, room), table.All(rows)); err != nil {
			return err
		}
	}
	if p.sharesRows() {
		notes = append(notes, "Cases with the same verdicts share a row, with their slowest time. Those that alone catch a solution come first, then those that catch most.")
	}
	if omitted > 0 {
		notes = append(notes, fmt.Sprintf("Not shown: %s.", human.Plural(omitted, "more row")))
	}
	if p.sharesRows() {
		notes[len(notes)-1] += " See every case with --limit 0."
	}
	p.paragraph(notes)
	return nil
}

// withLabels puts before some columns those that say which cases a row has, in a terminal with so much room to spare.
func (p matrixPage) withLabels(columns []gridColumn, room int) []gridColumn {
	const shortestFile = 8
	labels := []gridColumn{{Title: "Case", Right: true, Show: func(r *gridRow) string { return strconv.FormatInt(r.cases[0].First, 10) }}}
	if p.sharesRows() {
		labels = []gridColumn{{Title: "Cases", Show: func(r *gridRow) string { return briefly(r.cases, room) }}}
	} else if p.markdown || room >= shortestFile+columnGap {
		file := func(r *gridRow) string { return p.endOf(ui.CaseFile(p.Matrix, r.cases[0].First), room-columnGap) }
		labels = append(labels, gridColumn{Title: "File", Sparse: true, Show: file})
	}
	return slices.Concat(labels, columns)
}

// briefly lists as many of the cases as fit in the shortest form's width and so much more, such as "1-4,7 +312".
func briefly(cases model.Selection, room int) string {
	const mostRanges = 5
	total := cases.Count(cases[len(cases)-1].Last)
	word := func(shown model.Selection) string {
		if rest := total - shown.Count(shown[len(shown)-1].Last); rest > 0 {
			return fmt.Sprintf("%s +%d", shown, rest)
		}
		return shown.String()
	}
	shortest := word(cases[:1])
	for ranges := min(len(cases), mostRanges); ranges > 1; ranges-- {
		if text := word(cases[:ranges]); len(text) <= len(shortest)+room {
			return text
		}
	}
	return shortest
}

var catchesColumn = gridColumn{Title: "Catches", Right: true, Show: func(r *gridRow) string {
	if r.Catches == 0 && r.Open > 0 {
		return "?"
	}
	return strconv.Itoa(int(r.Catches))
}}

func (p matrixPage) spelledColumns() (columns []gridColumn) {
	for i := range p.versions {
		columns = append(columns, gridColumn{Title: "#" + strconv.Itoa(i+1), Show: func(r *gridRow) string {
			cell := r.cells[i]
			if cell.Verdict == 0 {
				return human.None
			}
			text := cell.Verdict.String() + " " + human.Duration(cell.Time)
			// Its CPU time would read as a time-out within the limit. A mean of repeats may be below the limit anyway.
			if run := p.versions[i].Run; cell.Verdict == model.TLE && cell.Time < run.Limits.Time && run.Repeats == nil {
				text = "TLE wall"
			}
			if isBracketed(cell) {
				return "(" + text + ")"
			}
			return text
		}})
	}
	return append(columns, catchesColumn)
}

func isBracketed(cell report.Cell) bool { return cell.Verdict != 0 && !cell.Counts }

// markColumns makes one grid, or as many as the terminal's width needs.
func (p matrixPage) markColumns(rows []*gridRow) (grids [][]gridColumn) {
	const perGroup, mostGroups = 5, 16 // a table cuts a longer cell
	slowest := gridColumn{Title: "Max AC", Right: true, Show: slowestAccepted}
	room := p.width - widthOf(p.withLabels([]gridColumn{catchesColumn, slowest}, 0), rows) - columnGap
	perGrid := perGroup * min(max((room+1)/(perGroup+1), 1), mostGroups)
	for first := 0; first < len(p.versions); first += perGrid {
		end := min(first+perGrid, len(p.versions))
		var ruler strings.Builder
		for i := first; i < end; i += perGroup {
			fmt.Fprintf(&ruler, "#%-*d", perGroup, i+1)
		}
		marks := gridColumn{Title: strings.TrimSpace(ruler.String()), Show: func(r *gridRow) string {
			var text []byte
			for group := range slices.Chunk(r.cells[first:end], perGroup) {
				for _, cell := range group {
					text = append(text, markOf(cell))
				}
				text = append(text, ' ')
			}
			return string(text[:len(text)-1])
		}}
		grids = append(grids, []gridColumn{marks, catchesColumn, slowest})
	}
	return grids
}

func slowestAccepted(r *gridRow) string {
	slowest := time.Duration(-1)
	for _, cell := range r.cells {
		if cell.Counts && cell.Verdict == model.AC {
			slowest = max(slowest, cell.Time)
		}
	}
	if slowest < 0 {
		return human.None
	}
	return human.Duration(slowest)
}

// markOf is a result in one character.
func markOf(cell report.Cell) byte {
	const counted, uncounted = "-.uWTMORj", "-,uwtmorj" // by verdict
	if cell.Counts {
		return counted[cell.Verdict]
	}
	return uncounted[cell.Verdict]
}

func hasCell(rows []*gridRow, is func(report.Cell) bool) bool {
	return slices.ContainsFunc(rows, func(r *gridRow) bool { return slices.ContainsFunc(r.cells, is) })
}

// legendOf explains the marks that some rows have.
func legendOf(rows []*gridRow) string {
	keys := func(counts bool) (keys []string) {
		for _, verdict := range append(model.Verdicts(), 0) {
			if hasCell(rows, func(c report.Cell) bool { return c.Verdict == verdict && c.Counts == counts }) {
				mark := markOf(report.Cell{Verdict: verdict, Counts: counts})
				keys = append(keys, fmt.Sprintf("[%c] %s", mark, cmp.Or(verdict.String(), "no result")))
			}
		}
		return keys
	}
	legend := keys(true)
	if uncounted := keys(false); len(uncounted) > 0 {
		legend = append(append(legend, "Not counted:"), uncounted...)
	}
	return strings.Join(legend, "  ")
}
