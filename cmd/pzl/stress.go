package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/importer"
	"pzl/internal/text/human"
	"pzl/internal/ui/console"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) stressCommand() *cobra.Command {
	var (
		options runner.StressOptions
		output  table.Options
	)
	cmd := &cobra.Command{
		Use:   "stress SET|KIND --engine E",
		Short: "Make up cases until an engine fails one, and cut that case down",
		Long: `Make up cases until an engine fails one, cut that case down, and keep it in a set
beside the original, on which every later stress starts. The reference gives the
answers, and the set's checker and limits judge. A generator gets the seed as
its last argument, and prints one input. A built-in kind needs neither.

It exits 1 on a finding, and 0 if there is none.`,
		Example: `  pzl stress crush --engine sol.c
  pzl stress week3 --engine sol.cpp --against brute.py --generator gen.py
  pzl stress generic -e sol.cpp --against brute.py --generator 'gen.py 10' --for 5m`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, flags := cmd.Context(), cmd.Flags()
			if flags.Changed("count") && options.Count < 1 || flags.Changed("seed") && options.Seed < 1 {
				return model.Inputf("--count and --seed take a number from 1 up")
			}
			archive, err := a.openIfThere(ctx, store.Options{Write: true})
			if err != nil {
				return err
			}
			options.Target, options.Create, options.Build, options.Events = args[0], a.create, version(), a.events()
			options.Imported = func(imported importer.Imported) {
				if imported.Changed {
					a.Tell(strings.Join(console.Import{Imported: imported}.Lines(), "\n"))
				}
			}
			stressed, err := runner.Stress(ctx, archive, options)
			a.StopProgress()
			if errors.Is(err, store.ErrNoArchive) {
				return fmt.Errorf("%w at %s; the kinds are %s", err, a.archivePath(), strings.Join(kindNames(), ", "))
			}
			if err == nil {
				err = a.Stressed(ctx, a.archive, stressed, output)
			}
			if err == nil && stressed.Finding != nil {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Engine, "engine", "e", "", "the `engine` to test: NAME, NAME@VERSION, [NAME=]FILE or [NAME=]git:REV:PATH")
	flags.StringVar(&options.Against, "against", "", "the `engine` that gives the answers (default: the kind's, or the package's accepted one)")
	flags.StringVar(&options.Generator, "generator", "", "the `program` that prints a case for a seed, with any arguments before that")
	flags.Int64Var(&options.Count, "count", 0, "stop after this many seeds")
	flags.Var((*timeValue)(&options.For), "for", "stop after this long, such as 10s or 5m (default: 1m, unless there is a --count)")
	flags.Uint64Var(&options.Seed, "seed", 1, "the first seed")
	flags.StringVar(&options.Order, "order", "", "for crush: board-first or move-first (default: the set's, or the one that the engine reads)")
	flags.BoolVar(&options.Isolate, "isolate", false, "give each case its own process")
	addJobsFlag(cmd, &options.Jobs)
	addLimitFlags(cmd, &options.Judging.Limits)
	addJudgingFlags(cmd, &options.Judging)
	addValidatorFlag(cmd, &options.Judging)
	addSandboxFlags(cmd, &options.Sandbox)
	addFormatFlag(cmd, &output)
	completeFlag(cmd, "engine", a.completeEngines())
	completeFlag(cmd, "against", a.completeEngines())
	return cmd
}

// offerFindings reminds the author of a version of the cases that were found beside its set.
func (a *app) offerFindings(ctx context.Context, outcome runner.Outcome) error {
	set := outcome.Run.Revision
	findings, found, err := runner.Findings(ctx, a.archive, set)
	if found && findings.SetID != set.SetID && !outcome.AmongRivals {
		a.Tell(fmt.Sprintf("note: stress has found %s more; to run those too: %s",
			human.Plural(findings.Cases, "case"), a.Command("run", findings.SetName, "--engine", outcome.Run.Engine.Label())))
	}
	return err
}
