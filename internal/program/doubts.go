package program

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pzl/store/model"
)

var (
	pythonPathUse    = regexp.MustCompile(`(?m)^[^#\n]*\b(sys\.path\s*(\.(append|insert|extend)\b|\+?=[^=]|\[[^\]\n]*\]\s*=[^=])|addsitedir\()`)
	pythonComputed   = regexp.MustCompile(`(?m)^[^#\n]*\b(import_module|spec_from_file_location|run_path|__import__(?:\([^"']))`)
	jsComputed       = regexp.MustCompile(`\b(require|import)\(\s*[^'"\s]`)
	goOutsideModules = regexp.MustCompile(`(?m)=>\s*"?/`)
)

// doubts says what the program may depend on, other than the system, that its version does not hold.
func (b *builder) doubts(made *image) (warnings []string) {
	const unseen = "; a change there makes no new version"
	add := func(format string, args ...any) {
		if warning := b.name + ": " + fmt.Sprintf(format, args...); !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	for _, f := range made.reading.Outside {
		if slices.Contains(b.Unkept, f) {
			add("its build reads %s, which cannot be kept; this version runs only while that file stays as it is", f.Path)
		} else {
			add("its build reads %s, which is not kept"+unseen, f.Path)
		}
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
	for _, f := range b.Files {
		if reason := b.doubtAbout(f); reason != "" {
			add("%s %s"+unseen, path.Base(f.Name), reason)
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
				if _, err := os.Stat(place); err == nil && isAbs(place) && !isSystem(place) && !slices.Contains(includeFlags, flag) {
					places = append(places, place)
				}
			}
		}
	}
	return places
}

func (b *builder) doubtAbout(f model.ProgramFile) string {
	const computed = "works out what to load as it runs, so pzl cannot tell whether that is kept"
	switch language := languageOf(f.Name); {
	case b.Language == "go" && path.Base(f.Name) == "go.mod" && goOutsideModules.Match(f.Data):
		return "takes a module from a folder that is not kept"
	case language != b.Language:
		return ""
	case language == "go" && os.Getenv("GO111MODULE") == "off":
		return "may take packages from GOPATH, which are not kept"
	case language == "javascript" && jsComputed.Match(f.Data), language == "python" && pythonComputed.Match(f.Data):
		return computed
	case language == "python" && !b.followsPythonPath(f.Data):
		return "changes sys.path in a way that pzl cannot follow, so the modules there are not kept"
	case b.language.interpreted:
		return b.unkeptModule(f)
	}
	return ""
}

func (b *builder) followsPythonPath(source []byte) bool {
	followed := 0
	for _, m := range pythonPathCall.FindAllSubmatch(source, -1) {
		_, understood := readPythonPath(string(m[2]), source, 0)
		if understood || strings.HasPrefix(string(m[2]), `__import__("os")`) {
			followed++
		}
	}
	return followed >= len(pythonPathUse.FindAll(source, -1))
}

// unkeptModule looks for a module that the interpreter would take from this machine's folders.
func (b *builder) unkeptModule(f model.ProgramFile) string {
	dirs := ambientDirs(b.Program)
	for _, ref := range libraryReferences(f.Name, f.Data) {
		isKept := func(kept model.ProgramFile) bool { return strings.HasSuffix("/"+kept.Name, "/"+ref.path) }
		if !ref.searched || slices.ContainsFunc(b.Files, isKept) {
			continue
		}
		stem := strings.TrimSuffix(ref.path, ".py")
		for _, dir := range dirs {
			// Compiled modules and packages with an entry of their own are beyond the scan.
			for _, pattern := range []string{ref.path, stem + ".so", stem + ".*.so", stem + "/package.json"} {
				files, _ := filepath.Glob(filepath.Join(dir.path, pattern)) // a name that is no pattern matches nothing
				if len(files) > 0 && sumOf(files[0]) != "" {
					return fmt.Sprintf("loads %s through %s, and that is not kept", files[0], dir.variable)
				}
			}
		}
	}
	return ""
}
