package program

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/store/model"
)

// libraries finds the files that a program reaches through search paths, absolute paths and its build command.
// Each is kept where it lies as seen from the program, so that libraries find each other as they did.
type libraries struct {
	loaded   *model.Program
	origin   *origin
	language string    // see sourceLanguage
	commit   *commitFS // nil unless the program is taken from one
	// reading corrects the scan, once there has been a build.
	reading reading
	// misread says that the build read other text than is kept, as when the program comes from a commit.
	misread bool
	// contents makes every scan see the same text.
	contents map[string][]byte
	reader   gatherer

	dirs     []searchDir
	inserted int // how many of dirs a Python program has put first
	found    model.Program
	files    []model.ProgramFile
	walked   map[string]bool
	err      error
}

func newLibraries(p *model.Program, from *origin) *libraries {
	commit, _ := from.fsys.(*commitFS)
	return &libraries{loaded: p, origin: from, language: sourceLanguage(p), commit: commit,
		contents: map[string][]byte{}, reader: gatherer{fsys: from.fsys, fence: from.fence}}
}

// between is the way from a folder to a file, with slashes.
func between(dir, file string) string {
	way, err := filepath.Rel(filepath.FromSlash(dir), filepath.FromSlash(file))
	if err != nil { // it is on another drive
		return strings.ReplaceAll(filepath.ToSlash(file), ":", "")
	}
	return filepath.ToSlash(way)
}

func isAbs(file string) bool { return filepath.IsAbs(filepath.FromSlash(file)) }

// mainDir is the name of the folder in which the build runs.
func (l *libraries) mainDir() string { return path.Dir(l.origin.main) }

func (l *libraries) besideMain() searchDir {
	return searchDir{path: path.Join(l.origin.dir, l.mainDir()), name: l.mainDir()}
}

func (l *libraries) at(file, spelled string) searchDir {
	return searchDir{path: path.Clean(file), name: between(l.origin.dir, file), spelled: spelled}
}

// program is the loaded program with its libraries.
func (l *libraries) program() (*model.Program, error) {
	p := l.loaded
	l.found = model.Program{Language: p.Language, Main: l.origin.main, Build: p.Build, Exec: p.Exec, Args: p.Args,
		Entry: p.Entry, Moved: slices.Clone(l.origin.moved)}
	l.files, l.walked = slices.Clone(l.origin.files), map[string]bool{}
	dirs, named := l.commandPaths()
	for _, dir := range ambientDirs(p) {
		dir.name = between(l.origin.dir, dir.path)
		dirs = append(dirs, dir)
	}
	l.dirs, l.inserted = dirs, 0
	for _, file := range named {
		l.keep(file, "")
	}
	l.addBuildInputs()
	// A module may be imported from a folder that another has added to the path.
	for known := -1; known != len(l.dirs); {
		known, l.walked = len(l.dirs), map[string]bool{}
		for _, f := range slices.Clone(l.files) {
			l.walk(f.Name, path.Join(l.origin.dir, f.Name), f.Data)
		}
	}
	l.fingerprintScripts()
	for _, f := range l.reading.Outside {
		l.adopt(f)
	}
	found := l.found
	slices.SortStableFunc(found.Search, func(a, b model.SearchDir) int { return cmp.Compare(l.rank(a), l.rank(b)) })
	slices.SortFunc(found.Moved, func(a, b model.MovedPath) int { return cmp.Compare(a.From, b.From) })
	slices.SortFunc(found.Unkept, func(a, b model.UnkeptFile) int { return cmp.Compare(a.Path, b.Path) })
	place(&found, l.files)
	return &found, l.err
}

func (l *libraries) rank(kept model.SearchDir) int {
	return slices.IndexFunc(l.dirs, func(dir searchDir) bool { return dir.variable == kept.Variable && dir.name == kept.Dir })
}

func (l *libraries) has(name string) bool {
	return slices.ContainsFunc(l.files, func(f model.ProgramFile) bool { return f.Name == name })
}

// keep adds a file below dir, or dir itself if below is empty, with the means to find it again.
func (l *libraries) keep(dir searchDir, below string) {
	name, file := path.Join(dir.name, below), path.Join(dir.path, below)
	if search := (model.SearchDir{Variable: dir.variable, Dir: dir.name}); dir.variable != "" && !slices.Contains(l.found.Search, search) {
		l.found.Search = append(l.found.Search, search)
	}
	if moved := (model.MovedPath{From: dir.spelled, To: dir.name}); dir.spelled != "" && !slices.Contains(l.found.Moved, moved) {
		l.found.Moved = append(l.found.Moved, moved)
	}
	if l.has(name) || l.err != nil {
		return
	}
	data, known := l.contents[file]
	if !known {
		l.reader.files = l.files
		data, l.err = l.reader.read(file)
		l.contents[file] = data
	}
	l.files = append(l.files, model.ProgramFile{Name: name, Data: data, Library: true})
	l.walk(name, file, data)
}

// walk follows the references of one file.
func (l *libraries) walk(name, file string, data []byte) {
	language := languageOfFile(name, data)
	if l.walked[name] || isNative(data) || !l.isCode(language) {
		return
	}
	l.walked[name] = true
	here := searchDir{path: path.Dir(file), name: path.Dir(name)}
	if language == "python" {
		l.addPythonPaths(here, data)
	}
	for _, ref := range libraryReferences(language, name, data) {
		dir, below, found := l.resolve(ref, here)
		wasRead := !l.reading.Listed || slices.Contains(l.reading.Kept, l.fromMain(path.Join(dir.name, below)))
		if found && wasRead {
			l.keep(dir, below)
		}
	}
}

// isCode tells a file that the program's toolchain may read from a folder's notes and tools.
func (l *libraries) isCode(language string) bool {
	switch l.language {
	case "c", "cpp", scripts, custom:
		return slices.Contains([]string{"", otherScript, "c", "cpp"}, language)
	}
	return language == l.language
}

// fromMain spells a name as the build sees it.
func (l *libraries) fromMain(name string) string {
	deep := strings.Repeat("/_", strings.Count(name, "../")+1)
	return between(path.Join(deep, l.mainDir()), path.Join(deep, name))
}

// resolve finds the file that a reference in the folder here means, as the toolchain would.
func (l *libraries) resolve(ref reference, here searchDir) (dir searchDir, below string, found bool) {
	if isAbs(ref.path) {
		return l.at(ref.path, cmp.Or(ref.spelled, ref.path)), "", !isSystem(ref.path) && l.reader.isFile(ref.path)
	}
	var dirs []searchDir
	if ref.beside {
		dirs = append(dirs, here)
	}
	if ref.searched {
		dirs = append(dirs, l.searchOrder()...)
	}
	for _, dir := range dirs {
		if l.reader.isFile(path.Join(dir.path, ref.path)) {
			if dir.name == "." && len(l.loaded.Build) == 0 && l.has(path.Clean(ref.path)) {
				dir.variable, dir.spelled = "", "" // the program's own folder is searched anyway
			}
			return dir, ref.path, true
		}
	}
	return dir, "", false
}

func (l *libraries) searchOrder() []searchDir {
	if l.language != "python" {
		return l.dirs
	}
	// Python looks beside the main file after what was inserted, and before PYTHONPATH and what was appended.
	return slices.Insert(slices.Clone(l.dirs), l.inserted, l.besideMain())
}

// fallback are the folders in which a first build may find what the scan could not, such as a header named by a macro.
func (l *libraries) fallback() (dirs []searchDir) {
	if l.loaded.Language == "java" {
		return nil // javac does not say what it read
	}
	for _, dir := range l.headerDirs() {
		dirs = append(dirs, searchDir{path: dir.path, variable: cmp.Or(dir.variable, "CPATH")})
	}
	return dirs
}

func (l *libraries) computesIncludes() bool {
	return slices.ContainsFunc(l.files, func(f model.ProgramFile) bool { return !isNative(f.Data) && computedInclude.Match(f.Data) })
}

func (l *libraries) headerDirs() []searchDir {
	if !l.computesIncludes() {
		return l.dirs
	}
	return append(slices.Clone(l.dirs), l.besideMain())
}

// adopt keeps a file that the compiler read from this machine's folders, if it found the file by searching them.
func (l *libraries) adopt(f model.UnkeptFile) {
	if isUnkept(&l.found, path.Clean(f.Path)) || !l.agreesWithCommit(f) {
		return
	}
	for _, dir := range l.headerDirs() {
		below, inside := strings.CutPrefix(f.Path, dir.path+"/")
		spelledOut := slices.ContainsFunc(l.files, func(kept model.ProgramFile) bool {
			return strings.Contains(string(kept.Data), dir.path+"/") || l.loaded.Language == scripts && strings.Contains(string(kept.Data), dir.path)
		})
		if !inside || spelledOut || l.language == "rust" {
			continue
		}
		l.keep(dir, below)
		if data, read := l.contents[path.Join(dir.path, below)]; read && sumOfData(data) != f.SHA256 {
			l.misread = true
		}
		return
	}
	l.found.Unkept = append(l.found.Unkept, f)
}
