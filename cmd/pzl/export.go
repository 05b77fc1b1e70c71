package main

import (
	"github.com/spf13/cobra"

	"pzl/engine"
	"pzl/engine/registry"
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
			kind, err := registry.Find(set.Kind)
			if err != nil {
				return err
			}
			settings, err := a.archive.Settings(ctx, set)
			if err != nil {
				return err
			}
			writer, err := export.New(args[1], layout, kind, set.SetName, settings)
			if err != nil {
				return err
			}
			defer writer.Abort()
			if err := a.archive.Export(ctx, set, writer, engine.RulesOf(kind).Traits().Opaque); err != nil {
				return err
			}
			if err := writer.Close(); err != nil {
				return err
			}
			for _, warning := range writer.Warnings() {
				a.Warn(warning)
			}
			a.Say("Wrote %s of %s to %s.", human.Plural(set.Cases, "case"), set.SetName, args[1])
			return nil
		},
	}
	cmd.Flags().StringVar(&as, "as", string(export.OJ), "the `layout`: oj (NAME.in beside NAME.out) or kattis")
	completeFlag(cmd, "as", fixed(string(export.OJ), string(export.Kattis)))
	return cmd
}
