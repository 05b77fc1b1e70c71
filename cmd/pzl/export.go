package main

import (
	"github.com/spf13/cobra"

	"pzl/internal/export"
	"pzl/internal/text/human"
	"pzl/store"
)

func (a *app) exportCommand() *cobra.Command {
	var as string
	cmd := &cobra.Command{
		Use:   "export SET DIR",
		Short: "Write a set's cases to a new folder, as loose pairs or a Kattis package",
		Example: `  pzl export week3 test/
  pzl export week3 week3-package/ --as kattis`,
		Args:              wantArgs(2, 2),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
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
	completeFlag(cmd, "as", fixed(export.Layouts...))
	return cmd
}
