package console

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (out *Console) sayChanges(ctx context.Context, archive *store.Store, previous, run model.Run) error {
	since := fmt.Sprintf("  Since run %s (%s)", ui.RunIDs(previous), ui.RunLabel(previous))
	if note := ui.OtherSandbox(previous, run); note != "" {
		defer out.Warn(note)
	}
	if report.Identical(previous, run) {
		out.Say("%s: no case differs.", since)
		return nil
	}
	c, err := report.Compare(ctx, archive, []model.Run{previous, run}, report.CompareOptions{Top: ExamplesShown, NoRelative: true})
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
		summary = describeScoreChange(c, later)
	case sameProgram:
		summary = ui.CaseSummary(v)
	default:
		summary = describeWins(v) + ", " + human.Count(v.Ties) + " tied"
	}
	if c.PointsCompare(later) && previous.Grade.Points != run.Grade.Points {
		summary = fmt.Sprintf("points %s → %s; %s", human.Score(previous.Grade.Points), human.Score(run.Grade.Points), summary)
	}
	if later.Unshared() > 0 {
		summary += ", " + human.Count(later.Unshared()) + " new"
	}
	if run.Status == model.Complete {
		summary += describeRemoved(&c.Runs[0])
	}
	if v.Uncompared > 0 && v.Uncompared < c.Shared {
		summary += fmt.Sprintf("; %s of the %s shared cases cannot be compared", human.Count(v.Uncompared), human.Count(c.Shared))
	}
	out.Say("%s%s: %s.", since, otherTerms(previous, run, v.Unlike), summary)
	for other := range strings.Lines(ui.OtherRankings(c, later)) {
		out.Say("    but %s", strings.TrimSpace(other))
	}
	for _, change := range []report.Change{report.Regressed, report.Fixed, report.AnswerChanged} {
		topic := change.String()
		if !sameProgram { // one program does not break or fix another's cases
			topic = strings.NewReplacer("regressed", "fails only here", "fixed", "passes only here").Replace(topic)
		}
		if v.Changes[change] > 0 {
			out.Say("    %s: %s", topic, listCases(v, change, previous, run))
		}
	}
	if later.OddSigns.Count > 0 {
		out.Warn(ui.DescribeOddSigns(run, later.OddSigns))
	}
	return nil
}

// describeRemoved keeps a failure whose case was deleted from passing for one that was fixed.
func describeRemoved(earlier *report.Figures) string {
	if earlier.Unshared() == 0 {
		return ""
	}
	removed := ", " + human.Count(earlier.Unshared()) + " removed"
	failed := earlier.Run.Tally.Failed()
	for _, repeat := range earlier.Run.Repeats {
		failed = max(failed, repeat.Tally.Failed())
	}
	failed -= earlier.Tally.Failed()
	if failed > 0 {
		removed += fmt.Sprintf(" (%s%s had failed)", titleIf(earlier.Run.Repeats != nil, "at least "), human.Count(failed))
	}
	return removed
}

func describeWins(v *report.Delta) string {
	return human.Count(v.Wins) + " won, " + human.Count(v.Losses) + " lost"
}

func describeScoreChange(c *report.Comparison, f *report.Figures) string {
	conclusion, v := c.Conclude(f), f.Delta
	change := fmt.Sprintf("%s (%s)", ui.DescribeChange(c.Scale.RankBy, v.Test().Mean), describeWins(v))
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

// listCases names the first cases with a change, such as "cases 3, 8 and 41 more". In a revised set, a number may have moved to another file.
func listCases(v *report.Delta, change report.Change, previous, run model.Run) string {
	revised := previous.Revision.ListID != run.Revision.ListID
	var numbers []string
	for _, d := range v.Examples[change] {
		numbers = append(numbers, strconv.FormatInt(d.After.CaseNo, 10)+titleIf(revised, fmt.Sprintf(" (%s:%d)", d.File, d.Line)))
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
