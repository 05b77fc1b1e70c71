package main

import (
	"context"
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
	return model.Inputf("%s", strings.Join(withoutRepeats(lines), "\n  "))
}
