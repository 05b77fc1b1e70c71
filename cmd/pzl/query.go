package main

import (
	"database/sql/driver"
	"io"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"pzl/internal/ui/table"
	"pzl/store"
)

func (a *app) queryCommand() *cobra.Command {
	var output table.Options
	cmd := &cobra.Command{
		Use:   "query SQL",
		Short: "Run one read-only SQL statement on the archive",
		Long: `Run one read-only SQL statement, or read it from stdin if it is -. The views are
set_cases, case_features, run_summaries, run_results, run_groups, run_metrics and
run_placements; the tables under them are private and may change.`,
		Example: `  pzl query 'SELECT engine, accepted, cases FROM run_summaries'
  pzl query "SELECT case_no, score FROM run_results WHERE run_id = 7" --format csv`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			archive, err := a.open(cmd.Context(), store.Options{})
			if err != nil {
				return err
			}
			statement := args[0]
			if statement == "-" {
				text, err := io.ReadAll(os.Stdin)
				if err != nil {
					return err
				}
				statement = string(text)
			}
			return archive.Query(cmd.Context(), statement, func(names []string, rows iter.Seq2[[]driver.Value, error]) error {
				return a.Rows(names, rows, output)
			})
		},
	}
	addListFlags(cmd, &output)
	return cmd
}
