package program

import (
	"context"
	"io/fs"
	"path"

	"pzl/internal/process"
	"pzl/store/model"
)

// Declared is what a package says of one of its programs.
type Declared struct {
	Language    string // as its judge spells it, such as Polygon's "cpp.g++17" or Kattis's "python3"
	Entry       string // Kattis's entrypoint
	IncludeDirs []string
}

// LoadDeclared is LoadFS for a program of which its package says more.
func LoadDeclared(fsys fs.FS, name string, d Declared) (*model.Program, error) {
	return load(fsys, path.Clean(name), name, d.IncludeDirs, Options{})
}

// LanguageNamed gives pzl's name for a language as a judge spells it, such as "cpp.*", "cpp.g++17" or "python3".
func LanguageNamed(judges string) (name string, known bool) {
	name = languageOf("x." + judges)
	return name, name != ""
}

// BuildSolution is Build under a set's rules for its solutions.
func BuildSolution(ctx context.Context, runner *process.Runner, p *model.Program, settings model.Settings) (*Built, error) {
	return Build(ctx, runner, p, settings.Limits)
}
