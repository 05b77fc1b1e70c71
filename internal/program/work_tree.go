package program

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/store/model"
)

// A program that is taken from a commit must not read the work tree: it would be judged with the very change that it
// is compared against. The checks here refuse such a program, and do nothing for any other.

func (l *libraries) refuse(format string, args ...any) {
	l.err = cmp.Or(l.err, fmt.Errorf(format, args...))
}

// agreesWithCommit refuses a file that is read from its own place, unless the commit has the same there.
func (l *libraries) agreesWithCommit(f model.UnkeptFile) bool {
	if l.commit == nil {
		return true
	}
	data, err := fs.ReadFile(l.commit, f.Path)
	if err == nil && sumOfData(data) == f.SHA256 {
		return true
	}
	l.refuse("it reads %s from the work tree, and the commit has another file there or none", f.Path)
	return false
}

// reachesWorkTree reports whether a folder lies in the commit's work tree, or holds it.
func (l *libraries) reachesWorkTree(dir string) bool {
	resolved, err := filepath.EvalSymlinks(dir)
	return err == nil && (filepath.IsLocal(between(l.commit.top.path, resolved)) || filepath.IsLocal(between(resolved, l.commit.top.path)))
}

// exposedDirs are the folders of the work tree that an interpreter may search as they are now.
func (l *libraries) exposedDirs() []searchDir {
	return slices.DeleteFunc(slices.Clone(l.dirs), func(dir searchDir) bool {
		isRedirected := slices.Contains(l.found.Moved, model.MovedPath{From: dir.spelled, To: dir.name})
		return dir.variable == "" && (isRedirected || !dir.absolute) || !l.reachesWorkTree(dir.path)
	})
}

func (l *libraries) checkScriptOfCommit(name string, script []byte) {
	if l.commit == nil {
		return
	}
	const remedy = "; check the commit out and run its file instead"
	language, shown := languageOfFile(name, script), path.Base(name)
	if _, followed := pythonPathEntries(script); language == "python" && !followed {
		l.refuse("%s changes sys.path in a way that pzl cannot follow, and so may read the work tree"+remedy, shown)
	}
	for _, dir := range unfollowedDirs(&l.found, script) {
		if l.reachesWorkTree(dir) {
			l.refuse("%s names the folder %s, and so may read the work tree"+remedy, shown, dir)
		}
	}
	if language != l.language {
		return
	}
	for _, dir := range l.exposedDirs() {
		if computesImports(language, script) {
			l.refuse("%s works out what to load as it runs, and so may read %s of the work tree"+remedy, shown, dir.path)
		}
		for _, ref := range libraryReferences(language, name, script) {
			if file := moduleIn(dir.path, ref); file != "" && !l.findsModuleOf(ref) {
				l.refuse("%s loads %s from the work tree, and the commit has no source for it", shown, file)
			}
		}
	}
}

// findsModuleOf reports whether the commit has the file of a reference, or the module or package that it starts with.
func (l *libraries) findsModuleOf(ref reference) bool {
	top, _, _ := strings.Cut(strings.TrimSuffix(ref.path, ".py"), "/")
	return slices.ContainsFunc([]string{ref.path, top + ".py", top + "/__init__.py"}, func(file string) bool {
		_, _, found := l.resolve(reference{path: file, searched: true}, searchDir{})
		return found
	})
}
