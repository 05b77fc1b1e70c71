package main

import (
	"context"

	"github.com/spf13/cobra"

	"pzl/internal/ui/console"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (a *app) historyCommand() *cobra.Command {
	var output table.Options
	cmd := &cobra.Command{
		Use:   "history SET [CASE]",
		Short: "Show results over versions, and where each change came in",
		Long: `Show each version's figures on a set in order, with what it fixed and broke.
With a case, show every result on that case, and where it broke or was best.`,
		Example: `  pzl history week3
  pzl history week3 --limit 10
  pzl history week3 17`,
		Args:              wantArgs(1, 2),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := a.findSet(cmd.Context(), args[0], store.Options{})
			if err != nil {
				return err
			}
			if len(args) == 2 {
				return a.caseHistory(cmd.Context(), set, args[1], output)
			}
			return a.setHistory(cmd.Context(), set, output)
		},
	}
	addFormatFlag(cmd, &output)
	// Unlike other lists, a history has always been whole by default, and its newest rows matter most.
	cmd.Flags().IntVar(&output.Limit, "limit", 0, "the most `rows` in a table, from the end, or 0 for all; other formats always have all")
	return cmd
}

func (a *app) setHistory(ctx context.Context, set model.Revision, output table.Options) error {
	standings, err := report.History(ctx, a.archive, set, report.HistoryOptions{Top: console.ExamplesShown})
	if err != nil {
		return err
	}
	solutions, err := a.archive.Solutions(ctx, set)
	if err != nil {
		return err
	}
	return a.History(set, solutions, standings, output)
}

func (a *app) caseHistory(ctx context.Context, set model.Revision, name string, output table.Options) error {
	c, err := report.FindCase(ctx, a.archive, set, name)
	if err != nil {
		return err
	}
	attempts, err := report.CaseHistory(ctx, a.archive, set, c)
	if err != nil {
		return err
	}
	return a.CaseHistory(set, c, attempts, output)
}
