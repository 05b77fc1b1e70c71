package main

import (
	"cmp"
	"fmt"
	"strings"

	"pzl/internal/checker"
	"pzl/internal/intake"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// importRow is what came of one problem.
type importRow struct {
	intake.Imported
	path   string
	files  []model.File
	dryRun bool
	err    error
}

func (r importRow) status() string {
	switch {
	case r.err != nil:
		return "failed"
	case r.dryRun:
		return "checked"
	case !r.Changed:
		return "unchanged"
	case r.Set.Number > 1:
		return "revised"
	default:
		return "imported"
	}
}

func (r importRow) remark() string {
	switch settings := r.Set.Settings; {
	case r.err != nil:
		first, _, _ := strings.Cut(r.err.Error(), "\n")
		return ui.WithFlags(first)
	case settings.Unsupported != "":
		return "cannot be run"
	case settings.Checker.Method == model.CheckMissing:
		return "needs a --checker"
	case r.Summary.Skipped > 0:
		return human.Count(r.Summary.Skipped) + " skipped"
	default:
		return ""
	}
}

var importColumns = []table.Column[importRow]{
	{Key: "set_name", Title: "Set", Value: func(r importRow) table.Value { return table.Text(r.Set.SetName).If(r.err == nil) },
		Show: func(r importRow) string { return cmp.Or(r.Set.SetName, r.path) }},
	{Key: "path", Value: func(r importRow) table.Value { return table.Text(r.path) }},
	{Key: "status", Title: "Status", Value: func(r importRow) table.Value { return table.Text(r.status()) }},
	{Key: "revision", Value: func(r importRow) table.Value { return table.Int(r.Set.Number).NonZero() }},
	{Key: "kind", Title: "Kind", Value: func(r importRow) table.Value { return table.Text(r.Set.Kind).NonZero() }},
	{Key: "format", Title: "Format", Sparse: true, Value: func(r importRow) table.Value { return table.Text(r.Set.Settings.Format).NonZero() }},
	{Key: "cases", Title: "Cases", Right: true, Value: func(r importRow) table.Value { return table.Int(r.Set.Cases).If(r.err == nil) }},
	{Key: "answers", Title: "Answers", Right: true, Value: func(r importRow) table.Value { return table.Int(r.Set.Answered).If(r.err == nil) }},
	{Key: "skipped", Value: func(r importRow) table.Value { return table.Int(r.Summary.Skipped) }},
	{Key: "remark", Title: "Remark", Sparse: true, Value: func(r importRow) table.Value { return table.Text(r.remark()).NonZero() }},
}

// describeImport is a line or two on what a set now holds.
func describeImport(r importRow) []string {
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
	if s.Objective.Scored() {
		parts = append(parts, report.DescribeObjective(s.Objective))
	}
	if s.AllowZero {
		parts = append(parts, "a score may be zero")
	}
	if limits := report.DescribeLimits(s.Limits); limits != "" {
		parts = append(parts, limits)
	}
	return strings.Join(parts, "; ")
}

func (a *app) sayImported(row importRow) error {
	for _, line := range describeImport(row) {
		a.say("%s", line)
	}
	if !row.dryRun {
		return nil
	}
	return table.Write(a.stdout, table.Options{Format: table.Aligned}, []table.Column[model.File]{
		{Title: "Input", Show: func(f model.File) string { return f.Name }},
		{Title: "Answer", Show: func(f model.File) string { return cmp.Or(f.AnswerName, "(none)") }},
		{Title: "Group", Sparse: true, Show: func(f model.File) string { return f.Group }},
	}, table.All(row.files))
}

func (a *app) sayTree(rows []importRow, output table.Options, dryRun bool) error {
	if len(rows) == 0 {
		return model.Inputf("found no problem to import: no package, and no input files")
	}
	var failed, cases int64
	for _, row := range rows {
		if cases += row.Set.Cases; row.err != nil {
			failed++
		} else if dryRun && output.Format == table.Aligned {
			if err := a.sayImported(row); err != nil {
				return err
			}
			a.say("")
		}
	}
	if err := table.Write(a.stdout, output, importColumns, table.All(rows)); err != nil {
		return err
	}
	if output.Format == table.Aligned {
		a.say("%s with %s; %d failed.", human.Plural(int64(len(rows))-failed, "set"), human.Plural(cases, "case"), failed)
	}
	if failed > 0 {
		return exitStatus(exitBadInput)
	}
	return nil
}
