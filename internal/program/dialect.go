package program

import (
	"cmp"
	"os/exec"
	"path"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	cppStandard = lazyregexp.New(`^cpp\..*(?:g\+\+|c\+\+|ms20)(11|14|17|20|23|26)\b`)
	// pythonLine matches a #! line up to its interpreter, which is the group.
	pythonLine = lazyregexp.New(`^#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?((?:\S*/)?(?:python|pypy)[\d.]*)(?:\s|$)`)
)

// dialectOf reads a judge's name for a compiler. It is empty for the usual one.
func dialectOf(judges string) string {
	if found := cppStandard.FindStringSubmatch(judges); found != nil {
		// Compilers knew the newer standards under these names first, and still do.
		return "gnu++" + strings.NewReplacer("23", "2b", "26", "2c").Replace(found[1])
	}
	switch {
	case strings.HasPrefix(judges, "python.pypy3"):
		return "pypy3"
	case judges == "pas.dpr":
		return "delphi"
	}
	return ""
}

func (b *builder) standard() string {
	if b.Language == "pascal" && strings.EqualFold(path.Ext(b.Main), ".dpr") {
		return "delphi"
	}
	return cmp.Or(b.Dialect, b.language.standard)
}

func mainText(p *model.Program) []byte {
	if at := slices.IndexFunc(p.Files, func(f model.ProgramFile) bool { return f.Name == p.Main }); at >= 0 {
		return p.Files[at].Data
	}
	return nil
}

// wantedPython is the interpreter that a program's package or its #! line names, if any.
func (b *builder) wantedPython() string {
	if line := pythonLine.FindSubmatch(mainText(b.Program)); line != nil {
		return cmp.Or(b.Dialect, string(line[1]))
	}
	return b.Dialect
}

// heedInterpreter gives a Python program the interpreter that it wants.
func (b *builder) heedInterpreter() {
	if b.Language != "python" {
		return
	}
	wanted := b.wantedPython()
	name := path.Base(wanted)
	isPython2 := strings.HasPrefix(name, "python2") || strings.HasPrefix(name, "pypy2")
	switch {
	// The system's own Python is named by habit, and the one on PATH has the user's packages.
	case wanted == "" || (name == "python" || name == "python3") && (wanted == name || isSystem(wanted)):
		return
	case isPython2:
		b.language = languages["python2"]
	case name == "pypy":
		wanted, name = "pypy3", "pypy3"
	}
	for _, tool := range []string{wanted, name} {
		if _, err := exec.LookPath(tool); err == nil {
			b.language.tools = []string{tool}
			return
		}
	}
	if !isPython2 {
		b.wantedTool = wanted
	}
}
