package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// Results lists some of a run's results.
func (out *Console) Results(run model.Run, listing report.Listing, options table.Options) error {
	run.Repeats = nil
	id, set, engine := table.Int(run.ID), table.Text(run.Revision.SetName), table.Text(run.Engine.Label())
	scored := run.Revision.Settings.Objective.Scored()
	share := relativeColumn(scored, func(r *report.Row) float64 { return r.Relative })
	features, metrics := func(r *report.Row) model.Vars { return r.Features }, func(r *report.Row) model.Vars { return r.Metrics }
	var tooLarge int64
	output := resultColumn{Key: "output", Value: func(r *report.Row) table.Value {
		if r.Output.Large != nil {
			tooLarge++
			return table.Null
		}
		return table.Text(string(r.Output.Bytes))
	}}
	outcome := outcomeColumns(func(r *report.Row) *model.StoredResult { return r.StoredResult })
	columns := slices.Concat(
		[]resultColumn{
			{Key: "run_id", Value: func(*report.Row) table.Value { return id }},
			{Key: "set_name", Value: func(*report.Row) table.Value { return set }},
			{Key: "engine", Value: func(*report.Row) table.Value { return engine }},
		},
		placeColumns, varColumns(listing.Features, features),
		slices.Insert(outcome, 2, resultColumn{Title: share.Title, Right: true, Show: share.Show}),
		varColumns(listing.Metrics, metrics), []resultColumn{output}, detailColumns,
		[]resultColumn{
			{Key: share.Key, Value: share.Value},
			{Key: "features", Value: func(r *report.Row) table.Value { return table.Object(features(r), true) }},
			{Key: "metrics", Value: func(r *report.Row) table.Value { return table.Object(metrics(r), true) }},
		},
	)
	err := table.Write(out, options, columns, listing.Rows)
	if err == nil && tooLarge > 0 {
		out.Warn(fmt.Sprintf("left out %s of over 1 MiB; to write every output to a file: %s", human.Plural(tooLarge, "output"),
			out.Command("export", "--run", strconv.FormatInt(run.ID, 10), run.Revision.SetName, "DIR")))
	}
	return err
}

type resultColumn = table.Column[*report.Row]

// varColumns show each feature or metric to people.
func varColumns(names []string, vars func(*report.Row) model.Vars) (columns []resultColumn) {
	for _, name := range names {
		columns = append(columns, resultColumn{Title: name, Right: true, Sparse: true, Show: func(r *report.Row) string {
			v, _ := vars(r).Get(name)
			return cmp.Or(v.Value, human.None)
		}})
	}
	return columns
}

// processColumn is null for a built-in.
func processColumn(key string, value func(*model.Process) table.Value) resultColumn {
	return resultColumn{Key: key, Value: func(r *report.Row) table.Value {
		if r.Process == nil {
			return table.Null
		}
		return value(r.Process)
	}}
}

// outcomeColumns are what a result says, wherever its case is.
func outcomeColumns[T any](result func(T) *model.StoredResult) []table.Column[T] {
	return []table.Column[T]{
		{Key: "verdict", Title: "Verdict", Value: func(row T) table.Value { return table.Text(result(row).Verdict.String()) }},
		scoreColumn("score", "Score", func(row T) (float64, bool) { return result(row).Score, result(row).HasScore }),
		timeColumn(func(row T) time.Duration { return result(row).Time }),
		memoryColumn(func(row T) int64 {
			if process := result(row).Process; process != nil {
				return process.MemoryKB
			}
			return 0
		}),
	}
}

var placeColumns = []resultColumn{
	{Key: "case_id", Value: func(r *report.Row) table.Value { return table.Int(r.CaseID) }},
	{Key: "case_no", Title: "Case", Right: true, Value: func(r *report.Row) table.Value { return table.Int(r.CaseNo) }},
	{Key: "file", Title: "Source", Value: func(r *report.Row) table.Value { return table.Text(r.File) },
		Show: func(r *report.Row) string { return fmt.Sprintf("%s:%d", r.File, r.Line) }},
	{Key: "line", Value: func(r *report.Row) table.Value { return table.Int(r.Line) }},
}

var detailColumns = []resultColumn{
	processColumn("wall_ms", func(p *model.Process) table.Value { return table.Millis(p.Wall) }),
	processColumn("exit_code", func(p *model.Process) table.Value { return table.Int(p.ExitCode).If(p.Signal == "") }),
	processColumn("signal", func(p *model.Process) table.Value { return table.Text(p.Signal).NonZero() }),
	processColumn("stderr", func(p *model.Process) table.Value { return table.Text(string(p.Stderr)).NonZero() }),
	{Key: "worker", Title: "Worker", Sparse: true, Value: func(r *report.Row) table.Value { return table.Text(r.Worker).NonZero() }},
	{Key: "reused_from", Title: "Reused", Sparse: true, Value: func(r *report.Row) table.Value { return table.Int(r.ReusedFrom).NonZero() },
		Show: func(r *report.Row) string {
			if r.ReusedFrom == 0 {
				return human.None
			}
			return "from run " + strconv.FormatInt(r.ReusedFrom, 10)
		}},
	{Key: "message", Title: "Message", Sparse: true, Value: func(r *report.Row) table.Value { return table.Text(r.Message).NonZero() }},
}
