package main

import (
	"context"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/internal/judge"
	"pzl/internal/roster"
	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) blessCommand() *cobra.Command {
	var (
		argument string
		forget   bool
		jobs     int
		limits   model.Limits
	)
	cmd := &cobra.Command{
		Use:   "bless SET --engine E",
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
			if forget == (argument != "") {
				return model.Inputf("say whose answers to trust with --engine, or else drop the blessed ones with --forget")
			}
			set, err := a.findSet(ctx, args[0], store.Options{Write: true})
			if err != nil {
				return err
			}
			if forget {
				return a.forgetBlessings(ctx, set)
			}
			if err := a.warnIfStale(ctx, set, args[0], false); err != nil {
				return err
			}
			entry, err := roster.Resolve(ctx, a.archive, argument, a.warn)
			if err != nil {
				return err
			}
			task, err := entry.Task(ctx, a.archive, set, limits, false)
			if err != nil {
				return err
			}
			missing := set.Cases - set.Answered
			if missing == 0 {
				a.say("Every case of %s has an answer already; nothing changed.", set.SetName)
				return nil
			}
			task.Blessing = true
			built, err := judge.New(ctx, task)
			if err != nil {
				return err
			}
			defer built.Close()
			engine, err := a.keep(ctx, entry)
			if err != nil {
				return err
			}
			task.Engine = engine.Label()
			bar := a.startProgress(task.Engine, 0, missing, nil)
			set, err = runner.Bless(ctx, a.archive, set, task, judge.Local{Judge: built, Jobs: jobs}, bar.update)
			if bar.stop(); err == nil {
				a.say("Blessed %s of %s with the answers of %s (revision %d).", human.Plural(missing, "case"), set.SetName, task.Engine, set.Number)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&forget, "forget", false, "drop every blessed answer instead, in a new revision")
	cmd.Flags().StringVarP(&argument, "engine", "e", "", "the `engine` to trust: NAME, NAME@VERSION, [NAME=]FILE or [NAME=]git:REV:PATH")
	addJobsFlag(cmd, &jobs)
	addLimitFlags(cmd, &limits)
	completeFlag(cmd, "engine", a.completeEngines())
	return cmd
}

func (a *app) forgetBlessings(ctx context.Context, set model.Revision) error {
	revised, err := a.archive.ForgetBlessings(ctx, set)
	switch {
	case err != nil:
		return err
	case revised.Number == set.Number:
		a.say("No case of %s has a blessed answer.", set.SetName)
	default:
		a.say("Forgot %s of %s (revision %d).", human.Plural(set.Answered-revised.Answered, "blessed answer"), set.SetName, revised.Number)
	}
	return nil
}
