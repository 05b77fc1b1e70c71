package program

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// Declared is what a package says of one of its programs.
type Declared struct {
	Language    string // as its judge spells it, such as Polygon's "cpp.g++17" or Kattis's "python3"
	Entry       string // Kattis's entrypoint: a file or a class
	IncludeDirs []string
}

func (d Declared) language() string {
	name, _ := LanguageNamed(d.Language)
	return name
}

func (d Declared) isEntry(file string) bool {
	class := strings.TrimSuffix(d.Entry[strings.LastIndexByte(d.Entry, '.')+1:], "Kt")
	return d.Entry != "" && (file == d.Entry || strings.EqualFold(strings.TrimSuffix(path.Base(file), path.Ext(file)), class))
}

// LoadDeclared is LoadFS for a program of which its package says more.
func LoadDeclared(fsys fs.FS, name string, d Declared) (*model.Program, error) {
	p, err := load(fsys, path.Clean(name), name, d, Options{})
	if err != nil {
		return nil, err
	}
	p.Dialect = dialectOf(d.Language)
	if languages[p.Language].jvm && !IsSource(d.Entry) {
		p.Entry = d.Entry
	}
	return p, nil
}

// LanguageNamed gives pzl's name for a language as a judge spells it, such as "cpp.*", "cpp.g++17" or "python3".
func LanguageNamed(judges string) (name string, known bool) {
	for name, l := range languages {
		if len(l.extensions) == 0 {
			continue // no judge names a project
		}
		if judges == name || l.judges != nil && l.judges.MatchString(judges) || name != "python" && strings.HasPrefix(judges, name+".") {
			return name, true
		}
	}
	return "", false
}

// BuildSolution is Build under a set's rules for its solutions.
func BuildSolution(ctx context.Context, runner *process.Runner, p *model.Program, settings model.Settings) (*Built, error) {
	included := IncludedFor(p, settings)
	if included == nil {
		return build(ctx, runner, p, settings)
	}
	whole := *p
	whole.Files = slices.Clone(p.Files)
	home := path.Dir(p.Main)
	for _, f := range included.Files {
		f.Name = path.Join(home, f.Name)
		whole.Files = append(slices.DeleteFunc(whole.Files, func(own model.ProgramFile) bool { return own.Name == f.Name }), f)
	}
	if included.Main != "" && p.Language != "c" && p.Language != "cpp" { // whose linker finds the start
		whole.Main, whole.Entry = path.Join(home, included.Main), ""
	}
	built, err := build(ctx, runner, &whole, settings)
	if compile, ok := errors.AsType[*CompileError](err); ok {
		compile.File = path.Base(p.Main)
	} else if err == nil {
		built.Included = included.Files
	}
	return built, err
}

// IncludedFor finds the files that a set builds with a solution, or nil.
func IncludedFor(p *model.Program, settings model.Settings) (found *model.Program) {
	if p == nil || !p.Kept() {
		return nil
	}
	for _, included := range settings.Included {
		if included.Language == p.Language || included.Language == "" && found == nil {
			found = included
		}
	}
	return found
}

// DriverAmong finds the included file at which a program is to start: by its name or, if byText, by its text too. It may be empty.
func DriverAmong(included *model.Program, byText bool) string {
	for _, f := range included.Files {
		stem := strings.ToLower(strings.TrimSuffix(f.Name, path.Ext(f.Name)))
		named := stem == "main" || stem == "__main__"
		if languageOf(f.Name) == included.Language && included.Language != "" &&
			(named || byText && (stem == "grader" || languages[included.Language].entry.Match(f.Data))) {
			return f.Name
		}
	}
	return ""
}

var namedFile = lazyregexp.New(`["'\x00<> ]([\w-]+\.(?:in|out)|input\.txt|output\.txt)["'\x00\s]`)

// NamedFiles guesses, from its text, the files from which a solution reads its input and to which it writes its output.
func NamedFiles(p *model.Program) (input, output string) {
	for _, found := range namedFile.FindAllSubmatch(mainText(p), 100) {
		if name := string(found[1]); strings.HasSuffix(name, ".in") || name == "input.txt" {
			input = cmp.Or(input, name)
		} else if name != "a.out" {
			output = cmp.Or(output, name)
		}
	}
	return input, output
}
