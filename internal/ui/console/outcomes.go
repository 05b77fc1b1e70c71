package console

import (
	"cmp"
	"errors"
	"strconv"

	"pzl/engine/runner"
	"pzl/internal/program"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

func promiseResult(o runner.Outcome) string {
	if o.Failed() {
		return "NOT as promised"
	}
	return "as promised"
}

func remark(o runner.Outcome) string {
	_, notCompiled := errors.AsType[*program.CompileError](o.Err)
	switch {
	case notCompiled && o.Promise != nil:
		return "did not compile, as promised"
	case notCompiled:
		return "did not compile"
	case o.Err != nil:
		return "could not be run"
	case o.Run.Stopped != "":
		return "stopped early: " + o.Run.Stopped
	case o.Promise != nil:
		return o.Promise.Label + ": " + promiseResult(o)
	default:
		return ""
	}
}

// Outcomes is the table of verdicts by solution. Programs also get each run's standing, if it has one.
func (out *Console) Outcomes(outcomes []runner.Outcome, standings []report.Standing, output table.Options) error {
	ifRun := func(show func(model.Run) string) func(runner.Outcome) string {
		return func(o runner.Outcome) string {
			if o.Err != nil {
				return human.None
			}
			return show(o.Run)
		}
	}
	columns := []table.Column[runner.Outcome]{
		{Key: "engine", Title: "Engine", Value: func(o runner.Outcome) table.Value { return table.Text(o.Label) },
			Show: func(o runner.Outcome) string { return cmp.Or(titleIf(o.Err != nil, o.Label), ui.RunLabel(o.Run)) }},
		{Title: "Run", Right: true, Show: ifRun(func(r model.Run) string { return strconv.FormatInt(r.ID, 10) })},
	}
	for _, verdict := range model.Verdicts() {
		columns = append(columns, table.Column[runner.Outcome]{Title: verdict.String(), Right: true, Sparse: verdict != model.AC,
			Show: ifRun(func(r model.Run) string { return countOrNone(r.Tally[verdict], verdict == model.AC) })})
	}
	points, _ := pointsColumns(func(o runner.Outcome) model.Grade { return o.Run.Grade })
	columns = append(columns, points,
		scoreColumn("", "Score", func(o runner.Outcome) (float64, bool) { return ui.WholeScore(o.Run) }),
		table.Column[runner.Outcome]{Title: "Time", Right: true, Show: ifRun(func(r model.Run) string { return human.Duration(r.Time) })},
		slowestColumn(func(o runner.Outcome) *model.Run { return &o.Run }),
		table.Column[runner.Outcome]{Title: "Memory", Right: true, Sparse: true, Show: ifRun(func(r model.Run) string { return human.Memory(r.MemoryKB) })},
		table.Column[runner.Outcome]{Key: "remark", Title: "Remark", Sparse: true, Value: func(o runner.Outcome) table.Value { return table.Text(remark(o)).NonZero() }},
	)
	for _, column := range runColumns {
		if column.Key != "" && column.Key != "engine" {
			columns = append(columns, table.Column[runner.Outcome]{Key: column.Key, Value: func(o runner.Outcome) table.Value { return column.Value(o.Run).If(o.Err == nil) }})
		}
	}
	columns = append(columns, rankColumns(standings)...)
	if output.Format == table.Aligned {
		out.Say("")
	}
	return table.Write(out, output, columns, table.All(outcomes))
}

func countOrNone(count int64, evenZero bool) string {
	if count == 0 && !evenZero {
		return human.None
	}
	return human.Count(count)
}
