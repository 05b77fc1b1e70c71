package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pzl/internal/intake"
	"pzl/internal/roster"
	"pzl/internal/text/naming"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

type runFlags struct {
	importing importFlags
	engines   []string
	folder    string
	resume    string
	cases     string
	note      string
	jobs      int
	limits    model.Limits
	reuse     bool
	failFast  bool
	isolate   bool
	output    table.Options
	cluster   clusterFlags
}

// resumeFlags are those that may differ when a run is resumed. The rest are as the run recorded them.
var resumeFlags = append([]string{"resume", "jobs", "fail-fast", "format", "db"}, clusterFlagNames...)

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

Programs run with your own rights: this is no sandbox.`,
		Example: `  pzl run tests/ --engine sol.cpp
  pzl run week3 --engine crush@1 --engine crush@2
  pzl run week3 --engine main=git:origin/main:sol.cpp --engine pr=sol.cpp
  pzl run week3 --engines submissions/ --time-limit 2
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
			if err := f.cluster.check(cmd, a.warn); err != nil {
				return err
			}
			defer f.cluster.close(a.warn)
			if f.resume != "" {
				return a.resumeRun(cmd, &f)
			}
			return a.startRuns(cmd, args[0], &f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.engines, "engine", "e", nil, "an `engine`: NAME, NAME@VERSION, [NAME=]FILE or [NAME=]git:REV:PATH; may be repeated")
	flags.StringVar(&f.folder, "engines", "", "run every solution in this `folder`")
	flags.StringVar(&f.resume, "resume", "", "finish this interrupted `run`")
	flags.StringVar(&f.cases, "cases", "", "only these cases, such as 7 or 1-100,250")
	flags.StringVar(&f.note, "note", "", "a note to keep with the run")
	flags.BoolVar(&f.reuse, "reuse", false, "run only the cases that this version has no result for under the same terms")
	flags.BoolVar(&f.failFast, "fail-fast", false, "stop at the first failed case")
	flags.BoolVar(&f.isolate, "isolate", false, "give each case its own process")
	addJobsFlag(cmd, &f.jobs)
	addLimitFlags(cmd, &f.limits)
	addFormatFlag(cmd, &f.output)
	f.importing.add(cmd)
	f.cluster.add(cmd)
	completeFlag(cmd, "engine", a.completeEngines())
	completeFlag(cmd, "resume", a.completeRuns())
	return cmd
}

func (a *app) startRuns(cmd *cobra.Command, target string, f *runFlags) error {
	ctx := cmd.Context()
	selection, err := model.ParseSelection(f.cases)
	if err = cmp.Or(err, checkSetName(cmd, "set")); err != nil {
		return err
	}
	set, err := a.setToRun(cmd, target, f)
	if err != nil || f.importing.dryRun {
		return err
	}
	if selection.Count(set.Cases) == 0 {
		return model.Inputf("--cases %s selects nothing: the cases of %s go from 1 to %d", f.cases, set.SetName, set.Cases)
	}
	s := &session{app: a, flags: f, set: set, selection: selection}
	if s.solutions, err = a.archive.Solutions(ctx, set); err != nil {
		return err
	}
	if err := s.chooseEngines(ctx); err != nil {
		return err
	}
	return s.runAll(ctx)
}

// setToRun finds the set that an argument names, or imports the path that it is.
func (a *app) setToRun(cmd *cobra.Command, target string, f *runFlags) (model.Revision, error) {
	ctx, flags := cmd.Context(), &f.importing
	reading := slices.IndexFunc(readingFlags, cmd.Flags().Changed)
	if !naming.AlwaysPath(target) && (reading < 0 || !naming.Exists(target)) {
		var set model.Revision
		archive, err := a.open(ctx, store.Options{Write: true})
		if err == nil {
			set, err = archive.Set(ctx, target)
		}
		switch {
		case err == nil && reading >= 0:
			return set, model.Inputf("--%s is for reading files, and %s is a stored set; give its path instead", readingFlags[reading], target)
		case err == nil:
			return a.reviseToRun(ctx, set, target, f)
		case !errors.Is(err, model.ErrUnknown) && !errors.Is(err, store.ErrNoArchive):
			return set, err
		case !naming.MeantAsPath(target):
			return set, fmt.Errorf("no file or folder is called %q, and %w", target, err)
		}
	}
	if flags.dryRun {
		return model.Revision{}, a.importEach(ctx, []string{target}, flags, f.output)
	}
	row, err := a.importPaths(ctx, []string{target}, flags)
	if err == nil && (row.Changed || flags.Solutions && len(row.Solutions) > 0) {
		for _, line := range describeImport(row) {
			a.tell(line)
		}
	}
	return row.Set, err
}

// reviseToRun gives a stored set the checker or objective named on the command line, and warns if its files have changed.
func (a *app) reviseToRun(ctx context.Context, set model.Revision, target string, f *runFlags) (model.Revision, error) {
	choices, err := f.importing.judging.choices(set.Settings.Objective)
	if err == nil && choices != (model.Choices{}) {
		var changed bool
		if set, changed, err = a.archive.Edit(ctx, set, "", choices); changed {
			a.tell(describeEdit(set))
		}
	}
	if err != nil {
		return set, err
	}
	a.tellNotes(set)
	return set, a.warnIfStale(ctx, set, target, len(f.engines) == 0 && f.folder == "")
}

func (a *app) warnIfStale(ctx context.Context, set model.Revision, name string, withSolutions bool) error {
	warnings, err := intake.Stale(ctx, a.archive, set, name, withSolutions)
	for _, warning := range warnings {
		a.warn(warning)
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
	ctx := cmd.Context()
	run, err := a.findRun(ctx, f.resume, store.Options{Write: true})
	if err != nil {
		return err
	}
	entry, err := roster.Stored(ctx, a.archive, run.Engine)
	if err != nil {
		return err
	}
	f.limits, f.isolate = run.Limits, run.Isolated
	s := &session{app: a, flags: f, set: run.Revision, selection: run.Selection, resuming: run.ID, entries: []roster.Entry{entry}}
	if s.solutions, err = a.archive.Solutions(ctx, run.Revision); err != nil {
		return err
	}
	return s.runAll(ctx)
}

func (a *app) findRun(ctx context.Context, number string, options store.Options) (model.Run, error) {
	id, err := parseRunID(number)
	if err != nil {
		return model.Run{}, err
	}
	archive, err := a.open(ctx, options)
	if err != nil {
		return model.Run{}, err
	}
	return archive.Run(ctx, id)
}

func (a *app) findSet(ctx context.Context, name string, options store.Options) (model.Revision, error) {
	archive, err := a.open(ctx, options)
	if err != nil {
		return model.Revision{}, err
	}
	return archive.Set(ctx, name)
}
