package console

import (
	"cmp"
	"slices"

	"pzl/engine/runner"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// byRun finds the standing that each run is part of.
func byRun(standings []report.Standing) map[int64]report.Standing {
	found := make(map[int64]report.Standing)
	for _, s := range standings {
		found[s.Run.ID] = s
		for _, repeat := range s.Run.Repeats {
			found[repeat.ID] = s
		}
	}
	return found
}

func rankColumns(standings []report.Standing) []table.Column[runner.Outcome] {
	standingOf := byRun(standings)
	column := func(key string, value func(report.Standing) float64) table.Column[runner.Outcome] {
		return table.Column[runner.Outcome]{Key: key, Value: func(o runner.Outcome) table.Value {
			s, ranked := standingOf[o.Run.ID]
			return table.Float(value(s)).If(ranked && (key == "rank" || s.Run.Revision.Settings.Objective.Scored()))
		}}
	}
	return []table.Column[runner.Outcome]{
		column("rank", func(s report.Standing) float64 { return float64(s.Rank) }),
		column("mean_score", func(s report.Standing) float64 { return s.Mean }),
		column("relative_score", func(s report.Standing) float64 { return s.Relative }),
		column("geometric_mean", geometricMean),
	}
}

// Sweep ranks a sweep's combinations for people, and gives programs its runs in that order.
func (out *Console) Sweep(set model.Revision, outcomes []runner.Outcome, standings []report.Standing, output table.Options) error {
	if !output.Format.ForPeople() {
		standingOf := byRun(standings)
		place := func(o runner.Outcome) int { return cmp.Or(standingOf[o.Run.ID].Rank, len(outcomes)+1) }
		return out.Outcomes(slices.SortedStableFunc(slices.Values(outcomes), func(a, b runner.Outcome) int { return place(a) - place(b) }), standings, output)
	}
	columns := slices.Concat(
		[]table.Column[report.Standing]{countColumn("", "Rank", func(s report.Standing) int64 { return int64(s.Rank) })},
		standingColumns(set, true),
		[]table.Column[report.Standing]{{Title: "Remark", Sparse: true, Show: func(s report.Standing) string { return titleIf(s.Run.Stopped != "", "stopped early") }}},
	)
	if output.Format == table.Aligned {
		out.Say("")
	}
	if err := out.writeStandings(columns, standings, output); err != nil {
		return err
	}
	if slices.ContainsFunc(standings, func(s report.Standing) bool { return s.Run.Stopped != "" }) {
		prose{out, output.Format == table.Markdown}.notes([]string{
			"A stopped run cannot show a rare gain among the cases that it lacks; `pzl run --resume RUN` finishes it.",
		})
	}
	return nil
}
