package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/importer"
	"pzl/internal/ui"
	"pzl/internal/ui/console"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

type checkFlags struct {
	runner.CheckOptions
	importing importFlags
	output    table.Options
	cluster   clusterFlags
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check PATH|SET",
		Short: "Say whether a problem is ready for a contest",
		Long: `Try a problem's inputs on its validators, its answers and some junk on its
checker, its solutions on their promises, and its time limit on its rule. With
no stated limit, the solutions get the one that the rule gives. A path is
imported first. Checking again runs only what has changed.

It exits 1 on a fault, and if no validator or no accepted solution could be run.
Whatever else could not be checked is named.`,
		Example: `  pzl check hello/
  pzl check tests/ --validator testlib:val.cpp --engine sol.cpp
  pzl check hello/ --time-limit 2 --format json`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.check(cmd, args[0], &f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.Engines, "engine", "e", nil, "an `engine` that must be accepted, beside the package's solutions; may be repeated")
	flags.StringVar(&f.Folder, "engines", "", "a `folder` of solutions that must be accepted, except for those in\nwrong_answer, time_limit_exceeded and run_time_error")
	flags.BoolVar(&f.Fresh, "fresh", false, "reuse nothing, as when times were measured on a busy machine")
	addJobsFlag(cmd, &f.Jobs)
	addSandboxFlags(cmd, &f.Sandbox)
	addLimitFlags(cmd, &f.Limits)
	flags.Lookup("time-limit").Usage = "CPU time for each process, such as 2 or 500ms (default: the set's, or derived)"
	addFormatFlag(cmd, &f.output)
	flags.IntVar(&f.output.Limit, "limit", console.ExamplesShown, "the most `flaws` of one kind to list, or 0 for all; other formats always have all")
	f.importing.add(cmd)
	flags.Lookup("dry-run").Hidden, flags.Lookup("solutions").Hidden = true, true // neither leaves a choice here
	f.cluster.add(cmd)
	completeFlag(cmd, "engine", a.completeEngines())
	return cmd
}

func (a *app) check(cmd *cobra.Command, target string, f *checkFlags) error {
	ctx := cmd.Context()
	if err := f.cluster.check(cmd, a.Warn); err != nil {
		return err
	}
	if err := checkSetName(cmd, "set"); err != nil {
		return err
	}
	if _, err := a.openIfThere(ctx, store.Options{Write: true}); err != nil {
		return err
	}
	f.Target, f.Import, f.Cluster, f.Build, f.Events = target, a.importOptions(f.importing), f.cluster.cluster(a.Tell), version(), a.events()
	f.Edited = func(set model.Revision) { a.Tell(console.DescribeEdit(set)) }
	f.Chosen = func(set model.Revision) {
		set.Settings.Notes = nil // the report has them
		a.TellNotes(set)
	}
	f.Imported = func(imported importer.Imported) {
		if imported.Changed {
			a.Tell(console.Import{Imported: imported}.Lines()[0])
		}
	}
	report, err := runner.Check(ctx, a.archive, f.CheckOptions)
	a.StopProgress()
	if errors.Is(err, store.ErrNoArchive) {
		return ui.WithArchiveAdvice(fmt.Errorf("%w at %s", err, a.archivePath()))
	}
	if err == nil {
		err = a.Check(report, f.output)
	}
	if err == nil && !report.Ready() {
		return exitStatus(exitFailed)
	}
	return err
}
