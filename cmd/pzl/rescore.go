package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) rescoreCommand() *cobra.Command {
	var (
		options runner.RescoreOptions
		output  table.Options
	)
	cmd := &cobra.Command{
		Use:   "rescore SET",
		Short: "Judge kept outputs again with the set's present scorer or checker",
		Long: `Judge the kept outputs of a set's earlier runs with the scorer or checker that it
has now, without running any program again. Each gets a new run, which stands in
its place, so that old versions and best scores still count.`,
		Example:           "  pzl edit ahc --checker scorer:vis.py\n  pzl rescore ahc",
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := a.findSet(cmd.Context(), args[0], store.Options{Write: true})
			if err != nil {
				return err
			}
			options.Build, options.Events = version(), a.events()
			options.Finished = func(outcome runner.Outcome) error {
				a.StopProgress()
				a.Rescored(outcome.Run, output.Format)
				return nil
			}
			outcomes, err := runner.Rescore(cmd.Context(), a.archive, set, options)
			err = a.stopped(err)
			switch {
			case err != nil:
				return err
			case output.Format != table.Aligned:
				return a.Outcomes(outcomes, nil, output)
			case len(outcomes) == 0:
				a.Say("No run of %s has outputs that its present checker could judge and has not.", set.SetName)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&options.RunMissing, "run-missing", false, "then run each version on the cases that it has no output for, such as added ones")
	addJobsFlag(cmd, &options.Jobs)
	addSandboxFlags(cmd, &options.Sandbox)
	addFormatFlag(cmd, &output)
	return cmd
}

// offerRescore is for scored sets, where the earlier runs hold the best scores.
func (a *app) offerRescore(ctx context.Context, set model.Revision) error {
	if !set.Settings.Objective.Scored() {
		return nil
	}
	stale, err := runner.Rescorable(ctx, a.archive, set)
	if len(stale) > 0 {
		a.Tell(fmt.Sprintf("note: %s had another scorer or objective for %s; to score the kept outputs again, and keep the best scores: %s",
			set.SetName, human.Plural(len(stale), "run"), a.Command("rescore", set.SetName)))
	}
	if err != nil || len(stale) > 0 {
		return err
	}
	unranked, err := runner.RescoredInPart(ctx, a.archive, set)
	if len(unranked) > 0 {
		a.Tell(fmt.Sprintf("note: the new scores of %s are not ranked, for lack of some cases; to run those: %s",
			human.Plural(len(unranked), "rescored run"), a.Command("rescore", set.SetName, "--run-missing")))
	}
	return err
}
