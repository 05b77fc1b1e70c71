package console

import (
	"context"
	"fmt"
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
	out.Say("Run %d: %s on %s: %s", run.ID, run.Engine.Label(), run.Revision.SetName, DescribeTotals(run))
	if run.Status == model.Partial {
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
	if err := out.sayFailures(ctx, archive, run); err != nil {
		return err
	}
	previous, err := report.Previous(ctx, archive, run)
	// Different people's solutions are not steps of one history.
	if previous == nil || outcome.AmongRivals && previous.Engine.Name != run.Engine.Name {
		return err
	}
	return out.sayChanges(ctx, archive, *previous, run)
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
	if run.MemoryKB > 0 {
		cost += ", " + human.Memory(run.MemoryKB)
	}
	return line + " (" + cost + ")"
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

func (out *Console) sayChanges(ctx context.Context, archive *store.Store, previous, run model.Run) error {
	since := fmt.Sprintf("  Since run %d (%s)", previous.ID, previous.Engine.Label())
	if report.Identical(previous, run) {
		out.Say("%s: no case differs.", since)
		return nil
	}
	c, err := report.Compare(ctx, archive, []model.Run{previous, run}, report.CompareOptions{Top: ExamplesShown})
	if err != nil {
		return err
	}
	later := &c.Runs[1]
	v, sameProgram := later.Delta, previous.Engine.Name == run.Engine.Name
	var summary string
	switch {
	case c.Shared > 0 && v.Uncompared == c.Shared:
		summary = "no case can be compared"
	case c.Shared > 0 && c.Scale.Objective.Scored():
		summary = describeScoreChange(c.Conclude(later), v)
	case sameProgram:
		summary = ui.CaseSummary(v)
	default:
		summary = describeWins(v) + ", " + human.Count(v.Ties) + " tied"
	}
	if c.PointsCompare(later) && previous.Grade.Points != run.Grade.Points {
		summary = fmt.Sprintf("points %s → %s; %s", human.Score(previous.Grade.Points), human.Score(run.Grade.Points), summary)
	}
	if v.Uncompared > 0 && v.Uncompared < c.Shared {
		summary += "; " + human.Count(v.Uncompared) + " cannot be compared"
	}
	if later.Unshared() > 0 {
		summary += ", " + human.Count(later.Unshared()) + " new"
	}
	out.Say("%s%s: %s.", since, otherTerms(previous, run, v.Unlike), summary)
	for _, change := range []report.Change{report.Regressed, report.Fixed, report.AnswerChanged} {
		topic := change.String()
		if !sameProgram { // one program does not break or fix another's cases
			topic = strings.NewReplacer("regressed", "fails only here", "fixed", "passes only here").Replace(topic)
		}
		if v.Changes[change] > 0 {
			out.Say("    %s: %s", topic, listCases(v, change))
		}
	}
	if later.OddSigns.Count > 0 {
		out.Warn(ui.DescribeOddSigns(run, later.OddSigns))
	}
	return nil
}

func describeWins(v *report.Delta) string {
	return human.Count(v.Wins) + " won, " + human.Count(v.Losses) + " lost"
}

func describeScoreChange(conclusion report.Conclusion, v *report.Delta) string {
	change := fmt.Sprintf("%s a case on average (%s)", human.Signed(v.Test().Mean), describeWins(v))
	switch {
	case v.Wins+v.Losses == 0:
		return "the same scores"
	case conclusion == report.TooFew:
		return change + ", too few cases to tell"
	case conclusion == report.NoEvidence:
		return change + ", which may be chance"
	default:
		return string(conclusion) + ", " + change
	}
}

// otherTerms ends a phrase on two runs with what, beside the engine, may have made them differ: in their cases, or as a whole.
func otherTerms(a, b model.Run, inCases model.Mismatch) string {
	mismatch := ui.DescribeMismatch(inCases | a.Terms().Unlike(b.Terms())&^model.OtherInput)
	return titleIf(mismatch != "", ", under "+mismatch)
}

// listCases names the first cases with a change, such as "cases 3, 8 and 41 more".
func listCases(v *report.Delta, change report.Change) string {
	var numbers []string
	for _, d := range v.Examples[change] {
		numbers = append(numbers, strconv.FormatInt(d.After.CaseNo, 10))
	}
	list := strings.Join(numbers, ", ")
	if more := v.Changes[change] - int64(len(numbers)); more > 0 {
		list += " and " + human.Count(more) + " more"
	}
	if v.Changes[change] == 1 {
		return "case " + list
	}
	return "cases " + list
}
