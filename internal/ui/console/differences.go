package console

import (
	"cmp"
	"context"
	"slices"

	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// differenceRow is a case that differs between the baseline and a later run.
type differenceRow struct {
	*report.Difference
	run  *model.Run
	file string
}

// Differences streams the cases that differ. The comparison goes on to its end even if a table is cut.
func (out *Console) Differences(ctx context.Context, archive *store.Store, runs []model.Run, rankBy model.RankBy, output table.Options) (c *report.Comparison, err error) {
	files := make([][]model.FileSpan, len(runs))
	for i, run := range runs {
		if files[i], err = archive.Files(ctx, run.Revision); err != nil {
			return nil, err
		}
	}
	output.Empty = "No case differs."
	writeErr := table.Write(out, output, differenceColumns, func(yield func(differenceRow, error) bool) {
		wanted := true
		c, err = report.Compare(ctx, archive, runs, report.CompareOptions{RankBy: rankBy, NoRelative: true, Visit: func(run int, d *report.Difference) error {
			if wanted && d.Change != report.Unchanged {
				wanted = yield(differenceRow{d, &runs[run], model.FileOf(files[run], d.After.CaseNo).Name}, nil)
			}
			return nil
		}})
		if err != nil && wanted {
			yield(differenceRow{}, err)
		}
	})
	return c, cmp.Or(err, writeErr)
}

var differenceColumns = slices.Concat(
	engineColumns(func(d differenceRow) *model.Run { return d.run }),
	[]table.Column[differenceRow]{
		{Key: "case_id", Value: func(d differenceRow) table.Value { return table.Int(d.After.CaseID) }},
		{Key: "case_no", Title: "Case", Right: true, Value: func(d differenceRow) table.Value { return table.Int(d.After.CaseNo) }},
		{Key: "file", Title: "File", Value: func(d differenceRow) table.Value { return table.Text(d.file) }},
		{Key: "change", Title: "Change", Value: func(d differenceRow) table.Value { return table.Text(d.Change.String()) }},
		{Title: "Before", Show: func(d differenceRow) string { return ui.DescribeOutcome(d.Before) }},
		{Title: "After", Show: func(d differenceRow) string { return ui.DescribeOutcome(d.After) }},
		{Key: "baseline_case_no", Value: func(d differenceRow) table.Value { return table.Int(d.Before.CaseNo) }},
		{Key: "baseline_verdict", Value: func(d differenceRow) table.Value { return table.Text(d.Before.Verdict.String()) }},
		scoreColumn("baseline_score", "", func(d differenceRow) (float64, bool) { return d.Before.Score, d.Before.HasScore }),
		{Key: "verdict", Value: func(d differenceRow) table.Value { return table.Text(d.After.Verdict.String()) }},
		scoreColumn("score", "", func(d differenceRow) (float64, bool) { return d.After.Score, d.After.HasScore }),
	},
)
