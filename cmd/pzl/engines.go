package main

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) enginesCommand() *cobra.Command {
	var output table.Options
	cmd := &cobra.Command{
		Use:   "engines [NAME]",
		Short: "List the kept and the built-in engine versions",
		Example: `  pzl engines
  pzl engines sol --format csv`,
		Args: wantArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			archive, err := a.openIfThere(cmd.Context(), store.Options{})
			var versions []model.EngineVersion
			if archive != nil {
				versions, err = archive.Engines(cmd.Context())
			}
			if err != nil {
				return err
			}
			rows := withBuiltins(versions)
			if len(args) == 1 {
				var names []string
				rows = slices.DeleteFunc(rows, func(row model.EngineVersion) bool {
					names = append(names, row.Name)
					return row.Name != args[0] && row.Label() != args[0]
				})
				if len(rows) == 0 {
					slices.Sort(names)
					return model.Unknown("engine", args[0], slices.Compact(names))
				}
			}
			return a.Engines(rows, output)
		},
	}
	addListFlags(cmd, &output)
	return cmd
}

// withBuiltins has the user's versions, newest first, and then the built-ins, whether they have run or not.
func withBuiltins(versions []model.EngineVersion) []model.EngineVersion {
	slices.Reverse(versions)
	versions = slices.DeleteFunc(versions, func(version model.EngineVersion) bool {
		_, listedBelow := registry.FindEngine(version.Label())
		return version.Builtin && listedBelow
	})
	for _, e := range registry.Engines() {
		versions = append(versions, model.EngineVersion{Name: e.Name, Version: strconv.Itoa(e.Version), Language: "built-in", Builtin: true, Kept: true})
	}
	return versions
}
