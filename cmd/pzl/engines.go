package main

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"pzl/internal/roster"
	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

type engineRow struct {
	model.EngineVersion
	about string
}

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
			rows := engineRows(versions)
			if len(args) == 1 {
				var names []string
				rows = slices.DeleteFunc(rows, func(row engineRow) bool {
					names = append(names, row.Name)
					return row.Name != args[0] && row.Label() != args[0]
				})
				if slices.Sort(names); len(rows) == 0 {
					return model.Unknown("engine", args[0], slices.Compact(names))
				}
			}
			return table.Write(a.stdout, output, engineListColumns, table.All(rows))
		},
	}
	addListFlags(cmd, &output)
	return cmd
}

// engineRows has the user's versions, newest first, and then the built-ins.
func engineRows(versions []model.EngineVersion) (rows []engineRow) {
	for _, version := range slices.Backward(versions) {
		switch {
		case version.Builtin:
		case version.Kept:
			rows = append(rows, engineRow{version, version.Origin})
		default:
			rows = append(rows, engineRow{version, "a bare command, not kept"})
		}
	}
	for _, entry := range roster.Builtins() {
		builtin := model.EngineVersion{Name: entry.Kind, Version: strconv.Itoa(entry.Builtin), Language: "built-in", Builtin: true, Kept: true}
		rows = append(rows, engineRow{builtin, entry.About})
	}
	return rows
}

var engineListColumns = []table.Column[engineRow]{
	{Key: "engine", Title: "Engine", Value: func(e engineRow) table.Value { return table.Text(e.Label()) }},
	{Key: "name", Value: func(e engineRow) table.Value { return table.Text(e.Name) }},
	{Key: "version", Value: func(e engineRow) table.Value { return table.Text(e.Version) }},
	{Key: "language", Title: "Language", Value: func(e engineRow) table.Value { return table.Text(e.Language) }},
	{Key: "builtin", Value: func(e engineRow) table.Value { return table.Bool(e.Builtin) }},
	{Key: "kept", Value: func(e engineRow) table.Value { return table.Bool(e.Kept) }},
	{Key: "added_at", Title: "Added", Sparse: true, Value: func(e engineRow) table.Value { return table.Moment(e.CreatedAt).If(!e.Builtin) },
		Show: func(e engineRow) string { return titleIf(!e.Builtin, human.Moment(e.CreatedAt)) }},
	{Key: "digest", Value: func(e engineRow) table.Value { return table.Text(e.Digest).NonZero() }},
	{Key: "git_commit", Value: func(e engineRow) table.Value { return table.Text(e.GitCommit).NonZero() }},
	{Key: "path", Value: func(e engineRow) table.Value { return table.Text(e.Origin).NonZero() }},
	{Key: "about", Title: "About", Value: func(e engineRow) table.Value { return table.Text(e.about) }},
}
