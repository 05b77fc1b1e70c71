package program

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	pythonComputed   = lazyregexp.New(`(?m)^[^#\n]*\b(import_module|spec_from_file_location|run_path|__import__(?:\([^"']))`)
	jsComputed       = lazyregexp.New(`\b(require|import)\(\s*[^'"\s]`)
	shellComputed    = lazyregexp.New(`(?m)(^|[;&|])[ \t]*(\.|source)[ \t]+"?\$[\w{]`)
	rustComputed     = lazyregexp.New(`\b(fs::read\w*|read_to_string|read_dir|File::open)\(\s*([^"\s]|"/)|\bCommand::new\(`)
	goOutsideModules = lazyregexp.New(`(?m)=>\s*"?/`)
)

// doubts says what the program may depend on, other than the system, that its version does not hold.
func (b *builder) doubts(made *image) (warnings []string) {
	const unseen = "; a change there makes no new version"
	add := func(format string, args ...any) {
		if warning := b.name + ": " + fmt.Sprintf(format, args...); !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	if b.wantedTool != "" {
		add("it asks for %s, which is not installed, so %s runs it", b.wantedTool, filepath.Base(b.tool))
	}
	for _, f := range b.Unkept {
		reader := "it"
		if slices.Contains(made.reading.Outside, f) {
			reader = "its build"
		}
		add("%s reads %s, which cannot be kept; this version runs only while that file stays as it is", reader, f.Path)
	}
	for _, f := range made.reading.Outside {
		if !isUnkept(b.Program, f.Path) && !isUnkept(b.Program, path.Clean(f.Path)) {
			add("its build reads %s, which is not kept"+unseen, f.Path)
		}
	}
	if file := b.unkeptLibrary(); file != "" {
		add("its build links %s, which is not kept"+unseen, file)
	}
	if crates := made.reading.Unpinned; len(crates) > 0 {
		add("no kept Cargo.lock pins its dependency %s, so another build of this version may get another release; "+
			"run cargo build in the project to write one", crates[0])
	}
	ownBuild := len(b.Build) > 0 || b.Language == scripts && len(b.build) > 0
	switch {
	case len(b.Search) > 0 && envTool() == "":
		add("without the env command, its libraries are read from %s and not from the archive", b.Search[0].Variable)
	case made.reading.Listed:
	case len(b.fallback) > 0:
		add("it builds only with files from %s that are not kept"+unseen, b.fallback[0].variable)
	case ownBuild:
		add("its build does not say which files it reads, so any that pzl did not find are not kept")
	}
	for _, place := range b.unkeptOperands() {
		add("its command names %s, which is not kept"+unseen, place)
	}
	for _, f := range b.original.Files {
		if reason := b.doubtAbout(f); reason != "" {
			add("%s %s"+unseen, path.Base(f.Name), reason)
		}
		for _, place := range b.unkeptPaths(f) {
			add("%s names %s, which is not kept"+unseen, path.Base(f.Name), place)
		}
	}
	return warnings
}

// unkeptOperands are the absolute paths that the user's commands still take from this machine.
func (b *builder) unkeptOperands() (places []string) {
	for _, words := range [][]string{b.redirectCommand(), b.Exec} {
		for i := 1; i < len(words); i++ {
			flag, value := operand(words, i)
			for _, place := range filepath.SplitList(value) {
				if _, err := os.Stat(place); err == nil && isAbs(place) && !isSystem(place) && !isUnkept(b.Program, place) &&
					!slices.Contains(includeFlags, flag) {
					places = append(places, place)
				}
			}
		}
	}
	return places
}

// unkeptPaths are the folders that a script names, and the files too if the version knows nothing of them.
func (b *builder) unkeptPaths(f model.ProgramFile) []string {
	if !isRunScript(b.Program, f) {
		return nil
	}
	files, _ := namedPaths(f.Data)
	files = slices.DeleteFunc(files, func(file string) bool { return isUnkept(b.Program, path.Clean(file)) || b.wayTo(file, f.Name) != "" })
	return append(files, unfollowedDirs(b.Program, f.Data)...)
}

func (b *builder) doubtAbout(f model.ProgramFile) string {
	language := languageOfFile(f.Name, f.Data)
	switch {
	case b.Language == "go" && path.Base(f.Name) == "go.mod" && goOutsideModules.Match(f.Data):
		return "takes a module from a folder that is not kept"
	case b.Language == "go" && language == "go" && os.Getenv("GO111MODULE") == "off":
		return "may take packages from GOPATH, which are not kept"
	case b.Language == cargo && language == "rust" && rustComputed.Match(f.Data) && f.Name == keptPackage(b.Program, f.Name).buildScript():
		return "works out what to read as it runs, so pzl cannot tell whether that is ignored or outside the package, and so not kept"
	case !isRunScript(b.Program, f):
		return ""
	case computesImports(language, f.Data), b.Language == executable && shellComputed.MatchString(withoutComments(f.Data)):
		return "works out what to load as it runs, so pzl cannot tell whether that is kept"
	}
	if _, complete := pythonPathEntries(f.Data); language == "python" && !complete {
		return "changes sys.path in a way that pzl cannot follow, so the modules there are not kept"
	}
	return b.unkeptModule(language, f)
}

func computesImports(language string, source []byte) bool {
	return language == "javascript" && jsComputed.Match(source) || language == "python" && pythonComputed.Match(source)
}

// unkeptModule looks for a module that the interpreter would take from this machine's folders.
func (b *builder) unkeptModule(language string, f model.ProgramFile) string {
	dirs := dirsOf(languages[language].searches, false)
	for _, ref := range libraryReferences(language, f.Name, f.Data) {
		if slices.ContainsFunc(b.Files, func(kept model.ProgramFile) bool { return strings.HasSuffix("/"+kept.Name, "/"+ref.path) }) {
			continue
		}
		for _, dir := range dirs {
			if file := moduleIn(dir.path, ref); file != "" && !isUnkept(b.Program, filepath.ToSlash(file)) {
				return fmt.Sprintf("loads %s through %s, and that is not kept", file, dir.variable)
			}
		}
	}
	return ""
}

// moduleIn is the file of this machine's folder dir that an interpreter would take for a reference, or empty.
func moduleIn(dir string, ref reference) string {
	if !ref.searched {
		return ""
	}
	stem := strings.TrimSuffix(ref.path, ".py")
	// Compiled modules and packages with an entry of their own are beyond the scan.
	for _, pattern := range []string{ref.path, stem + ".so", stem + ".*.so", stem + "/package.json"} {
		files, _ := filepath.Glob(filepath.Join(dir, pattern)) // a name that is no pattern matches nothing
		if len(files) > 0 && sumOf(files[0]) != "" {
			return files[0]
		}
	}
	return ""
}
