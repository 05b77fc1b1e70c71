package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// maxMetricColumns keeps a table on the screen. Any other metric appears when the rows are sorted by it.
const maxMetricColumns = 3

// resultTable is a page of a run's results.
type resultTable struct {
	Rows  []resultRow
	Pager pager
	Sort  string
	// Own are the columns of the set's features and the run's metrics.
	Own []string
	// Features and Metrics are those known without a pass: the set's, and the ones on this page.
	Features, Metrics []string

	r *request
}

type resultRow struct {
	model.StoredResult
	URL      string
	features model.Vars
}

// Value is a feature's or a metric's.
func (row resultRow) Value(name string) string {
	v, _ := slices.Concat(row.features, row.Metrics).Get(name)
	return cmp.Or(v.Value, "-")
}

var resultColumns = []string{"case", "verdict", "score", "time", "memory", "file", "message"}

func newResultTable(r *request, run model.Run, verdicts []model.Verdict) (t resultTable, err error) {
	t = resultTable{Sort: cmp.Or(r.query.Get("sort"), "case"), r: r}
	var total int64
	for _, verdict := range verdicts {
		total += run.Tally[verdict]
	}
	if t.Sort == "case" {
		err = t.readInOrder(run, verdicts, total)
	} else {
		err = t.readSorted(run, verdicts, total)
	}
	if err != nil {
		return t, err
	}
	set, err := r.archive.Set(r.ctx, run.Revision.SetName)
	t.Features = slices.DeleteFunc(slices.Clone(set.Settings.Features), func(name string) bool { return name == "_" })
	for _, row := range t.Rows {
		for _, metric := range row.Metrics {
			if !slices.Contains(t.Metrics, metric.Name) {
				t.Metrics = append(t.Metrics, metric.Name)
			}
		}
	}
	t.Own = slices.Clone(t.Metrics[:min(len(t.Metrics), maxMetricColumns)])
	if name := strings.TrimPrefix(t.sortedBy(), "."); slices.Contains(t.Variables(), name) && !slices.Contains(t.Own, name) {
		t.Own = slices.Insert(t.Own, 0, name)
	}
	return t, err
}

func (t *resultTable) add(run model.Run, result *model.StoredResult, features model.Vars) (full bool) {
	t.Rows = append(t.Rows, resultRow{*result, t.r.caseInList(run.ID, result.CaseNo), features})
	return len(t.Rows) == pageLength
}

// place finds the case that the page starts at. Only a later page of a list with gaps has to read their numbers.
func (t *resultTable) place(run model.Run, verdicts []model.Verdict, total int64) (from int64, err error) {
	r, list := t.r, caseList{length: total}
	if from, err = r.from(); err != nil {
		return 0, err
	}
	page, numbered, err := r.numberedPage(total)
	switch {
	case err != nil:
		return 0, err
	case total == run.Revision.Cases:
	case from == 1 && page.skipped == 0:
		t.Pager = numbered
		return 1, nil
	default:
		numbers, err := r.archive.CaseNumbers(r.ctx, run, model.ResultFilter{Verdicts: verdicts})
		if err != nil {
			return 0, err
		}
		list = listOf(numbers)
	}
	if from == 1 && page.skipped < list.length {
		from = list.at(page.skipped)
	}
	t.Pager = r.pagerFrom(from, list, "page")
	return from, nil
}

func (t *resultTable) readInOrder(run model.Run, verdicts []model.Verdict, total int64) error {
	from, err := t.place(run, verdicts, total)
	if err != nil {
		return err
	}
	if len(run.Selection) > 0 {
		from = max(from, run.Selection[0].First) // or the cases before it would be passed over one by one
	}
	for result, err := range t.r.archive.Results(t.r.ctx, run, model.ResultFilter{Verdicts: verdicts, After: from - 1}) {
		if err != nil || t.add(run, result, nil) {
			return err
		}
	}
	return nil
}

func (t *resultTable) readSorted(run model.Run, verdicts []model.Verdict, total int64) error {
	if t.r.query.Has("from") {
		return misdirection{model.Inputf("from goes with a list in the order of its cases, and page with a sorted one"), t.r.without("from")}
	}
	page, p, err := t.r.numberedPage(total)
	if err != nil {
		return err
	}
	t.Pager = p
	listing, err := report.Results(t.r.ctx, t.r.archive, run, report.ResultsOptions{
		ResultFilter: model.ResultFilter{Verdicts: verdicts}, Sort: t.Sort, Skip: page.skipped, NoRelative: true,
	})
	if err != nil {
		return err
	}
	for row, err := range listing.Rows {
		if err != nil || t.add(run, row.StoredResult, row.Features) {
			return err
		}
	}
	return nil
}

func (t resultTable) sortedBy() string { return strings.TrimPrefix(t.Sort, "-") }

// Variables names the features and the metrics.
func (t resultTable) Variables() []string { return variablesOf(t.Features, t.Metrics) }

// variablesOf has a feature hide a metric of its name, as it does in sorting.
func variablesOf(features, metrics []string) []string {
	return slices.Concat(features, slices.DeleteFunc(slices.Clone(metrics), func(name string) bool { return slices.Contains(features, name) }))
}

// columnHead is a link that sorts by its column.
type columnHead struct {
	link
	Class, Order string
}

// Head turns the order round if the rows are in it already. A measure starts from its highest.
func (t resultTable) Head(text, column, class string) columnHead {
	head, next := columnHead{link: link{Text: text}, Class: t.Class(column, class)}, column
	switch {
	case t.Sort == column:
		head.Order, next = "ascending", "-"+column
	case t.Sort == "-"+column:
		head.Order = "descending"
	case !slices.Contains([]string{"case", "file", "message"}, column):
		next = "-" + column
	}
	query := maps.Clone(t.r.query)
	query.Set("sort", next)
	if next == "case" {
		query.Del("sort")
	}
	head.URL = t.r.at(query, "from", "page")
	return head
}

// Class keeps the sorted column on a phone, though it be a minor one.
func (t resultTable) Class(column, class string) string {
	if t.sortedBy() == column {
		return strings.TrimSpace(strings.Replace(class, "minor", "", 1))
	}
	return class
}

// ColumnOf is what a feature or a metric is sorted by: with a dot, if it is named like a column.
func (resultTable) ColumnOf(name string) string {
	if slices.Contains(report.SortColumns(), name) {
		return "." + name
	}
	return name
}

// Orders are the choices of the menu, which reaches the columns that are not shown too.
func (t resultTable) Orders() (orders []option) {
	columns := slices.Clone(resultColumns)
	for _, name := range t.Variables() {
		columns = append(columns, t.ColumnOf(name))
	}
	if !slices.Contains(columns, t.sortedBy()) {
		columns = append(columns, t.sortedBy())
	}
	for _, column := range columns {
		orders = append(orders, option{column, column + ", rising"}, option{"-" + column, column + ", falling"})
	}
	return orders
}

// Crowded reports whether a row is too long for a phone: it has a minor column too, or a score of many digits.
func (t resultTable) Crowded() bool {
	const widestScore = len("-9,999,999")
	return !slices.Contains([]string{"case", "verdict", "score", "time"}, t.sortedBy()) ||
		slices.ContainsFunc(t.Rows, func(row resultRow) bool { return len(human.Score(row.Score)) > widestScore })
}
