package console

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

// Results lists some of a run's results.
func (out *Console) Results(run model.Run, results iter.Seq2[*model.StoredResult, error], options table.Options) error {
	id, set, engine := table.Int(run.ID), table.Text(run.Revision.SetName), table.Text(run.Engine.Label())
	columns := append([]table.Column[*model.StoredResult]{
		{Key: "run_id", Value: func(*model.StoredResult) table.Value { return id }},
		{Key: "set_name", Value: func(*model.StoredResult) table.Value { return set }},
		{Key: "engine", Value: func(*model.StoredResult) table.Value { return engine }},
	}, resultColumns...)
	return table.Write(out, options, columns, results)
}

type resultColumn = table.Column[*model.StoredResult]

// processColumn is null for a built-in.
func processColumn(key string, value func(*model.Process) table.Value) resultColumn {
	return resultColumn{Key: key, Value: func(r *model.StoredResult) table.Value {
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

var resultColumns = slices.Concat(
	[]resultColumn{
		{Key: "case_id", Value: func(r *model.StoredResult) table.Value { return table.Int(r.CaseID) }},
		{Key: "case_no", Title: "Case", Right: true, Value: func(r *model.StoredResult) table.Value { return table.Int(r.CaseNo) }},
		{Key: "file", Title: "Source", Value: func(r *model.StoredResult) table.Value { return table.Text(r.File) },
			Show: func(r *model.StoredResult) string { return fmt.Sprintf("%s:%d", r.File, r.Line) }},
		{Key: "line", Value: func(r *model.StoredResult) table.Value { return table.Int(r.Line) }},
	},
	outcomeColumns(func(r *model.StoredResult) *model.StoredResult { return r }),
	[]resultColumn{
		{Key: "output", Value: func(r *model.StoredResult) table.Value {
			return table.Text(string(r.Output.Bytes)).If(r.Output.Large == nil)
		}},
		processColumn("wall_ms", func(p *model.Process) table.Value { return table.Millis(p.Wall) }),
		processColumn("exit_code", func(p *model.Process) table.Value { return table.Int(p.ExitCode).If(p.Signal == "") }),
		processColumn("signal", func(p *model.Process) table.Value { return table.Text(p.Signal).NonZero() }),
		processColumn("stderr", func(p *model.Process) table.Value { return table.Text(string(p.Stderr)).NonZero() }),
		{Key: "worker", Title: "Worker", Sparse: true, Value: func(r *model.StoredResult) table.Value { return table.Text(r.Worker).NonZero() }},
		{Key: "reused_from", Title: "Reused", Sparse: true, Value: func(r *model.StoredResult) table.Value { return table.Int(r.ReusedFrom).NonZero() },
			Show: func(r *model.StoredResult) string {
				if r.ReusedFrom == 0 {
					return human.None
				}
				return "from run " + strconv.FormatInt(r.ReusedFrom, 10)
			}},
		{Key: "message", Title: "Message", Sparse: true, Value: func(r *model.StoredResult) table.Value { return table.Text(r.Message).NonZero() }},
	},
)
