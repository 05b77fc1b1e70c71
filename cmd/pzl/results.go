package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (a *app) resultsCommand() *cobra.Command {
	output := table.Options{Empty: "No result matches."}
	var verdicts []string
	var setName string
	cmd := &cobra.Command{
		Use:   "results RUN",
		Short: "List a run's results, case by case",
		Long:  "List a run's results. RUN is its number, or an engine version for that version's\nnewest complete run.",
		Example: `  pzl results 7 --verdict failed
  pzl results 7 --verdict TLE,MLE
  pzl results sol@2 --set week3 --format csv > results.csv`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeRuns()),
		RunE: func(cmd *cobra.Command, args []string) error {
			filter, err := verdictFilter(verdicts)
			if err != nil {
				return err
			}
			archive, err := a.open(cmd.Context(), store.Options{})
			if err != nil {
				return err
			}
			runs, err := report.PickRuns(cmd.Context(), archive, args, setName)
			if err != nil {
				return err
			}
			run := runs[0]
			id, set, engine := table.Int(run.ID), table.Text(run.Revision.SetName), table.Text(run.Engine.Label())
			columns := append([]table.Column[*model.StoredResult]{
				{Key: "run_id", Value: func(*model.StoredResult) table.Value { return id }},
				{Key: "set_name", Value: func(*model.StoredResult) table.Value { return set }},
				{Key: "engine", Value: func(*model.StoredResult) table.Value { return engine }},
			}, resultColumns...)
			return table.Write(a.stdout, output, columns, archive.Results(cmd.Context(), run, filter))
		},
	}
	cmd.Flags().StringSliceVar(&verdicts, "verdict", nil, "only these `verdicts`: AC, WA, TLE, MLE, OLE, RE, JE, UNJUDGED, or failed")
	completeFlag(cmd, "verdict", fixed("AC", "WA", "TLE", "MLE", "OLE", "RE", "JE", "UNJUDGED", "failed"))
	cmd.Flags().StringVar(&setName, "set", "", "the set, for an engine version (default: the latest that it has run)")
	completeFlag(cmd, "set", a.completeSets())
	addListFlags(cmd, &output)
	return cmd
}

func verdictFilter(names []string) (filter model.ResultFilter, err error) {
	for _, name := range names {
		if strings.EqualFold(name, "failed") {
			filter.Verdicts = append(filter.Verdicts, model.Failures()...)
			continue
		}
		verdict, err := model.ParseVerdict(name)
		if err != nil {
			return filter, err
		}
		filter.Verdicts = append(filter.Verdicts, verdict)
	}
	return filter, nil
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
