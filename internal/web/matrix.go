package web

import (
	"fmt"
	"slices"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

const (
	heatLevels      = 5
	rangesListed    = 20
	maxSpelledOut   = 7 // versions whose cells have room for a figure
	matrixNameRoom  = 22
	matrixCellsRoom = 920 // pixels between the case and the file, on the widest page
	phoneColumns    = 6   // that fit the narrowest phone
	tabletColumns   = 12  // that fit any window that has the column of files
)

type matrixView struct {
	layout
	Set      model.Revision
	Filters  []tab
	Versions []matrixVersion
	Rows     []matrixRow
	Findings []ui.MatrixFinding
	Notes    []string
	Command  string // that has the findings, where the page has not
	Pager    pager
	// VersionPager is for a set with more versions than a page has columns.
	VersionPager pager
}

// Spelled reports whether the cells have room for a score or a time.
func (v matrixView) Spelled() bool { return len(v.Versions) <= maxSpelledOut }

// Roomy reports whether the widest page has room for every figure, under names that stay on their sides.
func (v matrixView) Roomy() bool {
	const padding = 10
	widest := 0.0
	for _, row := range v.Rows {
		for _, cell := range row.Cells {
			widest = max(widest, textWidth(cell.Figure))
		}
	}
	return (widest+padding)*float64(len(v.Versions)) <= matrixCellsRoom
}

// ScrollHint is the class of the note that the table scrolls, which says where it shows. It is empty if the table fits a phone.
func (v matrixView) ScrollHint() string {
	switch {
	case len(v.Versions) > tabletColumns:
		return "anywhere"
	case len(v.Versions) > phoneColumns:
		return "on-phones"
	default:
		return ""
	}
}

type matrixVersion struct {
	Run            model.Run
	Short, Finding string
}

type matrixRow struct {
	No, Line  int64
	File, URL string
	cells     []report.PlacedCell
	Cells     []heatCell
}

// heatCell has no URL where there is no result.
type heatCell struct {
	Class, Mark, Figure, Title, URL string
}

func matrixPage(r *request) (_ view, err error) {
	set, err := r.set("set")
	if err != nil {
		return nil, err
	}
	v := matrixView{Set: set, layout: layout{
		Template: "matrix", Title: "Matrix of " + set.SetName, Section: "Sets", Trail: []link{{"Sets", "/"}, setLink(set.SetName)},
	}}
	if v.Live, _, err = r.followSet(set); err != nil {
		return nil, err
	}
	m, err := v.read(r)
	if err != nil {
		return nil, err
	}
	versions, p, err := paginate(r, slices.DeleteFunc(slices.Clone(m.Versions), func(version report.MatrixVersion) bool { return version.Run.ID == 0 }))
	if err != nil {
		return nil, err
	}
	v.VersionPager = p
	ids, err := v.chooseRows(r, m)
	if err != nil {
		return nil, err
	}
	var runs []model.Run
	for i := range versions {
		runs = append(runs, versions[i].Run)
		cells, err := m.CellsAt(r.ctx, &versions[i], ids)
		if err != nil {
			return nil, err
		}
		for row, cell := range cells {
			v.Rows[row].cells = append(v.Rows[row].cells, cell)
		}
	}
	for i, short := range shortLabels(runs, matrixNameRoom) {
		v.Versions = append(v.Versions, matrixVersion{runs[i], short, describeVersion(&versions[i])})
	}
	v.colour(r)
	return v, nil
}

// read adds the findings too, unless the set is too large for the pass that they take.
func (v *matrixView) read(r *request) (*report.Matrix, error) {
	m, err := report.OutlineMatrix(r.ctx, r.archive, v.Set)
	if err != nil || len(m.Versions) == 0 {
		return m, err
	}
	if int64(len(m.Versions))*v.Set.Cases > maxResultsRead {
		v.Command = r.command("matrix", v.Set.SetName)
		return m, nil
	}
	if m, err = report.ReadMatrix(r.ctx, r.archive, v.Set); err != nil {
		return nil, err
	}
	v.Findings, v.Notes = ui.MatrixFindings(m, rangesListed, r.command), ui.MatrixNotes(m)
	return m, nil
}

// describeVersion says only what is known without its results, if they were not read.
func describeVersion(version *report.MatrixVersion) string {
	switch {
	case version.Finding != 0:
		return ui.DescribeFinding(version)
	case version.Counts():
		return ""
	default:
		return "not counted"
	}
}

// chooseRows returns the identities of the page's cases.
func (v *matrixView) chooseRows(r *request, m *report.Matrix) (ids []int64, _ error) {
	list, filter := caseList{length: v.Set.Cases}, r.query.Get("verdict")
	switch filter {
	case "":
	case anyFailure:
		failed, err := m.FailedCases(r.ctx)
		if err != nil {
			return nil, err
		}
		list = listOf(failed)
	default:
		return nil, model.Inputf("verdict is %q, and in a matrix it can only be %s", filter, anyFailure)
	}
	v.Filters = []tab{
		{link{"All cases", matrixURL(v.Set.SetName)}, v.Set.Cases, filter == ""},
		{link{"Failed by some version", matrixURL(v.Set.SetName) + "&verdict=" + anyFailure}, uncounted, filter != ""},
	}
	from, err := r.from()
	if err != nil {
		return nil, err
	}
	v.Pager = r.pagerFrom(from, list)
	page := list.windowFrom(from)
	for row := page.skipped; row < page.end(); row++ {
		c, err := r.archive.Case(r.ctx, v.Set, list.at(row))
		if err != nil {
			return nil, err
		}
		ids = append(ids, c.ID)
		v.Rows = append(v.Rows, matrixRow{No: c.No, Line: c.Line, File: c.File.Name, URL: caseURL(v.Set.SetName, c.No) + "&" + r.wayBack()})
	}
	return ids, nil
}

// passes is false of a result that does not count, which is never to look fine.
func passes(cell report.PlacedCell) bool { return cell.Counts && cell.Verdict == model.AC }

// colour shades a passed case by its score among its row's or, in an exact set, by its time among the page's.
func (v *matrixView) colour(r *request) {
	scale := report.Scale{Objective: v.Set.Settings.Objective}
	slowest := 0.0
	for _, row := range v.Rows {
		for _, cell := range row.cells {
			if passes(cell) {
				slowest = max(slowest, float64(cell.Time))
			}
		}
	}
	for i, row := range v.Rows {
		var gains []float64
		for _, cell := range row.cells {
			if passes(cell) {
				gains = append(gains, scale.Gain(cell.Score))
			}
		}
		for column, cell := range row.cells {
			drawn := v.heatCell(r, cell, row.No, column)
			switch {
			case !passes(cell):
			case scale.Objective.Scored():
				drawn.Class += heatClass(scale.Gain(cell.Score), slices.Min(gains), slices.Max(gains))
			default:
				drawn.Class += heatClass(float64(cell.Time), 0, max(slowest, 1))
			}
			v.Rows[i].Cells = append(v.Rows[i].Cells, drawn)
		}
	}
}

// heatClass keeps the strongest shade for the highest value alone.
func heatClass(value, low, high float64) string {
	level := heatLevels - 1
	if value < high {
		level = min(int((plottable(value)-plottable(low))/max(plottable(high)-plottable(low), 1/MaxPlotted)*(heatLevels-1)), heatLevels-2)
	}
	return fmt.Sprintf(" heat%d", level)
}

func (v *matrixView) heatCell(r *request, cell report.PlacedCell, no int64, column int) heatCell {
	if cell.Verdict == 0 {
		return heatCell{}
	}
	outcome := ui.DescribeOutcome(model.Outcome{Verdict: cell.Verdict, HasScore: cell.HasScore, Score: cell.Score})
	drawn := heatCell{
		Class: "failed", Mark: cell.Verdict.String(), URL: r.caseInList(cell.RunID, cell.CaseNo),
		Title: fmt.Sprintf("Case %d, %s: %s, %s", no, ui.RunLabel(v.Versions[column].Run), outcome, human.Duration(cell.Time)),
	}
	if cell.Verdict == model.Unjudged {
		drawn.Mark = "?"
	}
	switch {
	case !cell.Counts:
		drawn.Class, drawn.Title = "open", drawn.Title+"; it does not count"
	case cell.Fails():
	case v.Set.Settings.Objective.Scored() && cell.HasScore:
		drawn.Class, drawn.Mark, drawn.Figure = "passed", "✓", human.Score(cell.Score)
	default:
		drawn.Class, drawn.Mark, drawn.Figure = "passed", "✓", human.Duration(cell.Time)
	}
	return drawn
}
