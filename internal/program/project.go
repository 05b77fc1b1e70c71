package program

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/store/model"
)

// errNoProject sends a file or folder on to be read as plain sources.
var errNoProject = errors.New("it is not a project")

// project gathers a program that its language's own tool builds. It keeps what a walk finds, which heeds
// .gitignore, and then what those files are seen to need, which does not. All its paths are absolute.
type project struct {
	reader gatherer
	kept   map[string][]byte
	// refersTo lists the files that a kept one needs.
	refersTo func(file string, data []byte) []string
	// roots are the folders whose places the manifests rely on.
	roots []string
	moved []model.MovedPath
	err   error // the first; later steps do little
}

// loadProject is errNoProject unless name is a Cargo package, one of its binaries, or a folder of a Go module.
func (g *gatherer) loadProject(p *model.Program, name string, isDir bool) error {
	if !isAbs(name) || len(p.Build) > 0 || len(p.Exec) > 0 && !strings.Contains(strings.Join(p.Exec, " "), "{out}") {
		return errNoProject
	}
	pr := &project{reader: gatherer{fsys: g.fsys, fence: g.fence}, kept: map[string][]byte{}}
	var main string
	var err error
	if isDir {
		name = pr.realPath(name)
	}
	switch {
	case !isDir && path.Ext(name) == ".rs":
		p.Language = cargo
		main, p.Entry, err = newCargoProject(pr).gatherBinary(name)
	case !isDir || pr.isFile(name, "run") || pr.isFile(name, "build"):
		err = errNoProject
	case pr.isFile(name, cargoManifest):
		p.Language = cargo
		main, p.Entry, err = newCargoProject(pr).gatherFolder(name)
	default:
		p.Language = goModule
		main, err = newGoProject(pr).gather(name)
	}
	err = cmp.Or(err, pr.err)
	if errors.Is(err, errNoProject) {
		p.Language = ""
		return errNoProject
	} else if err != nil {
		return err
	}
	g.home = commonFolder(pr.roots)
	p.Main = between(g.home, main)
	for _, file := range slices.Sorted(maps.Keys(pr.kept)) {
		data := pr.kept[file]
		g.files = append(g.files, model.ProgramFile{Name: between(g.home, file), Data: data, Executable: isRunnable(data)})
	}
	for _, m := range pr.moved {
		g.moved = append(g.moved, model.MovedPath{From: m.From, To: between(g.home, m.To)})
	}
	return nil
}

func (pr *project) realPath(dir string) string { return realPathIn(pr.reader.fsys, dir) }

func (pr *project) fail(err error) {
	pr.err = cmp.Or(pr.err, err)
}

func (pr *project) isFile(parts ...string) bool { return pr.reader.isFile(path.Join(parts...)) }

func (pr *project) isDir(dir string) bool {
	info, err := fs.Stat(pr.reader.fsys, dir)
	return err == nil && info.IsDir()
}

// entries is empty for what is not a folder.
func (pr *project) entries(dir string) []fs.DirEntry {
	if !pr.isDir(dir) {
		return nil
	}
	entries, err := fs.ReadDir(pr.reader.fsys, dir)
	pr.fail(err)
	return entries
}

// keep adds a file, if there is one, and all that it needs.
func (pr *project) keep(parts ...string) {
	file := path.Join(parts...)
	if _, known := pr.kept[file]; known || pr.err != nil || !pr.isFile(file) {
		return
	}
	data, err := pr.reader.read(file)
	if err != nil {
		pr.fail(err)
		return
	}
	pr.kept[file], pr.reader.files = data, append(pr.reader.files, model.ProgramFile{}) // which the reader counts
	for _, needed := range pr.refersTo(file, data) {
		pr.keep(needed)
	}
}

// keepWhole adds a file, or every file of a folder, however it is named or ignored.
func (pr *project) keepWhole(file string) {
	pr.keep(file)
	for _, entry := range pr.entries(file) {
		if below := path.Join(file, entry.Name()); !entry.IsDir() {
			pr.keep(below)
		} else if entry.Name() != ".git" && !pr.isBuildOutput(below) {
			pr.keepWhole(below)
		}
	}
}

// walk lists the files below dir that are the user's own work. A folder with its own manifest is another project.
func (pr *project) walk(dir, manifest string) (files []string) {
	var visit func(dir string, rules ignoreRules)
	visit = func(dir string, rules ignoreRules) {
		rules = rules.with(pr.reader.fsys, dir)
		for _, entry := range pr.entries(dir) {
			switch file := path.Join(dir, entry.Name()); {
			case isClutter(entry.Name()) || rules.exclude(file, entry.IsDir()):
			case !entry.IsDir() && pr.isFile(file):
				files = append(files, file)
			case entry.IsDir() && !pr.isBuildOutput(file) && !pr.isFile(file, manifest):
				visit(file, rules)
			}
		}
	}
	visit(dir, rulesAbove(pr.reader.fsys, dir, pr.repositoryAbove(dir)))
	return files
}

// keepFound adds a file that a walk found, unless it is an executable: building by hand must not make a new version.
func (pr *project) keepFound(file string) {
	if !IsSource(file) {
		if start, err := readAtMost(pr.reader.fsys, file, 1024); err == nil && isNative(start) {
			return
		}
	}
	pr.keep(file)
}

func (pr *project) isBuildOutput(dir string) bool {
	return path.Base(dir) == "target" && pr.isFile(path.Dir(dir), cargoManifest) || pr.isFile(dir, "CACHEDIR.TAG")
}

// repositoryAbove lists the folders from the one that holds dir to the top of its repository or, without one, of its project.
func (pr *project) repositoryAbove(dir string) []string {
	commit, _ := pr.reader.fsys.(*commitFS)
	folders := upFrom(dir)
	top := slices.IndexFunc(folders, func(folder string) bool {
		if commit != nil {
			return folder == filepath.ToSlash(commit.top.path)
		}
		_, err := os.Lstat(filepath.Join(folder, ".git"))
		return err == nil
	})
	for i, folder := range folders {
		if i > top && slices.Contains(pr.roots, folder) {
			top = i
		}
	}
	return folders[1 : max(top, 0)+1]
}

// dependency finds the folder that a manifest in dir names, and sees that the build will find the copy of it.
func (pr *project) dependency(dir, spelled, manifest string) (folder string, found bool) {
	folder = path.Join(dir, filepath.ToSlash(spelled))
	if isAbs(spelled) {
		folder = path.Clean(filepath.ToSlash(spelled))
	}
	if !pr.isFile(folder, manifest) {
		return folder, false // the tool knows whether that matters
	}
	if moved := (model.MovedPath{From: spelled, To: folder}); isAbs(spelled) && !slices.Contains(pr.moved, moved) {
		pr.moved = append(pr.moved, moved)
	}
	return folder, true
}

// noProgram is the error of a project with nothing to run. Beside a source in another language it is only a part of that.
func (pr *project) noProgram(dir, language, lack string) error {
	for _, entry := range pr.entries(dir) {
		if IsSource(entry.Name()) && languageOf(entry.Name()) != language {
			return errNoProject
		}
	}
	return errors.New(lack)
}

func severalPrograms(dir, what string, places []string) error {
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = between(dir, place)
	}
	slices.Sort(names)
	return fmt.Errorf("it has several %s; name one of them: %s", what, strings.Join(names, ", "))
}

// upFrom lists a folder and all those above it.
func upFrom(dir string) []string {
	folders := []string{dir}
	for ; dir != path.Dir(dir) && isAbs(path.Dir(dir)) == isAbs(dir); dir = path.Dir(dir) {
		folders = append(folders, path.Dir(dir))
	}
	return folders
}

func isWithin(dir, file string) bool { return filepath.IsLocal(filepath.FromSlash(between(dir, file))) }

func commonFolder(folders []string) string {
	for _, dir := range upFrom(folders[0]) {
		if !slices.ContainsFunc(folders, func(folder string) bool { return !isWithin(dir, folder) }) {
			return dir
		}
	}
	return folders[0]
}

// keptAbove finds the nearest file of a name in a folder of the program or above it.
func keptAbove(p *model.Program, dir, name string) (model.ProgramFile, bool) {
	for _, folder := range upFrom(dir) {
		if i := slices.IndexFunc(p.Files, func(f model.ProgramFile) bool { return f.Name == path.Join(folder, name) }); i >= 0 {
			return p.Files[i], true
		}
	}
	return model.ProgramFile{}, false
}

// glob lists what a pattern matches below a folder, whose own name is no pattern.
func (pr *project) glob(dir, pattern string) []string {
	matches := []string{dir}
	for _, part := range pathParts(pattern) {
		var below []string
		for _, folder := range matches {
			if part == "." || part == ".." {
				below = append(below, path.Join(folder, part))
			}
			for _, entry := range pr.entries(folder) {
				if matched, _ := path.Match(part, entry.Name()); matched { // a bad pattern is the tool's to report
					below = append(below, path.Join(folder, entry.Name()))
				}
			}
		}
		matches = below
	}
	return matches
}
