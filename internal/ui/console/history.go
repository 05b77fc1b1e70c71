package console

import (
	"fmt"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// History lists a set's versions with what each changed.
func (out *Console) History(set model.Revision, solutions []model.Solution, standings []report.Standing, output table.Options) error {
	output.Empty = out.noCompleteRun(set, solutions)
	versus := func(s report.Standing) *report.Delta { return s.Delta }
	step := func(s report.Standing) *report.Delta {
		if !s.IsStep() {
			return nil
		}
		return s.Delta
	}
	columns := slices.Concat(standingColumns(set, false), []table.Column[report.Standing]{
		{Title: "Change", Sparse: true, Show: describeStep},
		outdatedColumn,
		previousColumn("previous_engine", func(run *model.Run) table.Value { return table.Text(run.Engine.Label()) }),
		previousColumn("previous_run_id", func(run *model.Run) table.Value { return table.Int(run.ID) }),
		{Key: "conclusion", Value: func(s report.Standing) table.Value { return table.Text(string(s.Conclusion)).NonZero() }},
	}, changeColumns(versus, step), append(termsColumns(versus), standingPoints), givenColumns(standingRun))
	out.warnOfOddSigns(standings)
	output, standings = table.Last(output, standings)
	if err := table.Write(out, output, columns, table.All(standings)); err != nil || !output.Format.ForPeople() {
		return err
	}
	var notes []string
	for _, s := range standings {
		note := func(verb string, change report.Change) {
			if !s.IsStep() || s.Delta.Changes[change] == 0 {
				return
			}
			// The same numbers may be other cases' now.
			cases := listCases(s.Delta, change, *s.Previous, s.Run) + titleIf(s.Run.Revision.Checksum != set.Checksum, fmt.Sprintf(" of revision %d", s.Run.Revision.Number))
			if len(s.Skipped) == 0 {
				notes = append(notes, fmt.Sprintf("%s %s %s.", ui.RunLabel(s.Run), verb, cases))
				return
			}
			notes = append(notes, fmt.Sprintf("A version between %s and %s %s %s; %s.", s.Skipped[0], ui.RunLabel(s.Run), verb, cases, describeSkipped(s.Skipped)))
		}
		note("broke", report.Regressed)
		note("fixed", report.Fixed)
	}
	prose{out, output.Format == table.Markdown}.notes(notes)
	return nil
}

func describeSkipped(labels []string) string {
	if len(labels) > 2 {
		return labels[0] + " to " + labels[len(labels)-1] + " did not run the set"
	}
	return strings.Join(labels, " and ") + " did not run the set"
}

func previousColumn(key string, value func(*model.Run) table.Value) table.Column[report.Standing] {
	return table.Column[report.Standing]{Key: key, Value: func(s report.Standing) table.Value {
		if s.Previous == nil {
			return table.Null
		}
		return value(s.Previous)
	}}
}

// describeStep says how a version stands against the one before it.
func describeStep(s report.Standing) string {
	if s.Delta == nil {
		return ""
	}
	step, changes := string(s.Conclusion), ui.CountChanges(s.Delta, report.Fixed, report.Regressed)
	if !s.IsStep() && s.Delta.Wins+s.Delta.Losses > 0 {
		changes = []string{describeWins(s.Delta)}
	}
	changes = append(changes, ui.CountChanges(s.Delta, report.AnswerChanged, report.TermsChanged)...)
	if len(changes) > 0 {
		step += ": " + strings.Join(changes, ", ")
	}
	if !s.IsStep() || len(s.Skipped) > 0 || len(s.Run.Params)+len(s.Previous.Params) > 0 {
		step += " (against " + ui.RunLabel(*s.Previous) + ")"
	}
	return step + otherTerms(*s.Previous, s.Run, s.Delta.Unlike)
}

// CaseHistory lists every result on a case.
func (out *Console) CaseHistory(set model.Revision, c model.StoredCase, attempts []report.Attempt, output table.Options) error {
	if output.Format.ForPeople() {
		prose{out, output.Format == table.Markdown}.heading(fmt.Sprintf("%s, case %d: %s:%d", set.SetName, c.No, c.File.Name, c.Line))
	}
	output.Empty = "No run has a result for it."
	output, attempts = table.Last(output, attempts)
	return table.Write(out, output, attemptColumns, table.All(attempts))
}

var attemptColumns = slices.Concat(
	engineColumns(func(a report.Attempt) *model.Run { return &a.Run }),
	[]table.Column[report.Attempt]{
		{Key: "case_id", Value: func(a report.Attempt) table.Value { return table.Int(a.Result.CaseID) }},
		{Key: "case_no", Value: func(a report.Attempt) table.Value { return table.Int(a.Result.CaseNo) }},
	},
	outcomeColumns(func(a report.Attempt) *model.StoredResult { return a.Result }),
	[]table.Column[report.Attempt]{
		{Title: "Change", Sparse: true, Show: ui.AttemptRemark},
		{Key: "change", Value: func(a report.Attempt) table.Value { return table.Text(a.Change.String()).If(!a.First) }},
		{Key: "best", Value: func(a report.Attempt) table.Value { return table.Bool(a.Best) }},
		{Key: "message", Title: "Message", Sparse: true, Value: func(a report.Attempt) table.Value { return table.Text(a.Result.Message).NonZero() }},
		{Key: "started_at", Value: func(a report.Attempt) table.Value { return table.Moment(a.Run.StartedAt) }},
	},
	givenColumns(func(a report.Attempt) *model.Run { return &a.Run }),
)

func (out *Console) noCompleteRun(set model.Revision, solutions []model.Solution) string {
	return fmt.Sprintf("No version has a complete run of its %s. Start one with `%s`.", human.Plural(set.Cases, "case"), ui.FirstRun(out.Command, set, solutions))
}
