package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pzl/engine/runner"
	"pzl/importer"
	"pzl/internal/text/naming"
	"pzl/internal/ui"
	"pzl/internal/ui/console"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

type runFlags struct {
	runner.Options
	importing importFlags
	resume    string
	watch     bool
	output    table.Options
	cluster   clusterFlags
}

// resumeFlags are those that may differ when a run is resumed. The rest are as the run recorded them.
var resumeFlags = slices.Concat([]string{"resume", "jobs", "fail-fast", "format", "db"}, clusterFlagNames, sandboxFlagNames)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run SET|PATH",
		Short: "Judge engine versions on a set, and record every result",
		Long: `Judge engine versions on a set, record every result, and say what changed since
the last run. A path is imported first. An engine is a built-in such as crush@2,
a kept version such as sol@3, or a file, which is built and kept as a version.
git:REV:PATH is the file as that commit has it, with its headers and modules.
With no --engine, the package's own solutions run, or else the kind's newest.
Limits given here are for this run only; import and edit keep them with the set.

Programs run with your own rights, unless --sandbox confines them.`,
		Example: `  pzl run tests/ --engine sol.cpp
  pzl run week3 --engine crush@1 --engine crush@2
  pzl run week3 --engine main=git:origin/main:sol.cpp --engine pr=sol.cpp
  pzl run week3 --engines submissions/ --sandbox --time-limit 2
  pzl run ahc --engine sol.cpp --param T=1,2,5 --param K=10,20 --stop-early
  pzl run week3 --engine sol.cpp --listen :4222
  pzl run --resume 17`,
		Args: func(cmd *cobra.Command, args []string) error {
			if f.resume != "" {
				return wantArgs(0, 0)(cmd, args)
			}
			return wantArgs(1, 1)(cmd, args)
		},
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.cluster.check(cmd, a.Warn); err != nil {
				return err
			}
			f.Cluster, f.Build = f.cluster.cluster(a.Tell), version()
			f.Events = a.runEvents(f.cluster.resumeWords, func(outcome runner.Outcome) error {
				return a.Outcome(cmd.Context(), a.archive, outcome, f.output.Format)
			})
			if f.resume != "" {
				return a.resumeRun(cmd, &f)
			}
			return a.startRuns(cmd, args[0], &f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.Engines, "engine", "e", nil, "an `engine`: NAME, NAME@VERSION, [NAME=]FILE or [NAME=]git:REV:PATH; may be repeated")
	flags.StringVar(&f.Folder, "engines", "", "run every solution in this `folder`")
	flags.StringVar(&f.resume, "resume", "", "finish this interrupted `run`")
	flags.StringVar(&f.Cases, "cases", "", "only these cases: 1-100,250, files such as 0027 or 'secret/*', or failed or worst:N\nin this engine's last run")
	addSweepFlags(cmd, &f.Options)
	flags.StringVar(&f.Note, "note", "", "a note to keep with the run")
	flags.BoolVar(&f.Reuse, "reuse", false, "run only the cases that this version has no result for under the same terms")
	flags.BoolVar(&f.FailFast, "fail-fast", false, "stop at the first failed case")
	flags.BoolVar(&f.Isolate, "isolate", false, "give each case its own process")
	flags.BoolVar(&f.watch, "watch", false, "run again whenever an engine's files or the checker's are saved, until Ctrl-C")
	addJobsFlag(cmd, &f.Jobs)
	addSandboxFlags(cmd, &f.Sandbox)
	addLimitFlags(cmd, &f.Limits)
	addFormatFlag(cmd, &f.output)
	f.importing.add(cmd)
	f.cluster.add(cmd)
	completeFlag(cmd, "engine", a.completeEngines())
	completeFlag(cmd, "resume", a.completeRuns())
	return cmd
}

func (a *app) startRuns(cmd *cobra.Command, target string, f *runFlags) (err error) {
	ctx := cmd.Context()
	f.importing.Sandbox = f.Sandbox // for a dry run, which does not go through the runner
	f.Target, f.Import = target, a.importOptions(f.importing)
	if err := checkSetName(cmd, "set"); err != nil {
		return err
	}
	if f.Import.DryRun && !f.watch {
		if _, err := a.findSet(ctx, target, store.Options{}); err == nil && !naming.Exists(target) {
			return model.Inputf("--dry-run is for reading files, and %s is a stored set; give its path instead", target)
		}
		return a.importEach(ctx, []string{target}, f.Import, f.output)
	}
	if _, err := a.openIfThere(ctx, store.Options{Write: true}); err != nil {
		return err
	}
	f.Edited = func(set model.Revision) { a.Tell(console.DescribeEdit(set)) }
	f.Chosen = a.TellNotes
	f.Imported = func(imported importer.Imported) {
		a.WarnOfSettings(imported.Set)
		if imported.Changed || f.Import.Solutions && len(imported.Solutions) > 0 {
			a.Tell(strings.Join(console.Import{Imported: imported}.Lines(), "\n"))
		}
	}
	outcomes, err := a.runOrWatch(ctx, f)
	if noEngine, ok := errors.AsType[*runner.NoEngineError](err); ok {
		return fmt.Errorf("%w: %s", err, a.Command("run", noEngine.Set.SetName, "--engine", "FILE"))
	}
	if errors.Is(err, store.ErrNoArchive) {
		return ui.WithArchiveAdvice(fmt.Errorf("%w at %s", err, a.archivePath()))
	}
	if f.watch { // it has printed its outcomes
		return a.stopped(err)
	}
	return a.endRuns(ctx, outcomes, err, f)
}

func (a *app) endRuns(ctx context.Context, outcomes []runner.Outcome, err error, f *runFlags) error {
	err = a.stopped(err)
	if err == nil && (len(outcomes) > max(f.Repeat, 1) || f.isSweep() || f.output.Format != table.Aligned || f.Folder != "") {
		err = a.printOutcomes(ctx, outcomes, f)
	}
	if last := len(outcomes) - 1; err == nil && f.resume == "" && last >= 0 && outcomes[last].Err == nil {
		err = cmp.Or(a.offerRescore(ctx, outcomes[last].Run.Revision), a.offerFindings(ctx, outcomes[last]))
	}
	if err == nil && slices.ContainsFunc(outcomes, runner.Outcome.Failed) {
		return exitStatus(exitFailed)
	}
	return err
}

func (a *app) resumeRun(cmd *cobra.Command, f *runFlags) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(resumeFlags, flag.Name) {
			err = model.Inputf("--%s cannot go with --resume: a run goes on as it began", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	run, err := a.findRun(cmd.Context(), f.resume, store.Options{Write: true})
	if err != nil {
		return err
	}
	outcome, err := runner.Resume(cmd.Context(), a.archive, run.ID, f.Control)
	return a.endRuns(cmd.Context(), []runner.Outcome{outcome}, err, f)
}
