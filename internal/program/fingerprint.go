package program

import (
	"path"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var scriptName = lazyregexp.New(`[\w./-]+\.(sh|bash|py|js|awk)\b`)

// fingerprintScripts makes what the program's scripts take from this machine a part of the version.
// A path in a script can be put to any use, so it is not rewritten to lead to a copy.
func (l *libraries) fingerprintScripts() {
	for _, f := range l.files {
		if !isRunScript(l.loaded, f) {
			continue
		}
		l.fingerprintNamed(f.Data)
		if language := languageOfFile(f.Name, f.Data); language != l.language {
			l.fingerprintImports(language, f.Data, "")
		}
		l.checkScriptOfCommit(f.Name, f.Data)
	}
}

func (l *libraries) fingerprintNamed(script []byte) {
	files, _ := namedPaths(script)
	for _, file := range files {
		if !slices.ContainsFunc(l.found.Moved, func(m model.MovedPath) bool { return m.From == file && l.isRedirected(file, script) }) {
			l.fingerprint(file)
		}
	}
}

// isRedirected reports whether a script names a kept file only to import it, which the build points at the copy.
func (l *libraries) isRedirected(file string, script []byte) bool {
	return l.language == "javascript" && !strings.Contains(jsAnyImport.ReplaceAllString(string(script), ""), file)
}

// fingerprint records a file of this machine, if there is one, and then what that refers to if it is a script.
func (l *libraries) fingerprint(file string) {
	file = path.Clean(file)
	if isUnkept(&l.found, file) || l.reader.fence != nil && !l.reader.isFile(file) {
		return
	}
	f := model.UnkeptFile{Path: file, SHA256: sumOf(file)}
	if f.SHA256 == "" || !l.agreesWithCommit(f) {
		return
	}
	l.found.Unkept = append(l.found.Unkept, f)
	script := l.textOf(file)
	language := languageOfFile(file, script)
	if language != otherScript && !languages[language].interpreted && !isShellLibrary(file) {
		return
	}
	l.fingerprintNamed(script)
	l.fingerprintImports(language, script, path.Dir(file))
	if !languages[language].interpreted {
		// It finds its neighbours in ways that no scan can follow, but their names show.
		for _, name := range scriptName.FindAllString(withoutComments(script), -1) {
			l.fingerprint(path.Join(path.Dir(file), name))
		}
	}
	l.checkScriptOfCommit(file, script)
}

// isShellLibrary reports whether a file without a #! line may be one that a shell sources.
func isShellLibrary(file string) bool {
	return slices.Contains([]string{"", ".bash", ".env"}, path.Ext(file))
}

// textOf is nil for a file that is too large to be a script, or is not text.
func (l *libraries) textOf(file string) []byte {
	const largestScript = 1 << 20
	data, err := readAtMost(l.origin.fsys, file, largestScript+1)
	if err != nil || len(data) > largestScript || slices.Contains(data, 0) {
		return nil
	}
	return data
}

// fingerprintImports follows the imports of a script that pzl does not start itself. dir is empty if the script is kept.
func (l *libraries) fingerprintImports(language string, script []byte, dir string) {
	if language != "javascript" && language != "python" {
		if !strings.Contains(string(script), "python") {
			return
		}
		language, script = "python", []byte(strings.NewReplacer(`'import `, ";import ", `"import `, ";import ",
			`'from `, ";from ", `"from `, ";from ").Replace(string(script)))
	}
	var searched []string
	if dir != "" {
		searched = append(searched, dir)
	}
	entries, _ := pythonPathEntries(script)
	for _, entry := range entries {
		if entry.fromFile && dir != "" {
			searched = append(searched, path.Join(dir, "file", entry.path))
		} else if isAbs(entry.path) && !isSystem(entry.path) {
			searched = append(searched, entry.path)
		}
	}
	for _, ambient := range dirsOf(languages[language].searches, false) {
		searched = append(searched, ambient.path)
	}
	for _, ref := range libraryReferences(language, "", script) {
		switch {
		case isAbs(ref.path) && !isSystem(ref.path):
			l.fingerprint(ref.path)
		case ref.beside && dir != "":
			l.fingerprint(path.Join(dir, ref.path))
		case ref.searched && (dir != "" || !l.has(ref.path)):
			for _, searchedDir := range searched {
				l.fingerprint(path.Join(searchedDir, ref.path))
			}
		}
	}
}

func isUnkept(p *model.Program, file string) bool {
	return slices.ContainsFunc(p.Unkept, func(f model.UnkeptFile) bool { return f.Path == file })
}
