package main

import (
	"strings"

	"github.com/spf13/cobra"

	"pzl/importer"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/report"
)

func (a *app) matrixCommand() *cobra.Command {
	var output table.Options
	cmd := &cobra.Command{
		Use:   "matrix SET",
		Short: "Show a set's cases by versions, and which cases catch wrong solutions",
		Long: `Show each version's verdict and time on each case, from the runs on record. Point
out the cases that alone catch a wrong solution, the cases that catch none, the
wrong solutions that nothing catches, and the solutions that did not compile.

A solution is wrong if its package promises that it fails or, with no promise,
if it fails a case. Only complete runs under the set's present terms count.
With more cases than --limit, those with the same verdicts share a row.`,
		Example: `  pzl matrix hello
  pzl matrix week3 --format csv > matrix.csv`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := a.findSet(cmd.Context(), args[0], store.Options{})
			if err != nil {
				return err
			}
			err = importer.WarnIfStale(cmd.Context(), a.archive, set, true, func(message string) {
				// The advice is for commands that import, which this one does not.
				change, _, advises := strings.Cut(message, " since, and ")
				if advises {
					message = change + " since, which the matrix shows only after a check or a run of its path"
				}
				a.Warn(message)
			})
			if err != nil {
				return err
			}
			matrix, err := report.ReadMatrix(cmd.Context(), a.archive, set)
			if err != nil {
				return err
			}
			return a.Matrix(cmd.Context(), matrix, output)
		},
	}
	addListFlags(cmd, &output)
	return cmd
}
