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
	looksWorse := slices.ContainsFunc(c.Runs[1:], func(f report.Figures) bool {
		return f.Versus.Changes[report.Regressed] > 0 || c.Conclude(&f) == report.Worse
	})
	if clearance.Regression && !looksWorse {
		a.Tell("There is a regression on the cases that " + c.Set + " has now.")
	} else if looksWorse && !clearance.Regression {
		a.Tell("What is worse above does not hold for " + c.Set + " as it is now.")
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
	return model.Inputf("%s", strings.Join(withoutRepeats(lines), "\n  "))
}
