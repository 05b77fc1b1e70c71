package main

import (
	"database/sql/driver"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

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
set_cases, run_summaries, run_results and run_placements; the tables under them
are private and may change.`,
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
				return table.Write(a.stdout, output, queryColumns(names, output.Format), rows)
			})
		},
	}
	addListFlags(cmd, &output)
	return cmd
}

func queryColumns(names []string, format table.Format) []table.Column[[]driver.Value] {
	columns := make([]table.Column[[]driver.Value], len(names))
	var used []string
	for i, name := range names {
		// A column needs a name to be shown, and in JSON a second of the same name would hide the first.
		for n := 2; name == "" || format == table.JSON && slices.Contains(used, name); n++ {
			name = fmt.Sprintf("%s_%d", names[i], n)
		}
		used = append(used, name)
		columns[i] = table.Column[[]driver.Value]{Key: name, Title: name, Value: func(row []driver.Value) table.Value { return sqlValue(row[i]) }}
	}
	return columns
}

func sqlValue(value driver.Value) table.Value {
	switch value := value.(type) {
	case int64:
		return table.Int(value)
	case float64:
		return table.Float(value)
	case string:
		return table.Text(value)
	case []byte:
		return table.Text(string(value))
	default:
		return table.Null
	}
}
