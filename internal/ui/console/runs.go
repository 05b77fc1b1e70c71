package console

import (
	"slices"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

// Runs lists runs.
func (out *Console) Runs(runs []model.Run, options table.Options) error {
	return table.Write(out, options, runColumns, table.All(runs))
}

var shownRunPoints, runPoints = pointsColumns(func(r model.Run) model.Grade { return r.Grade })

var runColumns = slices.Concat(
	[]table.Column[model.Run]{
		{Key: "run_id", Title: "Run", Right: true, Value: func(r model.Run) table.Value { return table.Int(r.ID) }},
		{Key: "set_name", Title: "Set", Value: func(r model.Run) table.Value { return table.Text(r.Revision.SetName) }},
		{Key: "revision", Title: "Rev", Right: true, Value: func(r model.Run) table.Value { return table.Int(r.Revision.Number) }},
		{Key: "engine", Title: "Engine", Value: func(r model.Run) table.Value { return table.Text(r.Engine.Label()) }, Show: ui.RunLabel},
		{Key: "status", Title: "Status", Value: func(r model.Run) table.Value { return table.Text(string(r.Status)) }},
	},
	tallyColumns(func(r model.Run) model.Tally { return r.Tally }),
	[]table.Column[model.Run]{
		countColumn("reused", "", func(r model.Run) int64 { return r.Reused }),
		scoreColumn("total_score", "", func(r model.Run) (float64, bool) { return r.Score, r.Scored > 0 }),
		scoreColumn("", "Score", ui.WholeScore),
		shownRunPoints,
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
		runPoints,
		{Key: "max_time_ms", Value: func(r model.Run) table.Value { return table.Millis(r.MaxTime) }},
		{Key: "stopped", Title: "Stopped", Sparse: true, Value: func(r model.Run) table.Value { return table.Text(r.Stopped).NonZero() }},
		{Key: "rescored_from", Title: "Rescores", Right: true, Sparse: true, Value: func(r model.Run) table.Value { return table.Int(r.RescoredFrom).NonZero() }},
	},
	givenColumns(func(r model.Run) *model.Run { return &r }),
	[]table.Column[model.Run]{
		{Key: "sandboxed", Value: func(r model.Run) table.Value { return table.Bool(r.Sandbox.On) }},
		{Title: "Sandbox", Sparse: true, Value: func(r model.Run) table.Value { return table.Text("yes").If(r.Sandbox.On) }},
	},
)
