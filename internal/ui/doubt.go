package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// Command words a pzl command line for the user to paste.
type Command func(words ...string) string

// DescribeDoubt says what the gate could not check, and what would check it.
func DescribeDoubt(d report.Doubt, command Command) string {
	set, engine, id := d.Run.Revision.SetName, d.Run.Engine.Label(), strconv.FormatInt(d.Run.ID, 10)
	run := fmt.Sprintf("run %s (%s)", RunIDs(d.Run), RunLabel(d.Run))
	cases := fmt.Sprintf("%s, such as case %d", human.Plural(d.Cases.Count, "case"), d.Cases.First)
	if d.Cases.Count == 1 {
		cases = fmt.Sprintf("case %d", d.Cases.First)
	}
	again := RunAgain(command, d.Run, nil, "--reuse")
	switch d.Reason {
	case report.Unfinished:
		return fmt.Sprintf("run %s has not finished; finish it with: %s", id, command("run", "--resume", id))
	case report.NotRun:
		return fmt.Sprintf("%s has no result for %s; to judge what is missing: %s", run, cases, again)
	case report.NoAnswer:
		return fmt.Sprintf("%s has another output on %s, and no answer to judge it by; give the set answers with `%s`, and run both versions again",
			run, cases, command("bless", set, "--engine", "ENGINE"))
	case report.CheckerFailed:
		if at := slices.IndexFunc(d.Run.Repeats, func(repeat model.Run) bool { return repeat.Tally[model.JE] > 0 }); at >= 0 {
			id = strconv.FormatInt(d.Run.Repeats[at].ID, 10)
		}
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
		return fmt.Sprintf("%s lacks %s that the other version has, or that it was given before; to add what is missing: %s",
			run, human.Plural(len(d.Seeds), "repeat"), RunAgain(command, d.Run, d.Seeds, OwnLimits(d.Run)...))
	case report.Reversed:
		return fmt.Sprintf("the baseline, %s, is the later version; name the two, the older first", engine)
	case report.Ambient:
		return fmt.Sprintf("%s read %s from the environment, with no record of the value; run it without, or with --param", run, strings.Join(d.Run.Ambient, " and "))
	case report.FailedSince:
		return fmt.Sprintf("the newer %s fails a case that the compared run of that version passed; run it in full: %s", run, RunAgain(command, d.Run, nil))
	default:
		return fmt.Sprintf("%s judged %s under another answer, checker, limit or batch than holds now; judge both versions under the same limits, as with: %s", run, cases, again)
	}
}

// NameOf is the name by which a later command finds what stands for a run's version and parameters then.
func NameOf(run model.Run) string {
	return strings.TrimSpace(run.Engine.Label() + " " + run.Params.String())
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
