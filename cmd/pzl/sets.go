package main

import (
	"slices"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/internal/checker"
	"pzl/internal/text/human"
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
			return table.Write(a.stdout, output, setColumns, table.All(sets))
		},
	}
	cmd.Flags().StringVar(&kind, "kind", "", "only the sets of this kind")
	completeFlag(cmd, "kind", fixed(kindNames()...))
	addListFlags(cmd, &output)
	return cmd
}

var setColumns = []table.Column[model.Revision]{
	{Key: "set_name", Title: "Set", Value: func(s model.Revision) table.Value { return table.Text(s.SetName) }},
	{Key: "kind", Title: "Kind", Value: func(s model.Revision) table.Value { return table.Text(s.Kind) }},
	{Key: "revision", Title: "Revision", Right: true, Value: func(s model.Revision) table.Value { return table.Int(s.Number) }},
	countColumn("cases", "Cases", func(s model.Revision) int64 { return s.Cases }),
	countColumn("answers", "Answers", func(s model.Revision) int64 { return s.Answered }),
	{Key: "objective", Title: "Objective", Value: func(s model.Revision) table.Value { return table.Text(string(s.Settings.Objective)) }},
	{Key: "checker", Title: "Checker", Value: func(s model.Revision) table.Value { return table.Text(checker.Describe(s.Settings.Checker)) }},
	{Key: "time_limit_ms", Value: func(s model.Revision) table.Value { return table.Millis(s.Settings.Limits.Time).NonZero() }},
	{Key: "wall_limit_ms", Value: func(s model.Revision) table.Value { return table.Millis(s.Settings.Limits.Wall).NonZero() }},
	{Key: "memory_limit_mb", Value: func(s model.Revision) table.Value { return table.Int(s.Settings.Limits.MemoryMB).NonZero() }},
	{Key: "output_limit_mb", Value: func(s model.Revision) table.Value { return table.Int(s.Settings.Limits.OutputMB).NonZero() }},
	{Title: "Limits", Sparse: true, Show: func(s model.Revision) string { return briefLimits(s.Settings.Limits) }},
	{Key: "title", Title: "Title", Sparse: true, Value: func(s model.Revision) table.Value { return table.Text(s.Settings.Title).NonZero() }},
	{Key: "format", Value: func(s model.Revision) table.Value { return table.Text(s.Settings.Format).NonZero() }},
	{Key: "unsupported", Value: func(s model.Revision) table.Value { return table.Text(s.Settings.Unsupported).NonZero() }},
	{Key: "path", Value: func(s model.Revision) table.Value { return table.Text(s.Origin) }},
	{Key: "revised_at", Value: func(s model.Revision) table.Value { return table.Moment(s.CreatedAt) }},
}

func briefLimits(l model.Limits) string {
	switch {
	case l.Time > 0 && l.MemoryMB > 0:
		return human.Duration(l.Time) + ", " + human.Bytes(l.MemoryMB<<20)
	case l.Time > 0:
		return human.Duration(l.Time)
	default:
		return human.Memory(l.MemoryMB << 10)
	}
}
