package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pzl/internal/export"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (a *app) exportCommand() *cobra.Command {
	var as, run string
	cmd := &cobra.Command{
		Use:   "export SET DIR",
		Short: "Write a set's cases to a new folder, as loose pairs or a Kattis package, or a run's outputs",
		Example: `  pzl export week3 test/
  pzl export week3 week3-package/ --as kattis
  pzl export --run sol@3 week3 out/`,
		Args:              wantArgs(2, 2),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if given := cmd.Flags().Changed; given("run") && given("as") {
				return model.Inputf("--as is a layout for cases, and --run writes outputs; give one of them")
			} else if given("run") {
				return a.exportOutputs(ctx, run, args[0], args[1])
			}
			layout, err := export.ParseLayout(as)
			if err != nil {
				return err
			}
			set, err := a.findSet(ctx, args[0], store.Options{})
			if err != nil {
				return err
			}
			warnings, err := export.Set(ctx, a.archive, set, args[1], layout)
			if err != nil {
				return err
			}
			for _, warning := range warnings {
				a.Warn(warning)
			}
			a.Say("Wrote %s of %s to %s.", human.Plural(set.Cases, "case"), set.SetName, args[1])
			return nil
		},
	}
	cmd.Flags().StringVar(&as, "as", string(export.OJ), "the `layout`: oj (NAME.in beside NAME.out), kattis (2025-09), or kattis-legacy (for problemtools and DOMjudge)")
	cmd.Flags().StringVar(&run, "run", "", "write the outputs of this `run`, given by its number or engine version, instead of the cases")
	completeFlag(cmd, "as", fixed(export.Layouts...))
	completeFlag(cmd, "run", a.completeRuns())
	return cmd
}

func (a *app) exportOutputs(ctx context.Context, runName, setName, dir string) error {
	set, err := a.findSet(ctx, setName, store.Options{})
	if err != nil {
		return err
	}
	runs, err := report.PickRuns(ctx, a.archive, []string{runName}, setName)
	if err != nil {
		return err
	}
	run := runs[0]
	if run.Repeats != nil {
		a.Tell(fmt.Sprintf("%s stands for runs %s, and these are the outputs of run %d; a run's number picks another.", runName, ui.RunIDs(run), run.ID))
		run.Repeats = nil
	}
	written, err := export.Outputs(ctx, a.archive, run, dir)
	if err != nil {
		return err
	}
	if run.Terms().Unlike(set.Terms()).Has(model.OtherInput) {
		a.Warn(fmt.Sprintf("run %d had revision %d of %s, whose cases or answers have changed since", run.ID, run.Revision.Number, set.SetName))
	}
	for _, warning := range written.Warnings {
		a.Warn(warning)
	}
	a.Say("Wrote %s of run %d (%s) to %s, in %s.",
		human.Plural(written.Outputs, "output"), run.ID, ui.RunLabel(run), dir, human.Plural(written.Files, "file"))
	return nil
}
