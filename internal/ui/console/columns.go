package console

import (
	"cmp"
	"strings"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// Columns that several lists share. An empty key or title leaves a column out for programs or for people.

func countColumn[T any](key, title string, count func(T) int64) table.Column[T] {
	return table.Column[T]{
		Key: key, Title: title, Right: true,
		Value: func(row T) table.Value { return table.Int(count(row)) },
		Show:  func(row T) string { return human.Count(count(row)) },
	}
}

func scoreColumn[T any](key, title string, score func(T) (value float64, present bool)) table.Column[T] {
	return table.Column[T]{
		Key: key, Title: title, Right: true, Sparse: true,
		Value: func(row T) table.Value {
			value, present := score(row)
			return table.Float(value).If(present)
		},
		Show: func(row T) string {
			if value, present := score(row); present {
				return human.Score(value)
			}
			return human.None
		},
	}
}

func relativeColumn[T any](scored bool, share func(T) float64) table.Column[T] {
	return table.Column[T]{
		Key: "relative_score", Title: titleIf(scored, "Of best"), Right: true,
		Value: func(row T) table.Value { return table.Float(share(row)).If(scored) },
		Show:  func(row T) string { return human.Percent(share(row)) },
	}
}

func geometricColumn[T any](key, title string, scored bool, mean func(T) float64) table.Column[T] {
	return scoreColumn(key, titleIf(scored, title), func(row T) (float64, bool) { return mean(row), scored })
}

func timeColumn[T any](spent func(T) time.Duration) table.Column[T] {
	return table.Column[T]{
		Key: "time_ms", Title: "Time", Right: true,
		Value: func(row T) table.Value { return table.Millis(spent(row)) },
		Show:  func(row T) string { return human.Duration(spent(row)) },
	}
}

func memoryColumn[T any](kb func(T) int64) table.Column[T] {
	return table.Column[T]{
		Key: "memory_kb", Title: "Memory", Right: true, Sparse: true,
		Value: func(row T) table.Value { return table.Int(kb(row)).NonZero() },
		Show:  func(row T) string { return human.Memory(kb(row)) },
	}
}

// engineColumns say which version and run a row is about.
func engineColumns[T any](run func(T) *model.Run) []table.Column[T] {
	return []table.Column[T]{
		{Key: "engine", Title: "Engine", Value: func(row T) table.Value { return table.Text(run(row).Engine.Label()) },
			Show: func(row T) string { return ui.RunLabel(*run(row)) }},
		{Key: "run_id", Title: "Run", Right: true, Value: func(row T) table.Value { return table.Int(run(row).ID) },
			Show: func(row T) string { return ui.RunIDs(*run(row)) }},
		{Key: "set_name", Value: func(row T) table.Value { return table.Text(run(row).Revision.SetName) }},
		{Key: "revision", Value: func(row T) table.Value { return table.Int(run(row).Revision.Number) }},
	}
}

// givenColumns tell programs the rest of what a row's run was of. They go last, like termsColumns.
func givenColumns[T any](run func(T) *model.Run) []table.Column[T] {
	return []table.Column[T]{
		{Key: "args", Value: func(row T) table.Value { return table.Text(run(row).Engine.Args).NonZero() }},
		{Key: "params", Value: func(row T) table.Value { return table.Object(run(row).Params, false) }},
		{Key: "seed", Value: func(row T) table.Value { return table.Int(run(row).Seed).NonZero().If(run(row).Repeats == nil) }},
		{Key: "repeats", Value: func(row T) table.Value { return table.Int(len(run(row).Repeats)).NonZero() }},
	}
}

func slowestColumn[T any](run func(T) *model.Run) table.Column[T] {
	return table.Column[T]{Title: "Slowest", Right: true, Sparse: true, Show: func(row T) string {
		if ui.Slowest(*run(row)) == "" {
			return human.None
		}
		return human.Duration(run(row).MaxTime)
	}}
}

// tallyColumns give programs a count of each verdict, and people the accepted share and the rest in words.
func tallyColumns[T any](tally func(T) model.Tally) []table.Column[T] {
	columns := []table.Column[T]{
		{Title: "Accepted", Right: true, Show: func(row T) string { return ui.Accepted(tally(row)) }},
		{Title: "Others", Sparse: true, Show: func(row T) string { return ui.NotAccepted(tally(row)) }},
		countColumn("cases", "", func(row T) int64 { return tally(row).Total() }),
		countColumn("accepted", "", func(row T) int64 { return tally(row)[model.AC] }),
		countColumn("failed", "", func(row T) int64 { return tally(row).Failed() }),
	}
	for _, verdict := range model.Verdicts()[1:] {
		columns = append(columns, countColumn(strings.ToLower(verdict.String()), "", func(row T) int64 { return tally(row)[verdict] }))
	}
	return columns
}

// changeColumns count, for programs, how a run's cases differ from an earlier run's. They are null without one.
// Step gives nil also where the earlier run is another program's, whose cases this one cannot have fixed or broken.
func changeColumns[T any](versus, step func(T) *report.Delta) []table.Column[T] {
	return []table.Column[T]{
		changeColumn(report.Fixed, step), changeColumn(report.Regressed, step),
		changeColumn(report.Changed, versus), changeColumn(report.AnswerChanged, versus), changeColumn(report.Unchanged, versus),
		versusColumn("wins", versus, func(v *report.Delta) table.Value { return table.Int(v.Wins) }),
		versusColumn("ties", versus, func(v *report.Delta) table.Value { return table.Int(v.Ties) }),
		versusColumn("losses", versus, func(v *report.Delta) table.Value { return table.Int(v.Losses) }),
	}
}

// termsColumns go last in a row, so that the columns of a CSV file keep their places.
func termsColumns[T any](versus func(T) *report.Delta) []table.Column[T] {
	return []table.Column[T]{
		changeColumn(report.TermsChanged, versus),
		versusColumn("uncompared", versus, func(v *report.Delta) table.Value { return table.Int(v.Uncompared) }),
	}
}

func changeColumn[T any](change report.Change, versus func(T) *report.Delta) table.Column[T] {
	return versusColumn(strings.ReplaceAll(change.String(), " ", "_"), versus, func(v *report.Delta) table.Value { return table.Int(v.Changes[change]) })
}

func versusColumn[T any](key string, versus func(T) *report.Delta, value func(*report.Delta) table.Value) table.Column[T] {
	return table.Column[T]{Key: key, Value: func(row T) table.Value {
		if v := versus(row); v != nil {
			return value(v)
		}
		return table.Null
	}}
}

func titleIf(shown bool, title string) string {
	if shown {
		return title
	}
	return ""
}

// pointsColumns show a run's points to people, and give them to programs. The second goes last in a row, like termsColumns.
func pointsColumns[T any](grade func(T) model.Grade) (shown, keyed table.Column[T]) {
	shown = table.Column[T]{Title: "Points", Right: true, Sparse: true, Show: func(row T) string { return cmp.Or(ui.Points(grade(row)), human.None) }}
	keyed = table.Column[T]{Key: "points", Value: func(row T) table.Value { return table.Float(grade(row).Points).If(grade(row).HasPoints) }}
	return shown, keyed
}
