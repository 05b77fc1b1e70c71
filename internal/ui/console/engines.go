package console

import (
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

// Engines lists engine versions.
func (out *Console) Engines(versions []model.EngineVersion, options table.Options) error {
	return table.Write(out, options, engineListColumns, table.All(versions))
}

var engineListColumns = []table.Column[model.EngineVersion]{
	{Key: "engine", Title: "Engine", Value: func(e model.EngineVersion) table.Value { return table.Text(e.Label()) }},
	{Key: "name", Value: func(e model.EngineVersion) table.Value { return table.Text(e.Name) }},
	{Key: "version", Value: func(e model.EngineVersion) table.Value { return table.Text(e.Version) }},
	{Key: "language", Title: "Language", Value: func(e model.EngineVersion) table.Value { return table.Text(e.Language) }},
	{Key: "builtin", Value: func(e model.EngineVersion) table.Value { return table.Bool(e.Builtin) }},
	{Key: "kept", Value: func(e model.EngineVersion) table.Value { return table.Bool(e.Kept) }},
	{Key: "added_at", Title: "Added", Sparse: true, Value: func(e model.EngineVersion) table.Value { return table.Moment(e.CreatedAt).If(!e.Builtin) },
		Show: func(e model.EngineVersion) string { return titleIf(!e.Builtin, human.Moment(e.CreatedAt)) }},
	{Key: "digest", Value: func(e model.EngineVersion) table.Value { return table.Text(e.Digest).NonZero() }},
	{Key: "git_commit", Value: func(e model.EngineVersion) table.Value { return table.Text(e.GitCommit).NonZero() }},
	{Key: "path", Value: func(e model.EngineVersion) table.Value { return table.Text(e.Origin).NonZero() }},
	{Key: "about", Title: "About", Value: func(e model.EngineVersion) table.Value { return table.Text(ui.About(e)) }},
}

// Program prints a kept version.
func (out *Console) Program(engine model.EngineVersion, kept *model.Program) {
	out.Say("%s", engine.Label())
	out.sayFacts(append(ui.ProgramFacts(kept),
		ui.Fact{Topic: "Added", Text: human.Moment(engine.CreatedAt)},
		ui.Fact{Topic: "From", Text: engine.Origin},
		ui.Fact{Topic: "Git commit", Text: engine.GitCommit}))
	for _, file := range kept.Files {
		out.Say("")
		out.Say("==> %s <==", file.Name)
		out.sayBlock(ui.FileText(file))
	}
}
