package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pzl/internal/roster"
	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

var statuses = []string{string(model.Running), string(model.Complete), string(model.Partial), string(model.Interrupted)}

func (a *app) runsCommand() *cobra.Command {
	output := table.Options{Empty: "No runs. Start one with `pzl run SET`."}
	var set, engine, status string
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the runs, newest first",
		Example: `  pzl runs
  pzl runs --set week3 --engine sol --status interrupted`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := a.runFilter(cmd.Context(), set, engine, status)
			if err != nil {
				return err
			}
			runs, err := a.archive.Runs(cmd.Context(), filter)
			if err != nil {
				return err
			}
			if slices.Reverse(runs); filter != (model.RunFilter{}) {
				output.Empty = "No run matches."
			}
			return table.Write(a.stdout, output, runColumns, table.All(runs))
		},
	}
	cmd.Flags().StringVar(&set, "set", "", "only the runs of this set")
	cmd.Flags().StringVarP(&engine, "engine", "e", "", "only the runs of this NAME or NAME@VERSION")
	cmd.Flags().StringVar(&status, "status", "", "only the runs that are "+strings.Join(statuses, ", "))
	completeFlag(cmd, "set", a.completeSets())
	completeFlag(cmd, "engine", a.completeEngines())
	completeFlag(cmd, "status", fixed(statuses...))
	addListFlags(cmd, &output)
	return cmd
}

func (a *app) runFilter(ctx context.Context, setName, engine, status string) (model.RunFilter, error) {
	filter := model.RunFilter{Status: model.Status(status)}
	filter.EngineName, filter.Version, _ = strings.Cut(engine, "@")
	if status != "" && !slices.Contains(statuses, status) {
		return filter, model.Unknown("status", status, statuses)
	}
	archive, err := a.open(ctx, store.Options{})
	if _, builtin := roster.Builtin(engine); err == nil && engine != "" && !builtin {
		_, err = roster.Find(ctx, archive, engine)
	}
	if err != nil || setName == "" {
		return filter, err
	}
	set, err := archive.Set(ctx, setName)
	filter.SetID = set.SetID
	return filter, err
}

var runColumns = slices.Concat(
	[]table.Column[model.Run]{
		{Key: "run_id", Title: "Run", Right: true, Value: func(r model.Run) table.Value { return table.Int(r.ID) }},
		{Key: "set_name", Title: "Set", Value: func(r model.Run) table.Value { return table.Text(r.Revision.SetName) }},
		{Key: "revision", Title: "Rev", Right: true, Value: func(r model.Run) table.Value { return table.Int(r.Revision.Number) }},
		{Key: "engine", Title: "Engine", Value: func(r model.Run) table.Value { return table.Text(r.Engine.Label()) }},
		{Key: "status", Title: "Status", Value: func(r model.Run) table.Value { return table.Text(string(r.Status)) }},
	},
	tallyColumns(func(r model.Run) model.Tally { return r.Tally }),
	[]table.Column[model.Run]{
		countColumn("reused", "", func(r model.Run) int64 { return r.Reused }),
		scoreColumn("total_score", "", func(r model.Run) (float64, bool) { return r.Score, r.Scored > 0 }),
		scoreColumn("", "Score", report.WholeScore),
		timeColumn(func(r model.Run) time.Duration { return r.Time }),
		{Key: "memory_kb", Value: func(r model.Run) table.Value { return table.Int(r.MemoryKB).NonZero() }},
		{Key: "started_at", Title: "Started", Value: func(r model.Run) table.Value { return table.Moment(r.StartedAt) },
			Show: func(r model.Run) string { return human.Moment(r.StartedAt) }},
		{Key: "time_limit_ms", Value: func(r model.Run) table.Value { return table.Millis(r.Limits.Time) }},
		{Key: "wall_limit_ms", Value: func(r model.Run) table.Value { return table.Millis(r.Limits.Wall) }},
		{Key: "memory_limit_mb", Value: func(r model.Run) table.Value { return table.Int(r.Limits.MemoryMB) }},
		{Key: "output_limit_mb", Value: func(r model.Run) table.Value { return table.Int(r.Limits.OutputMB) }},
		{Key: "jobs", Value: func(r model.Run) table.Value { return table.Int(r.Jobs) }},
		{Key: "host", Value: func(r model.Run) table.Value { return table.Text(r.Host) }},
		{Key: "build", Value: func(r model.Run) table.Value { return table.Text(r.Build) }},
		{Key: "git_commit", Value: func(r model.Run) table.Value { return table.Text(r.GitCommit).NonZero() }},
		{Key: "note", Title: "Note", Sparse: true, Value: func(r model.Run) table.Value { return table.Text(r.Note).NonZero() }},
	},
)
