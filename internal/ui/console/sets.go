package console

import (
	"pzl/internal/checker"
	"pzl/internal/text/human"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

// Sets lists sets.
func (out *Console) Sets(sets []model.Revision, options table.Options) error {
	return table.Write(out, options, setColumns, table.All(sets))
}

var setColumns = []table.Column[model.Revision]{
	{Key: "set_name", Title: "Set", Value: func(s model.Revision) table.Value { return table.Text(s.SetName) }},
	{Key: "kind", Title: "Kind", Value: func(s model.Revision) table.Value { return table.Text(s.Kind) }},
	{Key: "revision", Title: "Revision", Right: true, Value: func(s model.Revision) table.Value { return table.Int(s.Number) }},
	countColumn("cases", "Cases", func(s model.Revision) int64 { return s.Cases }),
	countColumn("answers", "Answers", func(s model.Revision) int64 { return s.Answered }),
	{Key: "objective", Title: "Objective", Value: func(s model.Revision) table.Value { return table.Text(string(s.Settings.Objective)) }},
	{Key: "checker", Title: "Checker", Value: func(s model.Revision) table.Value { return table.Text(checker.Describe(s.Settings.Checker)) }},
	{Key: "time_limit_ms", Value: func(s model.Revision) table.Value { return table.Millis(s.Settings.Limits.Time).NonZero() }},
	{Key: "wall_limit_ms", Value: func(s model.Revision) table.Value { return table.Millis(s.Settings.Limits.Wall).NonZero() }},
	{Key: "memory_limit_mb", Value: func(s model.Revision) table.Value { return table.Int(s.Settings.Limits.MemoryMB).NonZero() }},
	{Key: "output_limit_mb", Value: func(s model.Revision) table.Value { return table.Int(s.Settings.Limits.OutputMB).NonZero() }},
	{Title: "Limits", Sparse: true, Show: func(s model.Revision) string { return briefLimits(s.Settings.Limits) }},
	{Key: "title", Title: "Title", Sparse: true, Value: func(s model.Revision) table.Value { return table.Text(s.Settings.Title).NonZero() }},
	{Key: "format", Value: func(s model.Revision) table.Value { return table.Text(s.Settings.Format).NonZero() }},
	{Key: "unsupported", Value: func(s model.Revision) table.Value { return table.Text(s.Settings.Unsupported).NonZero() }},
	{Key: "path", Value: func(s model.Revision) table.Value { return table.Text(s.Origin) }},
	{Key: "revised_at", Value: func(s model.Revision) table.Value { return table.Moment(s.CreatedAt) }},
}

func briefLimits(l model.Limits) string {
	switch {
	case l.Time > 0 && l.MemoryMB > 0:
		return human.Duration(l.Time) + ", " + human.Bytes(l.MemoryMB<<20)
	case l.Time > 0:
		return human.Duration(l.Time)
	default:
		return human.Memory(l.MemoryMB << 10)
	}
}
