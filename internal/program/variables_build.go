package program

import (
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	rustBuildUse = lazyregexp.New(`\b(?:option_)?env!`)
	// cargoVariable matches what cargo tells a crate of itself, and where cargo keeps its files.
	cargoVariable  = lazyregexp.New(`^(CARGO(_\w+)?|OUT_DIR)$`)
	procMacro      = lazyregexp.New(`\bproc[-_]macro\s*=\s*true`)
	makeExpansion  = lazyregexp.New(`\$[({](\w+)[)}]`)
	makeAssignment = lazyregexp.New(`(?m)^(\w+)[ \t]*:*=`)

	// These match the variables that change what a tool makes, though no file names them.
	goFlags    = lazyregexp.New(`^GO(FLAGS|EXPERIMENT|OS|ARCH|386|AMD64|ARM|ARM64)$`)
	cgoFlags   = lazyregexp.New(`^(CGO_\w+|CC|CXX)$`)
	cargoFlags = lazyregexp.New(`^(RUSTC|RUSTFLAGS|CARGO_(BUILD_(RUSTC|TARGET)|\w+_RUSTFLAGS|PROFILE_RELEASE_\w+))$`)
	makeFlags  = lazyregexp.New(`^(CC|CXX|(C|CXX|CPP|LD)FLAGS|LDLIBS)$`)
	// harmlessGoFlags matches a GOFLAGS that leaves the code as it is.
	harmlessGoFlags = lazyregexp.New(`^\s*(--?(mod|modcacherw|buildvcs|trimpath|[apvx]|count|timeout|vet)(=\S*)?(\s+|$))*$`)
)

// SetForBuild lists, in order, the variables of this process that would change what a program's build makes.
func SetForBuild(p *model.Program) (names []string) {
	for _, setting := range settingsOf(scanBuild(p).reads) {
		if name, value, _ := strings.Cut(setting, "="); !isHarmless(name, value) {
			names = append(names, name)
		}
	}
	return names
}

func isHarmless(name, value string) bool {
	return name == "GOFLAGS" && harmlessGoFlags.MatchString(value) || name == "GOOS" && value == runtime.GOOS || name == "GOARCH" && value == runtime.GOARCH
}

// OnlyBuildReads reports whether a program's build reads a variable that the running program is not seen to read.
func OnlyBuildReads(p *model.Program, name string) bool {
	return scanBuild(p).reads(name) && !scanVariables(p).names[name] && !isInArguments(p, name)
}

// buildSettings are the entries of the environment that a cached build has to share with this process.
func buildSettings(p *model.Program) []string {
	s := scanBuild(p)
	if s.runsOwnCode { // which may be any of its files
		s.names = append(s.names, VariablesRead(p)...)
	}
	return settingsOf(s.reads)
}

func settingsOf(isWanted func(name string) bool) []string {
	settings := slices.DeleteFunc(process.Environment(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !isWanted(name)
	})
	slices.Sort(settings)
	return settings
}

// buildScan is what a program's text shows of its build's use of the environment.
type buildScan struct {
	names       []string
	flags       []*lazyregexp.Regexp
	runsOwnCode bool
}

func (s buildScan) reads(name string) bool {
	return slices.Contains(s.names, name) || slices.ContainsFunc(s.flags, func(flags *lazyregexp.Regexp) bool { return flags.MatchString(name) })
}

func scanBuild(p *model.Program) (s buildScan) {
	ownBuild := len(p.Build) > 0 || slices.ContainsFunc(p.Files, func(f model.ProgramFile) bool { return isBuildScript(p, f.Name) })
	if !ownBuild && !slices.Contains([]string{"go", goModule, "rust", cargo}, p.Language) {
		return s
	}
	s.runsOwnCode = ownBuild
	// These are apart, so that a name which a script works out is not looked for in every source.
	r, macros := &variableScan{names: map[string]bool{}}, &variableScan{names: map[string]bool{}}
	if slices.ContainsFunc(p.Build, isShell) {
		r.addShell(strings.Join(p.Build, " "))
	}
	cargoScripts, flags := cargoBuildScripts(p), map[*lazyregexp.Regexp]bool{}
	for _, f := range p.Files {
		switch name, language := path.Base(f.Name), languageOf(f.Name); {
		case isBuildScript(p, f.Name):
			r.addFile(p, f)
		case language == "rust":
			source := slashComment.ReplaceAllString(string(f.Data), "")
			macros.addUses(rustBuildUse, source)
			if cargoScripts[f.Name] {
				r.addSource(source)
				s.runsOwnCode = true
			}
		case name == cargoManifest && (ownBuild || p.Language == cargo):
			flags[cargoFlags] = true
			s.runsOwnCode = s.runsOwnCode || procMacro.Match(f.Data)
		case language == "go" && p.Language != cargo:
			flags[goFlags] = true
			if usesCgo(f) {
				flags[cgoFlags] = true
			}
		case ownBuild && (slices.Contains([]string{"Makefile", "makefile", "GNUmakefile", "CMakeLists.txt"}, name) || path.Ext(name) == ".mk"):
			flags[makeFlags] = true
			r.addMakefile(hashComment.ReplaceAllString(string(f.Data), ""))
		case len(cargoScripts) > 0 && (language == "c" || language == "cpp"):
			flags[makeFlags] = true
		}
	}
	s.names, s.flags = slices.DeleteFunc(append(r.all(), macros.all()...), cargoVariable.MatchString), slices.Collect(maps.Keys(flags))
	return s
}

func cargoBuildScripts(p *model.Program) map[string]bool {
	found := map[string]bool{}
	for _, f := range p.Files {
		if path.Base(f.Name) != cargoManifest {
			continue
		}
		m, _ := parseManifest(f.Name, f.Data) // cargo reports a bad one
		if script := m.buildScript(); slices.ContainsFunc(p.Files, func(f model.ProgramFile) bool { return f.Name == script }) {
			found[script] = true
		}
	}
	return found
}

// addMakefile takes the variables that it expands and does not assign outright.
func (r *variableScan) addMakefile(text string) {
	assigned := map[string]bool{}
	for _, m := range makeAssignment.FindAllStringSubmatch(text, -1) {
		assigned[m[1]] = true
	}
	for _, m := range makeExpansion.FindAllStringSubmatch(text, -1) {
		if !assigned[m[1]] {
			r.names[m[1]] = true
		}
	}
}
