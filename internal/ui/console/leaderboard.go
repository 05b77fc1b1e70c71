package console

import (
	"slices"
	"time"

	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// Leaderboard lists a set's versions by rank.
func (out *Console) Leaderboard(set model.Revision, solutions []model.Solution, standings []report.Standing, output table.Options) error {
	out.warnOfOddSigns(standings)
	output.Empty = out.noCompleteRun(set, solutions)
	scored := set.Settings.Objective.Scored()
	columns := slices.Concat(
		[]table.Column[report.Standing]{countColumn("rank", "Rank", func(s report.Standing) int64 { return int64(s.Rank) })},
		standingColumns(set, true),
		[]table.Column[report.Standing]{outdatedColumn, standingPoints, geometricColumn("geometric_mean", "", scored, geometricMean)},
		givenColumns(standingRun),
	)
	return out.writeStandings(columns, standings, output)
}

func (out *Console) writeStandings(columns []table.Column[report.Standing], standings []report.Standing, output table.Options) error {
	err := table.Write(out, output, columns, table.All(standings))
	if err == nil && output.Format.ForPeople() && len(standings) > 0 && !standings[0].Run.Grade.HasPoints {
		prose{out, output.Format == table.Markdown}.notes(ui.OtherLeaders(standings))
	}
	return err
}

func standingRun(s report.Standing) *model.Run { return &s.Run }
func geometricMean(s report.Standing) float64  { return s.GeometricMean }

var shownStandingPoints, standingPoints = pointsColumns(func(s report.Standing) model.Grade { return s.Run.Grade })

var outdatedColumn = table.Column[report.Standing]{
	Key: "outdated", Title: "Remark", Sparse: true,
	Value: func(s report.Standing) table.Value { return table.Bool(s.Outdated != 0) },
	Show: func(s report.Standing) string {
		if s.Outdated == 0 {
			return ""
		}
		return "outdated, " + ui.StandingRemark(s)
	},
}

func (out *Console) warnOfOddSigns(standings []report.Standing) {
	for _, s := range standings {
		if s.OddSigns.Count > 0 {
			out.Warn(ui.DescribeOddSigns(s.Run, s.OddSigns))
		}
	}
}

func standingColumns(set model.Revision, withRelative bool) []table.Column[report.Standing] {
	scored := set.Settings.Objective.Scored()
	columns := engineColumns(standingRun)
	if set.Settings.Scoring != nil {
		columns = append(columns, shownStandingPoints)
	}
	columns = slices.Concat(columns,
		tallyColumns(func(s report.Standing) model.Tally { return s.Run.Tally }),
		[]table.Column[report.Standing]{
			scoreColumn("total_score", "", func(s report.Standing) (float64, bool) { return s.Total, scored || s.Run.Scored > 0 }),
			scoreColumn("mean_score", titleIf(scored, "Mean"), func(s report.Standing) (float64, bool) {
				return s.Mean, (scored || s.Run.Scored > 0) && s.Run.Stopped == "" // a mean of other cases would mislead
			}),
		},
	)
	if withRelative {
		columns = append(columns, relativeColumn(scored, func(s report.Standing) float64 { return s.Relative }),
			scoreColumn("", titleIf(scored && set.Settings.RankBy == model.ByLog, "Geo. mean"), func(s report.Standing) (float64, bool) {
				return s.GeometricMean, s.Run.Stopped == ""
			}))
	}
	return append(columns,
		timeColumn(func(s report.Standing) time.Duration { return s.Run.Time }),
		slowestColumn(standingRun),
		memoryColumn(func(s report.Standing) int64 { return s.Run.MemoryKB }),
	)
}
