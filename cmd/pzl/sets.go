package main

import (
	"slices"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) setsCommand() *cobra.Command {
	output := table.Options{Empty: "No sets. Add one with `pzl import PATH`, or try `pzl demo`."}
	var kind string
	cmd := &cobra.Command{
		Use:   "sets",
		Short: "List the sets",
		Example: `  pzl sets
  pzl sets --kind crush --format json`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := registry.Find(kind); kind != "" && err != nil {
				return err
			}
			archive, err := a.open(cmd.Context(), store.Options{})
			if err != nil {
				return err
			}
			sets, err := archive.Sets(cmd.Context())
			if err != nil {
				return err
			}
			sets = slices.DeleteFunc(sets, func(set model.Revision) bool { return kind != "" && set.Kind != kind })
			return a.Sets(sets, output)
		},
	}
	cmd.Flags().StringVar(&kind, "kind", "", "only the sets of this kind")
	completeFlag(cmd, "kind", fixed(kindNames()...))
	addListFlags(cmd, &output)
	return cmd
}
