package main

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/engine/runner"
	"pzl/internal/demo"
	"pzl/internal/ui/console"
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
	imported, err := demo.Import(ctx, archive, a.Warn)
	if err != nil {
		return err
	}
	var runs []model.Run
	for _, example := range imported {
		a.Say("%s", console.Import{Imported: example}.Lines()[0])
		if runs, err = a.runBuiltins(ctx, example.Set); err != nil {
			return err
		}
	}
	first, last := imported[0].Set.SetName, imported[len(imported)-1].Set.SetName
	a.Say("")
	a.Say("All of it is kept in %s. Try next:", a.archivePath())
	for _, words := range [][]string{
		{"show", first, "1"},
		{"show", last, "1", "--run", strconv.FormatInt(runs[len(runs)-1].ID, 10)},
		{"leaderboard", last},
		{"serve"},
		{"run", "YOUR_TESTS/", "--engine", "YOUR_SOLUTION.cpp"},
	} {
		a.Say("  %s", a.Command(words...))
	}
	a.Say("")
	return a.compare(ctx, runs, compareFlags{top: 1, output: table.Options{Format: table.Aligned}})
}

// runBuiltins runs each of a kind's versions in turn, with a line on each.
func (a *app) runBuiltins(ctx context.Context, set model.Revision) (runs []model.Run, err error) {
	options := runner.Options{Target: set.SetName, Note: "demo", Control: runner.Control{Build: version()}}
	for _, builtin := range registry.Engines() {
		if builtin.Kind == set.Kind {
			options.Engines = append(options.Engines, builtin.Label())
		}
	}
	options.Events = a.runEvents(nil, func(outcome runner.Outcome) error {
		a.Say("  %s: %s", outcome.Label, console.DescribeTotals(outcome.Run))
		runs = append(runs, outcome.Run)
		return nil
	})
	_, err = runner.Run(ctx, a.archive, options)
	return runs, a.stopped(err)
}
