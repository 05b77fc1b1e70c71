package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (a *app) resultsCommand() *cobra.Command {
	output := table.Options{Empty: "No result matches."}
	var verdicts []string
	var setName, sort string
	cmd := &cobra.Command{
		Use:   "results RUN",
		Short: "List a run's results, case by case",
		Long:  "List a run's results. RUN is its number, or an engine version for that version's\nnewest complete run.",
		Example: `  pzl results 7 --verdict failed
  pzl results 7 --verdict TLE,MLE
  pzl results sol --sort share --limit 10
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
			if run.Repeats != nil {
				a.Tell(fmt.Sprintf("%s stands for runs %s, and these are the results of run %d; a run's number picks another.", args[0], ui.RunIDs(run), run.ID))
			}
			listing, err := report.Results(cmd.Context(), archive, run, report.ResultsOptions{ResultFilter: filter, Sort: sort})
			if err != nil {
				return err
			}
			return a.Results(run, listing, output)
		},
	}
	cmd.Flags().StringSliceVar(&verdicts, "verdict", nil, "only these `verdicts`: AC, WA, TLE, MLE, OLE, RE, JE, UNJUDGED, or failed")
	completeFlag(cmd, "verdict", fixed("AC", "WA", "TLE", "MLE", "OLE", "RE", "JE", "UNJUDGED", "failed"))
	cmd.Flags().StringVar(&setName, "set", "", "the set, for an engine version (default: the latest that it has run)")
	completeFlag(cmd, "set", a.completeSets())
	cmd.Flags().StringVar(&sort, "sort", "", "order by this `column`, or -COLUMN for falling: "+strings.Join(report.SortColumns(), ", ")+",\nor a feature or metric")
	completeFlag(cmd, "sort", fixed(report.SortColumns()...))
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
