package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pzl/internal/ui"
	"pzl/internal/ui/console"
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
	gate             report.GateOptions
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
  pzl compare 'sol T=1' 'sol T=5' --rank-by relative --by N
  pzl compare main pr --fail-on-regression --format md`,
		ValidArgsFunction: a.completeEngines(),
		RunE: func(cmd *cobra.Command, args []string) error {
			runs, err := a.pickRuns(cmd.Context(), args, f.set)
			if err != nil {
				return err
			}
			f.gate.Names = args
			return a.compare(cmd.Context(), runs, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.set, "set", "", "the set (default: the latest that all of them have run)")
	flags.StringVar(&f.by, "by", "", "break the figures down by file, group, size, or a feature or metric")
	addRankByFlag(cmd, &f.gate.RankBy, "how scores add up, in place of the set's way")
	flags.IntVar(&f.top, "top", console.ExamplesShown, "how many cases to name of each sort")
	flags.BoolVar(&f.list, "list", false, "list every case that differs, instead of the figures")
	flags.BoolVar(&f.failOnRegression, "fail-on-regression", false, "exit 1 if an accepted case now fails or the score is significantly worse, and 2 if that cannot be ruled out")
	flags.BoolVar(&f.gate.AllowSignChange, "allow-sign-change", false, "for --fail-on-regression: scores may rightly be of either sign")
	addCompareFormatFlag(cmd, &f.output)
	addRowsFlag(cmd, &f.output)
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
	runs, err := report.PickRuns(ctx, archive, names, set)
	if err == nil && len(names) == 0 && report.IsReversed(runs[0], runs[1]) {
		a.Warn(fmt.Sprintf("these are the last two runs, and the baseline, %s, is the later version here; name the two to turn them round", runs[0].Engine.Label()))
	}
	return runs, err
}

func (a *app) compare(ctx context.Context, runs []model.Run, f compareFlags) (err error) {
	if f.top < 0 || f.list && f.by != "" {
		return model.Inputf("--top cannot be negative, and --list cannot go with --by")
	}
	var c *report.Comparison
	switch {
	case f.output.Format == junit:
		c, err = a.printJUnit(ctx, runs, f)
	case f.list:
		c, err = a.Differences(ctx, a.archive, runs, f.gate.RankBy, f.output)
	default:
		c, err = a.printFigures(ctx, runs, f)
	}
	if err != nil {
		return err
	}
	for _, warning := range ui.Warnings(c) {
		a.Warn(warning)
	}
	if !f.failOnRegression {
		return nil
	}
	return a.gate(ctx, c, runs, f.gate)
}

func (a *app) printFigures(ctx context.Context, runs []model.Run, f compareFlags) (*report.Comparison, error) {
	c, err := report.Compare(ctx, a.archive, runs, report.CompareOptions{Top: f.top, By: report.Breakdown(f.by), RankBy: f.gate.RankBy})
	if err != nil {
		return nil, err
	}
	return c, a.Comparison(c, f.by, f.output)
}
