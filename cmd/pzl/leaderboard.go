package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/report"
)

func (a *app) leaderboardCommand() *cobra.Command {
	var (
		output  table.Options
		options report.LeaderboardOptions
	)
	cmd := &cobra.Command{
		Use:   "leaderboard SET",
		Short: "Rank every version that has run a set",
		Long: `Rank every version by its newest complete run: by accepted cases in an exact set,
and by --rank-by in a scored one. Each choice of parameters has its own row, and
repeats share one. Equals share a rank, the faster first.
Versions that ran other cases or answers, or under another checker or other
limits, are outdated and come last.`,
		Example:           "  pzl leaderboard week3",
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := a.findSet(cmd.Context(), args[0], store.Options{})
			if err != nil {
				return err
			}
			standings, err := report.Leaderboard(cmd.Context(), a.archive, set, options)
			if err != nil {
				return err
			}
			solutions, err := a.archive.Solutions(cmd.Context(), set)
			if err != nil {
				return err
			}
			set.Settings.RankBy = cmp.Or(options.RankBy, set.Settings.RankBy)
			return cmp.Or(a.Leaderboard(set, solutions, standings, output), a.offerRescore(cmd.Context(), set))
		},
	}
	addRankByFlag(cmd, &options.RankBy, "how scores add up, in place of the set's way")
	addListFlags(cmd, &output)
	return cmd
}
