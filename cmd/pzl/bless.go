package main

import (
	"context"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) blessCommand() *cobra.Command {
	var options runner.BlessOptions
	var forget bool
	cmd := &cobra.Command{
		Use:   "bless SET (--engine E | --forget)",
		Short: "Give the cases that have no answer a trusted engine's answers",
		Long: `Give the cases that have no answer a trusted engine's answers, in a new revision.
Each is recorded as that engine's, and later imports keep it. Cases that have
an answer are left alone. If the engine fails on any case, nothing changes.
--forget takes the blessed answers away again, as when that engine proves wrong.`,
		Example: `  pzl bless random --engine queen@1
  pzl bless week3 --engine brute.py --time-limit 60
  pzl bless week3 --forget`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if forget == (options.Engine != "") {
				return model.Inputf("say whose answers to trust with --engine, or else drop the blessed ones with --forget")
			}
			set, err := a.findSet(ctx, args[0], store.Options{Write: true})
			if err != nil {
				return err
			}
			if forget {
				return a.forgetBlessings(ctx, set)
			}
			options.Events = a.events()
			blessed, err := runner.Bless(ctx, a.archive, set, options)
			a.StopProgress()
			switch {
			case err != nil:
			case blessed.Cases == 0:
				a.Say("Every case of %s has an answer already; nothing changed.", set.SetName)
			default:
				a.Say("Blessed %s of %s with the answers of %s (revision %d).", human.Plural(blessed.Cases, "case"), set.SetName, blessed.Engine.Label(), blessed.Set.Number)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&forget, "forget", false, "drop every blessed answer instead, in a new revision")
	cmd.Flags().StringVarP(&options.Engine, "engine", "e", "", "the `engine` to trust: NAME, NAME@VERSION, [NAME=]FILE or [NAME=]git:REV:PATH")
	addJobsFlag(cmd, &options.Jobs)
	addSandboxFlags(cmd, &options.Sandbox)
	addLimitFlags(cmd, &options.Limits)
	completeFlag(cmd, "engine", a.completeEngines())
	return cmd
}

func (a *app) forgetBlessings(ctx context.Context, set model.Revision) error {
	revised, err := a.archive.ForgetBlessings(ctx, set)
	switch {
	case err != nil:
		return err
	case revised.Number == set.Number:
		a.Say("No case of %s has a blessed answer now, and later imports will get none.", set.SetName)
	default:
		a.Say("Forgot %s of %s (revision %d).", human.Plural(set.Answered-revised.Answered, "blessed answer"), set.SetName, revised.Number)
	}
	return nil
}
