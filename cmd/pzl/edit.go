package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"pzl/store"
	"pzl/store/model"
)

func (a *app) editCommand() *cobra.Command {
	var (
		judging judgingFlags
		limits  model.Limits
		name    string
	)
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
			choices, err := judging.choices(set.Settings.Objective)
			if err != nil {
				return err
			}
			if choices.Limits = limits; choices == (model.Choices{}) && name == "" {
				return model.Inputf("say what to change: --checker, --objective, --allow-zero, a limit such as --time-limit, or --name")
			}
			edited, changed, err := a.archive.Edit(cmd.Context(), set, name, choices)
			if err != nil {
				return err
			}
			if edited.SetName != set.SetName {
				a.say("Renamed %s to %s.", set.SetName, edited.SetName)
			} else if !changed {
				a.say("No change to %s.", set.SetName)
			}
			if changed {
				a.say("%s", describeEdit(edited))
			}
			return nil
		},
	}
	judging.add(cmd)
	addLimitFlags(cmd, &limits)
	cmd.Flags().StringVar(&name, "name", "", "the set's new name")
	return cmd
}

func describeEdit(set model.Revision) string {
	return fmt.Sprintf("%s is now at revision %d: %s", set.SetName, set.Number, cmp.Or(describeSettings(set.Settings), "default settings"))
}
