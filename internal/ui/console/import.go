package console

import (
	"cmp"
	"fmt"
	"strings"

	"pzl/importer"
	"pzl/internal/checker"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

// Import is what came of one problem.
type Import struct {
	importer.Imported
	Path   string
	DryRun bool
	Err    error
}

func (r Import) status() string {
	switch {
	case r.Err != nil:
		return "failed"
	case r.DryRun:
		return "checked"
	case !r.Changed:
		return "unchanged"
	case r.Set.Number > 1:
		return "revised"
	default:
		return "imported"
	}
}

func (r Import) remark() string {
	switch settings := r.Set.Settings; {
	case r.Err != nil:
		first, _, _ := strings.Cut(r.Err.Error(), "\n")
		return ui.WithFlags(first)
	case settings.Unsupported != "":
		return "cannot be run"
	case settings.Checker.Method == model.CheckMissing:
		return "needs a --checker"
	case settings.Interactor.Method == model.CheckMissing:
		return "needs an --interactor"
	case r.Summary.Skipped > 0:
		return human.Count(r.Summary.Skipped) + " skipped"
	default:
		return ""
	}
}

var importColumns = []table.Column[Import]{
	{Key: "set_name", Title: "Set", Value: func(r Import) table.Value { return table.Text(r.Set.SetName).If(r.Err == nil) },
		Show: func(r Import) string { return cmp.Or(r.Set.SetName, r.Path) }},
	{Key: "path", Value: func(r Import) table.Value { return table.Text(r.Path) }},
	{Key: "status", Title: "Status", Value: func(r Import) table.Value { return table.Text(r.status()) }},
	{Key: "revision", Value: func(r Import) table.Value { return table.Int(r.Set.Number).NonZero() }},
	{Key: "kind", Title: "Kind", Value: func(r Import) table.Value { return table.Text(r.Set.Kind).NonZero() }},
	{Key: "format", Title: "Format", Sparse: true, Value: func(r Import) table.Value { return table.Text(r.Set.Settings.Format).NonZero() }},
	{Key: "cases", Title: "Cases", Right: true, Value: func(r Import) table.Value { return table.Int(r.Set.Cases).If(r.Err == nil) }},
	{Key: "answers", Title: "Answers", Right: true, Value: func(r Import) table.Value { return table.Int(r.Set.Answered).If(r.Err == nil) }},
	{Key: "skipped", Value: func(r Import) table.Value { return table.Int(r.Summary.Skipped) }},
	{Key: "remark", Title: "Remark", Sparse: true, Value: func(r Import) table.Value { return table.Text(r.remark()).NonZero() }},
}

// Lines is a line or two on what a set now holds.
func (r Import) Lines() []string {
	set := r.Set
	answers := "with answers"
	if set.Answered == 0 {
		answers = "without answers"
	} else if set.Answered < set.Cases {
		answers = "(" + human.Count(set.Answered) + " with answers)"
	}
	verb := map[string]string{"checked": "Would import", "unchanged": "No change to", "revised": "Revised", "imported": "Imported"}[r.status()]
	about := append([]string{set.Kind}, r.Summary.Orders...)
	if set.Number > 1 {
		about = append(about, fmt.Sprintf("revision %d", set.Number))
	}
	line := fmt.Sprintf("%s %s (%s): %s %s", verb, set.SetName, strings.Join(about, ", "), human.Plural(set.Cases, "case"), answers)
	if r.Summary.Skipped > 0 {
		line += "; skipped " + human.Plural(r.Summary.Skipped, "bad case")
	}
	lines := []string{line}
	if blessed := set.Answered - r.Summary.Answered; r.Summary.Cases > 0 && blessed > 0 {
		lines = append(lines, "  with "+human.Plural(blessed, "answer")+" blessed earlier, where the files have none")
	}
	if settings := describeSettings(set.Settings); settings != "" && r.status() != "unchanged" {
		lines = append(lines, "  "+settings)
	}
	for _, solution := range r.Solutions {
		lines = append(lines, fmt.Sprintf("  solution %s (%s)", solution.Engine.Label(), solution.Promise.Label))
	}
	return lines
}

// describeSettings words those that are not the defaults.
func describeSettings(s model.Settings) string {
	var parts []string
	if s.Format != "" {
		parts = append(parts, strings.TrimSuffix(s.Format+" package: "+s.Title, ": "))
	}
	if s.Checker.Method != model.CheckDefault {
		parts = append(parts, "checker "+checker.Describe(s.Checker))
	}
	parts = append(parts, ui.DescribeProtocol(s)...)
	if s.Vetting != nil && len(s.Vetting.Validators) > 0 {
		parts = append(parts, describeValidators(s.Vetting.Validators))
	}
	if s.Objective.Scored() || s.Scoring != nil {
		parts = append(parts, ui.DescribeRanking(s))
	}
	if s.AllowZero {
		parts = append(parts, "a score may be zero")
	}
	if s.FullMarks > 0 {
		parts = append(parts, fmt.Sprintf("full marks are %g", s.FullMarks))
	}
	if len(s.Features) > 0 {
		parts = append(parts, "features "+strings.Join(s.Features, " "))
	}
	if limits := ui.DescribeLimits(s.Limits); limits != "" {
		parts = append(parts, limits)
	}
	return strings.Join(parts, "; ")
}

func describeValidators(validators []model.Validator) string {
	if len(validators) > 1 {
		return human.Plural(int64(len(validators)), "validator")
	}
	return "validator " + validators[0].Name
}

// StageProgress shows a bar for each stage of generating a package's tests.
func (out *Console) StageProgress(stage string, done, total int) {
	switch {
	case done == total:
		out.StopProgress()
	case done == 0:
		out.startBar(stage, 0, int64(total), nil)
	case out.bar != nil:
		out.bar.bar.SetCurrent(int64(done))
	}
}

// Imported says what a set now holds or, after a dry run, how its files pair up.
func (out *Console) Imported(row Import) error {
	for _, line := range row.Lines() {
		out.Say("%s", line)
	}
	if !row.DryRun {
		return nil
	}
	return table.Write(out, table.Options{Format: table.Aligned}, []table.Column[model.File]{
		{Title: "Input", Show: func(f model.File) string { return f.Name }},
		{Title: "Answer", Show: func(f model.File) string { return cmp.Or(f.AnswerName, "(none)") }},
		{Title: "Group", Sparse: true, Show: func(f model.File) string { return f.Group }},
	}, table.All(row.Files))
}

// Imports lists what came of each path.
func (out *Console) Imports(rows []Import, options table.Options) error {
	return table.Write(out, options, importColumns, table.All(rows))
}

// Tree is Imports with a last line of totals.
func (out *Console) Tree(rows []Import, output table.Options) error {
	var failed, cases int64
	for _, row := range rows {
		cases += row.Set.Cases
		if row.Err != nil {
			failed++
		} else if row.DryRun && output.Format == table.Aligned {
			if err := out.Imported(row); err != nil {
				return err
			}
			out.Say("")
		}
	}
	if err := table.Write(out, output, importColumns, table.All(rows)); err != nil {
		return err
	}
	if output.Format == table.Aligned {
		out.Say("%s with %s; %d failed.", human.Plural(int64(len(rows))-failed, "set"), human.Plural(cases, "case"), failed)
	}
	return nil
}

// WarnOfSettings names whatever a set's package asks for and does not get.
func (out *Console) WarnOfSettings(set model.Revision) {
	settings := set.Settings
	if settings.Unsupported != "" {
		out.Warn(set.SetName + " cannot be run: " + settings.Unsupported)
	} else if settings.Checker.Method == model.CheckMissing {
		out.Warn(fmt.Sprintf("%s: %s; it cannot be run until it is given a --checker", set.SetName, settings.Checker.Reason))
	}
	if settings.Interactor.Method == model.CheckMissing {
		out.Warn(fmt.Sprintf("%s is interactive: %s; it cannot be run until it is given an --interactor", set.SetName, settings.Interactor.Reason))
	}
}

// TellNotes passes on what was noted of a set when it was imported.
func (out *Console) TellNotes(set model.Revision) {
	if set.Settings.Checker.Method == model.CheckScorer && !set.Settings.Objective.Scored() {
		out.Warn(set.SetName + " has a scorer, but its versions rank by accepted cases until it is given --objective max or min")
	}
	out.WarnOfSlips(set)
	for _, note := range set.Settings.Notes {
		if format := set.Settings.Format; strings.Contains(note, "group scoring is not applied") && (format == "polygon" || format == "kattis") {
			note += "; to apply it, import it again as a generic set"
		}
		out.Tell("note: " + set.SetName + ": " + note)
	}
}

// WarnOfSlips points at settings that are unlikely to be meant.
func (out *Console) WarnOfSlips(set model.Revision) {
	if rankBy := set.Settings.RankBy; rankBy != "" && rankBy != model.ByTotal && !set.Settings.Objective.Scored() {
		out.Warn(fmt.Sprintf("%s: --rank-by %s has no effect until it is given --objective max or min", set.SetName, rankBy))
	}
	if doubt := checker.DoubtTolerance(set.Settings.Checker.Args); doubt != "" {
		out.Warn(set.SetName + ": " + doubt)
	}
}

// DescribeEdit says what a set's settings now are.
func DescribeEdit(set model.Revision) string {
	return fmt.Sprintf("%s is now at revision %d: %s", set.SetName, set.Number, cmp.Or(describeSettings(set.Settings), "default settings"))
}
