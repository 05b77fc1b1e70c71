package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (a *app) leaderboardCommand() *cobra.Command {
	var output table.Options
	cmd := &cobra.Command{
		Use:   "leaderboard SET",
		Short: "Rank every version that has run a set",
		Long: `Rank every version by its newest complete run: by accepted cases in an exact set,
and by mean score in a scored one. Equals share a rank, the faster first.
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
			standings, err := report.Leaderboard(cmd.Context(), a.archive, set)
			if err != nil {
				return err
			}
			a.warnOfOddSigns(standings)
			output.Empty = a.noCompleteRun(set)
			columns := slices.Concat(
				[]table.Column[report.Standing]{countColumn("rank", "Rank", func(s report.Standing) int64 { return int64(s.Rank) })},
				standingColumns(set, true),
				[]table.Column[report.Standing]{outdatedColumn},
			)
			return table.Write(a.stdout, output, columns, table.All(standings))
		},
	}
	addListFlags(cmd, &output)
	return cmd
}

var outdatedColumn = table.Column[report.Standing]{
	Key: "outdated", Title: "Remark", Sparse: true,
	Value: func(s report.Standing) table.Value { return table.Bool(s.Outdated != 0) },
	Show:  report.Standing.Remark,
}

func (a *app) warnOfOddSigns(standings []report.Standing) {
	for _, s := range standings {
		if s.OddSigns.Count > 0 {
			a.warn(report.DescribeOddSigns(s.Run, s.OddSigns))
		}
	}
}

func standingColumns(set model.Revision, withRelative bool) []table.Column[report.Standing] {
	scored := set.Settings.Objective.Scored()
	columns := slices.Concat(
		engineColumns(func(s report.Standing) *model.Run { return &s.Run }),
		tallyColumns(func(s report.Standing) model.Tally { return s.Run.Tally }),
		[]table.Column[report.Standing]{
			scoreColumn("total_score", "", func(s report.Standing) (float64, bool) { return s.Total, scored || s.Run.Scored > 0 }),
			scoreColumn("mean_score", titleIf(scored, "Mean"), func(s report.Standing) (float64, bool) { return s.Mean, scored || s.Run.Scored > 0 }),
		},
	)
	if withRelative {
		columns = append(columns, relativeColumn(scored, func(s report.Standing) float64 { return s.Relative }))
	}
	return append(columns,
		timeColumn(func(s report.Standing) time.Duration { return s.Run.Time }),
		memoryColumn(func(s report.Standing) int64 { return s.Run.MemoryKB }),
	)
}
