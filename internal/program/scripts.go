package program

import (
	"path"
	"slices"
	"strings"

	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// Scripted is a program with shell commands that build and start it on another machine.
type Scripted struct {
	Files []model.ProgramFile
	// Build, which may be empty, and Run expect $dir to hold the absolute path of the files' folder.
	Build, Run string
}

// AsScripts reports false for a program that depends on more than its files.
func AsScripts(p *model.Program) (Scripted, bool) {
	if p == nil || !p.Kept() || len(p.Search)+len(p.Moved)+len(p.Unkept) > 0 {
		return Scripted{}, false
	}
	const root = "\x00" // no word has this, so it can stand for the variable
	copied := *p
	b := &builder{Program: &copied, original: p, language: languages[p.Language], limits: model.Limits{MemoryMB: 1024}, root: root}
	if len(b.language.tools) > 0 {
		b.tool = b.language.tools[0]
	}
	b.arrangeFiles()
	build, run := b.Build, b.Exec
	if len(build) == 0 && !b.language.interpreted {
		build = b.language.build
	}
	if b.Language == scripts && len(build) == 0 && slices.ContainsFunc(b.Files, func(f model.ProgramFile) bool { return f.Name == "build" }) {
		build = []string{"./build"}
	}
	if b.Language == cargo {
		b.arrangeCargo()
		build, b.language.exec = append(slices.Clone(build), "--target-dir={files}/target"), []string{"{files}/target/release/{class}"}
	}
	switch {
	case len(run) > 0:
	case b.Language == executable && !isNative(mainText(p)) && !strings.HasPrefix(string(mainText(p)), "#!"):
		run = []string{"sh", "{src}"}
	case b.Language == executable || b.Language == scripts:
		run = []string{"{src}"}
	case b.Language == custom:
		run = []string{"{out}"}
	case b.Language == "python":
		run = []string{"{tool}", "{src}"}
		if name := path.Base(b.wantedPython()); name == "pypy" {
			run[0] = "pypy3"
		} else if name != "." && name != "python" {
			run[0] = name
		}
	default:
		run = b.language.exec
	}
	spell := func(argv []string) string {
		words := make([]string, len(argv))
		for i, word := range argv {
			pieces := strings.Split(strings.ReplaceAll(word, b.dir(), root), root)
			for j, piece := range pieces {
				if piece != "" {
					pieces[j] = safetext.Shell(piece)
				}
			}
			words[i] = strings.Join(pieces, `"$dir"`)
		}
		return strings.Join(words, " ")
	}
	s := Scripted{Files: b.Files, Run: spell(append(b.expand(run, path.Join(b.dir(), b.Main)), b.Args...))}
	if len(build) > 0 {
		s.Build = "cd " + spell([]string{b.home()}) + " && " + spell(b.expand(build, b.relative(b.Main)))
	}
	return s, true
}

// IsPlain reports whether any Kattis tool knows how to build a program from its files alone.
func IsPlain(p *model.Program) bool {
	inOneFolder := !slices.ContainsFunc(p.Files, func(f model.ProgramFile) bool { return strings.Contains(f.Name, "/") })
	switch {
	case len(p.Build)+len(p.Exec)+len(p.Args) > 0:
		return false
	case p.Language == "c" || p.Language == "cpp":
		return inOneFolder && len(compilationUnits(p)) == len(filter(p.Files, func(f model.ProgramFile) bool { return IsSource(f.Name) }))
	}
	return p.Language == scripts || p.Language == "python" && len(p.Files) == 1 && inOneFolder
}

// KattisCode is a language's name in the Kattis format.
func KattisCode(language string) string {
	if language == "python" {
		return "python3"
	}
	return language
}
