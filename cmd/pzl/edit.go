package main

import (
	"github.com/spf13/cobra"

	"pzl/importer"
	"pzl/internal/ui/console"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) editCommand() *cobra.Command {
	var options importer.EditOptions
	cmd := &cobra.Command{
		Use:   "edit SET",
		Short: "Change a set's checker, limits, objective or name",
		Long: `Change a set's checker, limits, objective or name. Changed settings make a new
revision, and later imports keep them. Old runs keep the settings they had.`,
		Example: `  pzl edit week3 --time-limit 2 --memory-limit 256
  pzl edit week3 --checker 'tokens float_tolerance 1e-6'
  pzl edit tests --name week3`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkSetName(cmd, "name"); err != nil {
				return err
			}
			set, err := a.findSet(cmd.Context(), args[0], store.Options{Write: true})
			if err != nil {
				return err
			}
			if options == (importer.EditOptions{}) {
				return model.Inputf("say what to change: --checker, --interactor, --validator, --input-file, --output-file, --objective, --allow-zero, --full-marks, --rank-by, --features, a limit such as --time-limit, or --name")
			}
			edited, changed, err := importer.Edit(cmd.Context(), a.archive, set, options)
			if err != nil {
				return err
			}
			if edited.SetName != set.SetName {
				a.Say("Renamed %s to %s.", set.SetName, edited.SetName)
			} else if !changed {
				a.Say("No change to %s.", set.SetName)
			}
			if changed {
				a.Say("%s", console.DescribeEdit(edited))
				a.WarnOfSlips(edited)
				return a.offerRescore(cmd.Context(), edited)
			}
			return nil
		},
	}
	addJudgingFlags(cmd, &options.Judging)
	addValidatorFlag(cmd, &options.Judging)
	addLimitFlags(cmd, &options.Judging.Limits)
	cmd.Flags().StringVar(&options.Name, "name", "", "the set's new name")
	return cmd
}
