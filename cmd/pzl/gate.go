package main

import (
	"context"
	"slices"
	"strings"

	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

// gate is --fail-on-regression. The comparison has been printed.
func (a *app) gate(ctx context.Context, c *report.Comparison, runs []model.Run, options report.GateOptions) error {
	clearance, err := report.Gate(ctx, a.archive, runs, options)
	if err != nil {
		return err
	}
	if remark := ui.GateRemark(c, clearance); remark != "" {
		a.Tell(remark)
	}
	if clearance.Regression {
		return exitStatus(exitFailed)
	}
	if len(clearance.Doubts) == 0 {
		return nil
	}
	lines := []string{"a regression cannot be ruled out"}
	for _, doubt := range clearance.Doubts {
		lines = append(lines, ui.DescribeDoubt(doubt, a.Command))
	}
	// New runs have other numbers, and change which are the last two.
	byNumber := slices.ContainsFunc(options.Names, func(name string) bool { return strings.Trim(name, "0123456789-,") == "" })
	if (byNumber || len(options.Names) == 0 && !report.IsReversed(runs[0], runs[1])) && !runs[0].SameEntrant(runs[1]) {
		words := []string{"compare"}
		for _, run := range runs {
			words = append(words, ui.NameOf(run))
		}
		lines = append(lines, "then compare them by name, as in: "+a.Command(append(words, "--set", c.Set, "--fail-on-regression")...))
	}
	return model.Inputf("%s", strings.Join(withoutRepeats(lines), "\n  "))
}
