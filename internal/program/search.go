package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// systemPath matches what belongs to the operating system or a toolchain, and so is no part of a version.
var systemPath = lazyregexp.New(`^/(usr/(local/)?(include|lib\w*|share|s?bin|Cellar)|lib\d*|s?bin|dev|etc|proc|nix/store|opt/homebrew|` +
	`System|Library|Applications)(/|$)|/(lib/(gcc|clang|rustlib)|include/c\+\+|sysroot|(site|dist)-packages)(/|$)`)

func isSystem(file string) bool {
	return systemPath.MatchString(filepath.ToSlash(filepath.Clean(file)))
}

// searchDir is a folder of this machine in which libraries are looked for, or a single file that a command names.
type searchDir struct {
	path     string // absolute, with slashes
	name     string // its place among the program's files, relative to the program's folder
	variable string // the variable that lists it, if one does
	spelled  string // how a command or source names it, if that would not lead to the copy
	absolute bool   // spelled is Python for an absolute path
}

func searchVariables(p *model.Program) []string {
	if p.Language == scripts || p.Language == custom {
		return []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"} // their builds may well start a C compiler
	}
	return languages[sourceLanguage(p)].searches
}

// dirsOf lists either the system's folders or the user's own among those that the variables name.
func dirsOf(variables []string, system bool) (dirs []searchDir) {
	for _, variable := range variables {
		for _, entry := range filepath.SplitList(os.Getenv(variable)) {
			if dir := absolute(entry); entry != "" && isSystem(dir) == system {
				dirs = append(dirs, searchDir{path: filepath.ToSlash(dir), variable: variable})
			}
		}
	}
	return dirs
}

// ambientDirs are the user's own folders that the environment offers to a program.
func ambientDirs(p *model.Program) []searchDir { return dirsOf(searchVariables(p), false) }

// systemDirs are the rest of what it offers.
func systemDirs(p *model.Program) []searchDir { return dirsOf(searchVariables(p), true) }

// searchSettings are the arguments that make env list the kept folders and then others, where the environment does not already.
func (b *builder) searchSettings(variables []string, others []searchDir) []string {
	var unset, set []string
	for _, variable := range variables {
		var dirs []string
		for _, kept := range b.Search {
			if kept.Variable == variable {
				dirs = append(dirs, filepath.Join(b.dir(), filepath.FromSlash(kept.Dir)))
			}
		}
		for _, other := range others {
			if other.variable == variable {
				dirs = append(dirs, filepath.FromSlash(other.path))
			}
		}
		if variable == "CLASSPATH" && len(dirs) > 0 {
			dirs = append(dirs, ".") // which javac searches only by default
		}
		switch value := strings.Join(dirs, string(filepath.ListSeparator)); value {
		case b.inherited(variable):
		case "":
			unset = append(unset, "-u", variable)
		default:
			set = append(set, variable+"="+value)
		}
	}
	return append(unset, set...)
}

// inBuildEnvironment wraps the build command, to hide the user's libraries and to have gcc list what it reads.
func (b *builder) inBuildEnvironment(argv []string) []string {
	if b.language.interpreted {
		return argv
	}
	if b.Language == goModule {
		return withEnv(b.goSettings(), argv)
	}
	// gcc ends the name at a space.
	list := filepath.Join(b.home(), gccReadList)
	if strings.Contains(list, " ") {
		list = gccReadList
	}
	variables, others := searchVariables(b.Program), slices.Concat(b.fallback, systemDirs(b.Program))
	// The linker does not say what it read, so its folders stay, after the kept ones.
	if slices.ContainsFunc(b.Search, func(kept model.SearchDir) bool { return kept.Variable == linkerVariable }) {
		linker := []string{linkerVariable}
		variables, others = slices.Concat(variables, linker), slices.Concat(others, dirsOf(linker, false), dirsOf(linker, true))
	}
	return withEnv(append(b.searchSettings(variables, others), "SUNPRO_DEPENDENCIES="+list), argv)
}

// inRunEnvironment wraps an interpreter. The user's folders stay, after the kept ones, for what no scan can see.
func (b *builder) inRunEnvironment(argv []string) []string {
	if !languages[sourceLanguage(b.Program)].interpreted || len(b.Search) == 0 {
		return argv
	}
	return withEnv(b.searchSettings(searchVariables(b.Program), slices.Concat(ambientDirs(b.Program), systemDirs(b.Program))), argv)
}

// envTool is the env command, or empty if there is none.
func envTool() string {
	if runtime.GOOS == "windows" {
		return ""
	}
	for _, name := range []string{"/usr/bin/env", "env"} {
		if tool, err := exec.LookPath(name); err == nil {
			return tool
		}
	}
	return ""
}

func withEnv(settings, argv []string) []string {
	tool := envTool()
	if tool == "" {
		return argv
	}
	if strings.Contains(argv[0], "=") { // env would take it for a setting
		argv = append([]string{"sh", "-c", `exec "$0" "$@"`}, argv...)
	}
	return slices.Concat([]string{tool}, settings, argv)
}
