package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"pzl/internal/program"
	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// examplesShown is how many cases a summary names of each sort.
const examplesShown = 5

// sayRun is the summary of one run: its verdicts, its first failures, and what changed.
func (s *session) sayRun(ctx context.Context, outcome runOutcome) error {
	run := outcome.run
	if unjudged := run.Tally[model.Unjudged]; unjudged > 0 {
		defer s.warn(fmt.Sprintf("%s UNJUDGED, for lack of an answer; to take a trusted engine's answers: %s",
			human.Plural(unjudged, "case"), s.command("bless", s.set.SetName, "--engine", "ENGINE")))
	}
	if s.flags.output.Format != table.Aligned {
		return nil
	}
	s.say("Run %d: %s on %s: %s", run.ID, run.Engine.Label(), run.Revision.SetName, describeTotals(run))
	if run.Status == model.Partial {
		s.say("  Partial: it has %s of the set's %s.", human.Count(run.Tally.Total()), human.Plural(run.Revision.Cases, "case"))
	}
	if run.Reused > 0 {
		s.say("  %s reused, %s run.", human.Plural(run.Reused, "result"), human.Count(run.Tally.Total()-run.Reused))
	}
	if outcome.promise != nil {
		s.say("  Its package says %s: %s.", outcome.promise.Label, outcome.promiseResult())
	}
	if err := s.sayFailures(ctx, run); err != nil {
		return err
	}
	previous, err := report.Previous(ctx, s.archive, run)
	// Different people's solutions are not steps of one history.
	if previous == nil || len(s.entries) > max(s.named, 1) && previous.Engine.Name != run.Engine.Name {
		return err
	}
	return s.sayChanges(ctx, *previous, run)
}

func describeTotals(run model.Run) string {
	line := fmt.Sprintf("%s of %s accepted", human.Count(run.Tally[model.AC]), human.Count(run.Tally.Total()))
	if others := report.NotAccepted(run.Tally); others != "" {
		line += ", " + others
	}
	// Where lower is better, a sum that lacks some cases would look the best of all.
	if total, whole := report.WholeScore(run); whole {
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

func (s *session) sayFailures(ctx context.Context, run model.Run) error {
	var shown []int64
	for result, err := range s.archive.Results(ctx, run, model.ResultFilter{Verdicts: model.Failures()}) {
		if err != nil {
			return err
		}
		message, _, _ := strings.Cut(result.Message, "\n")
		s.say("  case %d (%s:%d): %s: %s", result.CaseNo, result.File, result.Line, result.Verdict, message)
		if shown = append(shown, result.CaseNo); len(shown) == examplesShown {
			break
		}
	}
	id := strconv.FormatInt(run.ID, 10)
	if more := run.Tally.Failed() - int64(len(shown)); more > 0 {
		s.say("  … and %s more: %s", human.Count(more), s.command("results", id, "--verdict", "failed"))
	}
	if len(shown) > 0 {
		s.say("  Look closer: %s", s.command("show", run.Revision.SetName, strconv.FormatInt(shown[0], 10), "--run", id))
	}
	return nil
}

func (s *session) sayChanges(ctx context.Context, previous, run model.Run) error {
	since := fmt.Sprintf("  Since run %d (%s)", previous.ID, previous.Engine.Label())
	if report.Identical(previous, run) {
		s.say("%s: no case differs.", since)
		return nil
	}
	c, err := report.Compare(ctx, s.archive, []model.Run{previous, run}, report.CompareOptions{Top: examplesShown})
	if err != nil {
		return err
	}
	later := &c.Runs[1]
	v, sameProgram := later.Versus, previous.Engine.Name == run.Engine.Name
	var summary string
	switch {
	case c.Shared > 0 && v.Uncompared == c.Shared:
		summary = "no case can be compared"
	case c.Shared > 0 && c.Scale.Objective.Scored():
		summary = describeScoreChange(c.Conclude(later), v)
	case sameProgram:
		summary = v.CaseSummary()
	default:
		summary = describeWins(v) + ", " + human.Count(v.Ties) + " tied"
	}
	if v.Uncompared > 0 && v.Uncompared < c.Shared {
		summary += "; " + human.Count(v.Uncompared) + " cannot be compared"
	}
	if later.Unshared() > 0 {
		summary += ", " + human.Count(later.Unshared()) + " new"
	}
	s.say("%s%s: %s.", since, otherTerms(previous, run, v.Unlike), summary)
	for _, change := range []report.Change{report.Regressed, report.Fixed, report.AnswerChanged} {
		topic := change.String()
		if !sameProgram { // one program does not break or fix another's cases
			topic = strings.NewReplacer("regressed", "fails only here", "fixed", "passes only here").Replace(topic)
		}
		if v.Changes[change] > 0 {
			s.say("    %s: %s", topic, listCases(v, change))
		}
	}
	if later.OddSigns.Count > 0 {
		s.warn(report.DescribeOddSigns(run, later.OddSigns))
	}
	return nil
}

func describeWins(v *report.Versus) string {
	return human.Count(v.Wins) + " won, " + human.Count(v.Losses) + " lost"
}

func describeScoreChange(conclusion report.Conclusion, v *report.Versus) string {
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
	mismatch := report.DescribeMismatch(inCases | a.Terms().Unlike(b.Terms())&^model.OtherInput)
	return titleIf(mismatch != "", ", under "+mismatch)
}

// listCases names the first cases with a change, such as "cases 3, 8 and 41 more".
func listCases(v *report.Versus, change report.Change) string {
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

func (o runOutcome) promiseResult() string {
	if o.failed() {
		return "NOT as promised"
	}
	return "as promised"
}

func (o runOutcome) remark() string {
	_, notCompiled := errors.AsType[*program.CompileError](o.err)
	switch {
	case notCompiled:
		return "did not compile"
	case o.err != nil:
		return "could not be run"
	case o.promise != nil:
		return o.promise.Label + ": " + o.promiseResult()
	default:
		return ""
	}
}

// sayOutcomes is the table of verdicts by solution.
func (s *session) sayOutcomes() error {
	ifRun := func(show func(model.Run) string) func(runOutcome) string {
		return func(o runOutcome) string {
			if o.err != nil {
				return human.None
			}
			return show(o.run)
		}
	}
	columns := []table.Column[runOutcome]{
		{Key: "engine", Title: "Engine", Value: func(o runOutcome) table.Value { return table.Text(o.label) }},
		{Title: "Run", Right: true, Show: ifRun(func(r model.Run) string { return strconv.FormatInt(r.ID, 10) })},
	}
	for _, verdict := range model.Verdicts() {
		columns = append(columns, table.Column[runOutcome]{Title: verdict.String(), Right: true, Sparse: verdict != model.AC,
			Show: ifRun(func(r model.Run) string { return countOrNone(r.Tally[verdict], verdict == model.AC) })})
	}
	if s.set.Settings.Objective.Scored() {
		columns = append(columns, scoreColumn("", "Score", func(o runOutcome) (float64, bool) { return report.WholeScore(o.run) }))
	}
	columns = append(columns,
		table.Column[runOutcome]{Title: "Time", Right: true, Show: ifRun(func(r model.Run) string { return human.Duration(r.Time) })},
		table.Column[runOutcome]{Title: "Memory", Right: true, Sparse: true, Show: ifRun(func(r model.Run) string { return human.Memory(r.MemoryKB) })},
		table.Column[runOutcome]{Key: "remark", Title: "Remark", Sparse: true, Value: func(o runOutcome) table.Value { return table.Text(o.remark()).NonZero() }},
	)
	for _, column := range runColumns {
		if column.Key != "" && column.Key != "engine" {
			columns = append(columns, table.Column[runOutcome]{Key: column.Key, Value: func(o runOutcome) table.Value { return column.Value(o.run).If(o.err == nil) }})
		}
	}
	if s.flags.output.Format == table.Aligned {
		s.say("")
	}
	return table.Write(s.stdout, s.flags.output, columns, table.All(s.outcomes))
}

func countOrNone(count int64, evenZero bool) string {
	if count == 0 && !evenZero {
		return human.None
	}
	return human.Count(count)
}
