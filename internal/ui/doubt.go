package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/report"
)

// Command words a pzl command line for the user to paste.
type Command func(words ...string) string

// DescribeDoubt says what the gate could not check, and what would check it.
func DescribeDoubt(d report.Doubt, command Command) string {
	set, engine, id := d.Run.Revision.SetName, d.Run.Engine.Label(), strconv.FormatInt(d.Run.ID, 10)
	run := fmt.Sprintf("run %s (%s)", id, RunLabel(d.Run))
	cases := fmt.Sprintf("%s, such as case %d", human.Plural(d.Cases.Count, "case"), d.Cases.First)
	if d.Cases.Count == 1 {
		cases = fmt.Sprintf("case %d", d.Cases.First)
	}
	again := command(RunAgain(d.Run, "--reuse")...)
	switch d.Reason {
	case report.Unfinished:
		return fmt.Sprintf("run %s has not finished; finish it with: %s", id, command("run", "--resume", id))
	case report.NotRun:
		return fmt.Sprintf("%s has no result for %s; to judge what is missing: %s", run, cases, again)
	case report.NoAnswer:
		return fmt.Sprintf("%s has another output on %s, and no answer to judge it by; give the set answers with `%s`, and run both versions again",
			run, cases, command("bless", set, "--engine", "ENGINE"))
	case report.CheckerFailed:
		return fmt.Sprintf("the checker failed (JE) in %s on %s; see why with: %s", run, cases, command("results", id, "--verdict", "JE"))
	case report.OnlyRejected:
		return "the checker accepted no output of either version, so it may be broken; see what it said with: " + command("results", id)
	case report.BusyMachine:
		return fmt.Sprintf("%s ran out of time on a busy machine on %s; when it is quiet: %s", run, cases, again)
	case report.OddSign:
		return fmt.Sprintf("%s has a score of the other sign than the baseline's on %s; "+
			"if that marks an invalid output, make the scorer exit 1 for it, and otherwise give --allow-sign-change", run, cases)
	case report.Superseded:
		return fmt.Sprintf("%s stands for %s, but its file has since had content that did not build, or that an older pzl did not note; "+
			"run the file again, or name the version", d.Run.Engine.Name, engine)
	case report.NewerNotRun:
		return fmt.Sprintf("%s means a later version than %s; run it: %s", d.Run.Engine.Name, engine, command("run", set, "--engine", d.Run.Engine.Name))
	case report.NoPoints:
		return fmt.Sprintf("%s has no points for the set as it is now; to work them out: %s", run, again)
	case report.SeedsNotRun:
		return fmt.Sprintf("%s lacks some of the seeds up to %d, which the baseline has or which it was given before; to run them: %s", run, d.Run.Seeds, again)
	case report.Ambient:
		return fmt.Sprintf("%s read %s from the environment, with no record of the value; run it without, or with --param", run, strings.Join(d.Run.Ambient, " and "))
	case report.FailedSince:
		return fmt.Sprintf("the newer %s fails a case that the compared run of that version passed; run it in full: %s", run, command(RunAgain(d.Run)...))
	default:
		return fmt.Sprintf("%s judged %s under another answer, checker, limit or batch than holds now; judge both versions under the same limits, as with: %s", run, cases, again)
	}
}

// GateRemark is empty unless the gate's finding differs from what the printed comparison suggests.
func GateRemark(c *report.Comparison, clearance report.Clearance) string {
	looksWorse := slices.ContainsFunc(c.Runs[1:], func(f report.Figures) bool {
		return f.Delta.Changes[report.Regressed] > 0 || c.Conclude(&f) == report.Worse
	})
	switch {
	case clearance.Regression == looksWorse:
		return ""
	case looksWorse:
		return "What is worse above does not hold for " + c.Set + " as it is now."
	default:
		return "There is a regression on the cases that " + c.Set + " has now."
	}
}
