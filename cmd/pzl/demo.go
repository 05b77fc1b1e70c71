package main

import (
	"context"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"pzl/internal/demo"
	"pzl/internal/roster"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Import the bundled examples, run every built-in version on them, and compare",
		Example: `  pzl demo
  pzl demo --db try.db`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

func (a *app) demo(ctx context.Context) error {
	archive, err := a.open(ctx, store.Options{Create: true})
	if err != nil {
		return err
	}
	imported, err := demo.Import(ctx, archive, a.warn)
	if err != nil {
		return err
	}
	var runs []model.Run
	for _, example := range imported {
		a.say("%s", describeImport(importRow{Imported: example})[0])
		if runs, err = a.runBuiltins(ctx, example.Set); err != nil {
			return err
		}
	}
	first, last := imported[0].Set.SetName, imported[len(imported)-1].Set.SetName
	a.say("")
	a.say("All of it is kept in %s. Try next:", a.archivePath())
	for _, words := range [][]string{
		{"show", first, "1"},
		{"show", last, "1", "--run", strconv.FormatInt(runs[len(runs)-1].ID, 10)},
		{"leaderboard", last},
		{"serve"},
		{"run", "YOUR_TESTS/", "--engine", "YOUR_SOLUTION.cpp"},
	} {
		a.say("  %s", a.command(words...))
	}
	a.say("")
	return a.compare(ctx, runs, compareFlags{top: 1, output: table.Options{Format: table.Aligned}})
}

// runBuiltins runs each of a kind's versions in turn, with a line on each.
func (a *app) runBuiltins(ctx context.Context, set model.Revision) (runs []model.Run, err error) {
	s := &session{app: a, set: set, flags: &runFlags{jobs: runtime.NumCPU(), note: "demo"}}
	for _, entry := range roster.Builtins() {
		if entry.Kind != set.Kind {
			continue
		}
		run, err := s.judgeOne(ctx, entry)
		if err != nil {
			return nil, err
		}
		a.say("  %s: %s", entry.Label, describeTotals(run))
		runs = append(runs, run)
	}
	return runs, nil
}
