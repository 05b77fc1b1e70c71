package console

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// ExamplesShown is how many cases a summary names of each sort.
const ExamplesShown = 5

// Outcome is the summary of one run: its verdicts, its first failures, and what changed.
func (out *Console) Outcome(ctx context.Context, archive *store.Store, outcome runner.Outcome, format table.Format) error {
	if outcome.Err != nil {
		out.Error(outcome.Err)
		return nil
	}
	run := outcome.Run
	defer out.warnOfUnjudged(ctx, archive, run)
	if format != table.Aligned {
		return nil
	}
	if run.Stopped != "" && outcome.OneOfMany && run.Tally.Failed() == 0 {
		out.Say("Run %d: %s stopped early: %s.", run.ID, ui.RunLabel(run), run.Stopped)
		return nil
	}
	out.Say("Run %d: %s on %s: %s", run.ID, ui.RunLabel(run), run.Revision.SetName, DescribeTotals(run))
	if run.Stopped != "" {
		out.Say("  Stopped early: %s.", run.Stopped)
		out.Say("  That cannot show a rare gain among the other %s; to run them: %s",
			human.Count(run.Selection.Count(run.Revision.Cases)-run.Tally.Total()), out.Command("run", "--resume", strconv.FormatInt(run.ID, 10)))
	} else if run.Status == model.Partial {
		out.Say("  Partial: it has %s of the set's %s.", human.Count(run.Tally.Total()), human.Plural(run.Revision.Cases, "case"))
	}
	if run.Reused > 0 {
		out.Say("  %s reused, %s run.", human.Plural(run.Reused, "result"), human.Count(run.Tally.Total()-run.Reused))
	}
	if err := out.sayGroups(ctx, archive, run); err != nil {
		return err
	}
	if outcome.Promise != nil {
		out.Say("  Its package says %s: %s.", outcome.Promise.Label, promiseResult(outcome)+titleIf(outcome.Failed(), ", since "+outcome.Breach))
	}
	if err := out.sayFailures(ctx, archive, run); err != nil || outcome.OneOfMany {
		return err
	}
	run, err := report.WithRepeats(ctx, archive, run)
	if err != nil {
		return err
	}
	if run.Repeats != nil {
		out.Say("Runs %s: %s", ui.RunIDs(run), describeRepeats(run))
	}
	if own := outcome.Run; own.Finished() && own.Seeds > 1 && !slices.ContainsFunc(run.Repeats, func(repeat model.Run) bool { return repeat.Seed == own.Seeds }) {
		seeds := make([]int, own.Seeds)
		for i := range seeds {
			seeds[i] = i + 1
		}
		out.Say("  Not all of its %d repeats have run; to finish them: %s", own.Seeds, ui.RunAgain(out.Command, own, seeds, append(ui.OwnLimits(own), "--reuse")...))
	}
	previous, err := report.Previous(ctx, archive, run)
	// Different people's solutions are not steps of one history.
	if previous == nil || outcome.AmongRivals && previous.Engine.Name != run.Engine.Name {
		return err
	}
	return out.sayChanges(ctx, archive, *previous, run)
}

// Rescored is the summary of a run that judged another's outputs again.
func (out *Console) Rescored(run model.Run, format table.Format) {
	if format != table.Aligned {
		return
	}
	out.Say("Run %d: the outputs of run %d (%s): %s", run.ID, run.RescoredFrom, ui.RunLabel(run), DescribeTotals(run))
	if missing := run.Selection.Count(run.Revision.Cases) - run.Tally.Total(); missing > 0 && run.Stopped == "" {
		out.Say("  It has no output for %s, and is not ranked without; to run those: %s", human.Plural(missing, "case"),
			out.Command("rescore", run.Revision.SetName, "--run-missing"))
	}
}

// DescribeTotals is a run in a line.
func DescribeTotals(run model.Run) string {
	line := fmt.Sprintf("%s of %s accepted", human.Count(run.Tally[model.AC]), human.Count(run.Tally.Total()))
	if others := ui.NotAccepted(run.Tally); others != "" {
		line += ", " + others
	}
	// Where lower is better, a sum that lacks some cases would look the best of all.
	if run.Grade.HasPoints {
		line += ", points " + ui.Points(run.Grade)
	} else if total, whole := ui.WholeScore(run); whole {
		line += ", score " + human.Score(total)
	} else if run.Revision.Settings.Objective == model.Maximise && run.Scored > 0 && run.LowestScore >= 0 {
		line += ", score " + human.Score(total) + " from the accepted cases alone"
	}
	cost := human.Duration(run.Time)
	if slowest := ui.Slowest(run); slowest != "" {
		cost += ", slowest " + slowest
	}
	if run.MemoryKB > 0 {
		cost += ", " + human.Memory(run.MemoryKB)
	}
	return line + " (" + cost + titleIf(run.Sandbox.On, ", confined") + ")"
}

func describeRepeats(run model.Run) string {
	var failed int64
	totals := make([]float64, len(run.Repeats))
	whole := true
	for i, repeat := range run.Repeats {
		total, ok := ui.WholeScore(repeat)
		totals[i], whole, failed = total, whole && ok, failed+repeat.Tally.Failed()
	}
	line := fmt.Sprintf("%d repeats of %s", len(run.Repeats), run.Label())
	if whole {
		return line + fmt.Sprintf(", mean score %s (from %s to %s)", human.Score(run.Score), human.Score(slices.Min(totals)), human.Score(slices.Max(totals)))
	}
	return line + ", with " + human.Plural(failed, "failure")
}

func (out *Console) sayGroups(ctx context.Context, archive *store.Store, run model.Run) error {
	if run.Revision.Settings.Scoring == nil || run.Status != model.Complete {
		return nil
	}
	grades, err := archive.Grades(ctx, run)
	var groups []ui.Fact
	for _, grade := range grades[min(1, len(grades)):] {
		groups = append(groups, ui.Fact{Topic: grade.Group, Text: ui.DescribeGrade(grade)})
	}
	out.sayFacts(groups)
	return err
}

func (out *Console) sayFailures(ctx context.Context, archive *store.Store, run model.Run) error {
	var shown []int64
	for result, err := range archive.Results(ctx, run, model.ResultFilter{Verdicts: model.Failures()}) {
		if err != nil {
			return err
		}
		message, _, _ := strings.Cut(result.Message, "\n")
		out.Say("  case %d (%s:%d): %s: %s", result.CaseNo, result.File, result.Line, result.Verdict, message)
		shown = append(shown, result.CaseNo)
		if len(shown) == ExamplesShown {
			break
		}
	}
	id := strconv.FormatInt(run.ID, 10)
	if more := run.Tally.Failed() - int64(len(shown)); more > 0 {
		out.Say("  … and %s more: %s", human.Count(more), out.Command("results", id, "--verdict", "failed"))
	}
	if len(shown) > 0 {
		out.Say("  Look closer: %s", out.Command("show", run.Revision.SetName, strconv.FormatInt(shown[0], 10), "--run", id))
	}
	return nil
}
