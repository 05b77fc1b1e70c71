package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

type compareFlags struct {
	set              string
	by               string
	top              int
	list             bool
	failOnRegression bool
	output           table.Options
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare [A B...]",
		Short: "Say whether later runs are better or worse than the first, and where",
		Long: `Compare runs of one set with the first, on the cases that all of them have. Name
each by its number, or by an engine version for that version's newest complete
run. With no arguments, they are the last two runs of the set most recently run.`,
		Example: `  pzl compare
  pzl compare sol@1 sol@2 --set week3
  pzl compare 4 7 9 --by group
  pzl compare main pr --fail-on-regression --format md`,
		ValidArgsFunction: a.completeEngines(),
		RunE: func(cmd *cobra.Command, args []string) error {
			runs, err := a.pickRuns(cmd.Context(), args, f.set)
			if err != nil {
				return err
			}
			return a.compare(cmd.Context(), runs, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.set, "set", "", "the set (default: the latest that all of them have run)")
	flags.StringVar(&f.by, "by", "", "break the figures down by file, group or size")
	flags.IntVar(&f.top, "top", examplesShown, "how many cases to name of each sort")
	flags.BoolVar(&f.list, "list", false, "list every case that differs, instead of the figures")
	flags.BoolVar(&f.failOnRegression, "fail-on-regression", false, "exit 1 if an accepted case now fails or the score is significantly worse, and 2 if that cannot be ruled out")
	addListFlags(cmd, &f.output)
	completeFlag(cmd, "set", a.completeSets())
	completeFlag(cmd, "by", fixed(report.Breakdowns...))
	return cmd
}

// pickRuns finds two or more runs to compare.
func (a *app) pickRuns(ctx context.Context, names []string, set string) ([]model.Run, error) {
	if len(names) == 1 {
		return nil, model.Inputf("name two or more runs or engine versions, the baseline first; or none, for the last two runs")
	}
	archive, err := a.open(ctx, store.Options{})
	if err != nil {
		return nil, err
	}
	return report.PickRuns(ctx, archive, names, set)
}

func (a *app) compare(ctx context.Context, runs []model.Run, f compareFlags) (err error) {
	if f.top < 0 || f.list && f.by != "" {
		return model.Inputf("--top cannot be negative, and --list cannot go with --by")
	}
	var c *report.Comparison
	if f.list {
		c, err = a.listDifferences(ctx, runs, f.output)
	} else if c, err = report.Compare(ctx, a.archive, runs, report.CompareOptions{Top: f.top, By: report.Breakdown(f.by)}); err == nil {
		err = a.sayComparison(c, f)
	}
	if err != nil {
		return err
	}
	for _, warning := range c.Warnings() {
		a.warn(warning)
	}
	if !f.failOnRegression {
		return nil
	}
	return a.gate(ctx, c)
}

// differenceRow is a case that differs between the baseline and a later run.
type differenceRow struct {
	*report.Difference
	run  *model.Run
	file string
}

// listDifferences streams the cases that differ. The comparison goes on to its end even if a table is cut.
func (a *app) listDifferences(ctx context.Context, runs []model.Run, output table.Options) (c *report.Comparison, err error) {
	files := make([][]model.FileSpan, len(runs))
	for i, run := range runs {
		if files[i], err = a.archive.Files(ctx, run.Revision); err != nil {
			return nil, err
		}
	}
	output.Empty = "No case differs."
	writeErr := table.Write(a.stdout, output, differenceColumns, func(yield func(differenceRow, error) bool) {
		wanted := true
		c, err = report.Compare(ctx, a.archive, runs, report.CompareOptions{Visit: func(run int, d *report.Difference) error {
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
		{Title: "Before", Show: func(d differenceRow) string { return report.DescribeOutcome(d.Before) }},
		{Title: "After", Show: func(d differenceRow) string { return report.DescribeOutcome(d.After) }},
		{Key: "baseline_case_no", Value: func(d differenceRow) table.Value { return table.Int(d.Before.CaseNo) }},
		{Key: "baseline_verdict", Value: func(d differenceRow) table.Value { return table.Text(d.Before.Verdict.String()) }},
		scoreColumn("baseline_score", "", func(d differenceRow) (float64, bool) { return d.Before.Score, d.Before.HasScore }),
		{Key: "verdict", Value: func(d differenceRow) table.Value { return table.Text(d.After.Verdict.String()) }},
		scoreColumn("score", "", func(d differenceRow) (float64, bool) { return d.After.Score, d.After.HasScore }),
	},
)
