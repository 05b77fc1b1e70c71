package main

import (
	"context"

	"github.com/spf13/cobra"

	"pzl/internal/ui/console"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

type showFlags struct {
	run     string
	step    int
	picture string
	part    console.Part
	sandbox model.Sandbox
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show SET CASE",
		Short: "Draw a case with its answer, an output and their difference",
		Long: `Draw a case with its answer, an output and their difference. CASE is a number,
or the name of a file that holds one case. The output is the latest on record;
with --run it is that run's, and the case is as that run had it.`,
		Example: `  pzl show week3 17
  pzl show week3 17 --run sol@1
  pzl show week3 17 --input | ./sol
  pzl show week3 17 --picture vis.html`,
		Args:              wantArgs(2, 2),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			revision, c, attempt, err := a.findAttempt(ctx, args[0], args[1], f.run)
			switch {
			case err != nil:
				return err
			case cmd.Flags().Changed("picture") && (f.part != (console.Part{}) || f.step >= 0):
				return model.Inputf("--picture does not go with --input, --answer, --output or --step")
			case cmd.Flags().Changed("picture"):
				return a.savePicture(ctx, args[0], c, attempt, f.picture, f.sandbox)
			case f.part != (console.Part{}):
				return a.Raw(ctx, a.archive, revision, c, attempt, f.part)
			default:
				return a.Case(ctx, a.archive, revision, c, attempt, f.step)
			}
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.run, "run", "", "the `run` whose output to show: its number or engine version")
	flags.IntVar(&f.step, "step", -1, "draw only this wave, tie or move, counting from 0")
	flags.Lookup("step").DefValue = "0" // keeps the -1 out of the help
	flags.BoolVar(&f.part.Input, "input", false, "print only the input, as a file ready to feed to a program")
	flags.BoolVar(&f.part.Answer, "answer", false, "print only the answer")
	flags.BoolVar(&f.part.Output, "output", false, "print only the output")
	flags.StringVar(&f.picture, "picture", "", "save to this `file`, or - for stdout, the picture that the set's scorer draws of the output")
	addSandboxFlags(cmd, &f.sandbox)
	completeFlag(cmd, "run", a.completeRuns())
	return cmd
}

// findAttempt finds a case and the result to show with it, which is nil if there is none.
func (a *app) findAttempt(ctx context.Context, setName, caseName, runName string) (revision model.Revision, c model.StoredCase, _ *report.Attempt, err error) {
	if revision, err = a.findSet(ctx, setName, store.Options{}); err != nil {
		return revision, c, nil, err
	}
	var runs []model.Run
	if runName != "" {
		if runs, err = report.PickRuns(ctx, a.archive, []string{runName}, setName); err != nil {
			return revision, c, nil, err
		}
		revision = runs[0].Revision
	}
	if c, err = report.FindCase(ctx, a.archive, revision, caseName); err != nil {
		return revision, c, nil, err
	}
	if runName == "" {
		attempt, err := report.LatestOn(ctx, a.archive, revision, c)
		return revision, c, attempt, err
	}
	result, err := a.archive.Result(ctx, runs[0], c.ID)
	if err == nil && result == nil {
		err = model.Inputf("run %d is %s, and has no result for case %d", runs[0].ID, runs[0].Status, c.No)
	}
	return revision, c, &report.Attempt{Run: runs[0], Result: result}, err
}
