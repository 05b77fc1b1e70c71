package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// gate is --fail-on-regression.
func (a *app) gate(ctx context.Context, c *report.Comparison) error {
	clearance, err := report.Gate(ctx, a.archive, c)
	switch {
	case err != nil:
		return err
	case clearance.Regression && !c.Regression():
		a.tell("There is a regression on the cases that " + c.Set + " has now.")
		return exitStatus(exitFailed)
	case clearance.Regression:
		return exitStatus(exitFailed)
	case len(clearance.Doubts) == 0:
		return nil
	}
	lines := []string{"a regression cannot be ruled out"}
	for _, doubt := range clearance.Doubts {
		lines = append(lines, a.describeDoubt(doubt))
	}
	return model.Inputf("%s", strings.Join(withoutRepeats(lines), "\n  "))
}

// describeDoubt says what was not checked, and what would check it.
func (a *app) describeDoubt(d report.Doubt) string {
	set, engine := d.Run.Revision.SetName, d.Run.Engine.Label()
	run := fmt.Sprintf("run %d (%s)", d.Run.ID, engine)
	cases := fmt.Sprintf("%s, such as case %d", human.Plural(d.Cases.Count, "case"), d.Cases.First)
	if d.Cases.Count == 1 {
		cases = fmt.Sprintf("case %d", d.Cases.First)
	}
	again := a.command("run", set, "--engine", engine, "--reuse")
	switch d.Reason {
	case report.Unfinished:
		return fmt.Sprintf("run %d has not finished; finish it with: %s", d.Run.ID, a.command("run", "--resume", strconv.FormatInt(d.Run.ID, 10)))
	case report.NotRun:
		return fmt.Sprintf("%s has no result for %s; to judge what is missing: %s", run, cases, again)
	case report.NoAnswer:
		return fmt.Sprintf("%s has another output on %s, and no answer to judge it by; give the set answers with `%s`, and run both versions again",
			run, cases, a.command("bless", set, "--engine", "ENGINE"))
	case report.CheckerFailed:
		return fmt.Sprintf("the checker failed (JE) in %s on %s; see why with: %s", run, cases, a.command("results", strconv.FormatInt(d.Run.ID, 10), "--verdict", "JE"))
	case report.OddSign:
		return fmt.Sprintf("%s has a score of the other sign than the baseline's on %s; if that marks an invalid output, make the scorer exit 1 for it", run, cases)
	default:
		return fmt.Sprintf("%s judged %s under another answer, checker, limit or batch than holds now; judge both versions under the same limits, as with: %s", run, cases, again)
	}
}
