package program

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/store/model"
)

// Options are a user's own commands and arguments for a program. Build and Exec
// are argument lists in which {src}, {dir}, {out} and {memory} are replaced.
type Options struct {
	Build, Exec, Args []string
	// Sandbox, if it is on, keeps the program from gathering files that are not its own.
	Sandbox model.Sandbox
	// Tests are the paths that the set came from, and Rivals a folder of different people's solutions that has this one.
	// Both are real paths, may be empty, and matter only in a sandbox.
	Tests  []string
	Rivals string
}

// Load reads a source file with the local files it includes, an executable, a
// script, a project or a folder. It runs nothing, so the libraries that it keeps are those
// that the text names; Settle corrects them to what the compiler reads.
func Load(file string, o Options) (*model.Program, error) { return loadOnHost(hostFS{}, file, o) }

func loadOnHost(host fs.FS, file string, o Options) (*model.Program, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	// A compiler takes ".." from where a linked folder really is.
	if dir, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
		absolute = filepath.Join(dir, filepath.Base(absolute))
	}
	return load(host, filepath.ToSlash(absolute), file, Declared{}, o)
}

// LoadFS is Load inside a package. Headers are also looked for in includeDirs.
func LoadFS(fsys fs.FS, name string, includeDirs ...string) (*model.Program, error) {
	return LoadDeclared(fsys, name, Declared{IncludeDirs: includeDirs})
}

// IsSource reports whether a file's name marks it as a program in a language that pzl knows.
func IsSource(name string) bool { return languageOf(name) != "" }

// IsFragment reports whether p is Go or Java with no main function, and so only a part of the program in its folder.
func IsFragment(p *model.Program) bool {
	return (p.Language == "go" || p.Language == "java") &&
		!slices.ContainsFunc(p.Files, func(f model.ProgramFile) bool { return languages[p.Language].entry.Match(f.Data) })
}

// hostFS opens absolute paths. Unlike os.DirFS, it takes names that are not UTF-8.
type hostFS struct{}

func (hostFS) Open(name string) (fs.File, error)     { return os.Open(filepath.FromSlash(name)) }
func (hostFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

func load(fsys fs.FS, name, shownName string, d Declared, o Options) (*model.Program, error) {
	g := &gatherer{fsys: fsys, Declared: d, seen: map[string]bool{}}
	p := &model.Program{Build: slices.Clone(o.Build), Exec: slices.Clone(o.Exec), Args: slices.Clone(o.Args)}
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
	case info.IsDir() || info.Mode().IsRegular():
		g.fence = newFence(fsys, name, info.IsDir(), o)
		err = g.fence.checkOwn()
		if err == nil {
			err = g.loadProject(p, name, info.IsDir())
		}
	default:
		err = errors.New("it is neither a file nor a folder")
	}
	if errors.Is(err, errNoProject) && info.IsDir() {
		err = g.folder(p, name)
	} else if errors.Is(err, errNoProject) {
		err = g.file(p, name)
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && filepath.ToSlash(pathErr.Path) == name {
			err = pathErr.Err
		}
		return nil, model.Inputf("cannot use %s as a program: %w", shownName, err)
	}
	from := &origin{fsys: fsys, fence: g.fence, dir: g.home, main: p.Main, files: g.files, moved: g.moved}
	place(p, g.files)
	if !isAbs(name) { // it is in a package, which has nothing outside it
		return p, nil
	}
	whole, err := newLibraries(p, from).program()
	if err != nil {
		return nil, model.Inputf("cannot use %s as a program: %w", shownName, err)
	}
	rememberOrigin(whole, from)
	return whole, nil
}

func hasOwnCommands(p *model.Program) bool { return len(p.Build) > 0 || len(p.Exec) > 0 }

func (g *gatherer) file(p *model.Program, name string) error {
	g.home, p.Main = path.Dir(name), path.Base(name)
	if err := g.add(p.Main, name); err != nil {
		return err
	}
	entry := &g.files[0]
	p.Language = cmp.Or(g.language(), languageOf(name))
	if languages[p.Language].yields && g.language() == "" && (entry.Executable || hasOwnCommands(p)) {
		p.Language = ""
	}
	switch {
	case p.Language != "":
	case len(p.Build) > 0:
		p.Language = custom
	case entry.Executable || isShellFile(name):
		p.Language, entry.Executable = executable, true
	case len(p.Exec) > 0:
		p.Language = custom
	default:
		return errors.New("its name is not that of a source in a language that pzl knows, and it is not an executable, " +
			"nor a script that starts with #!; say how to run it with option Build and option Exec")
	}
	return nil
}

func (g *gatherer) folder(p *model.Program, name string) error {
	g.home = name
	var own []string
	// Cargo's output is no part of a folder that builds itself. One that does not may be run from there.
	isRebuilt := g.isFile(path.Join(name, cargoManifest)) && (len(p.Build) > 0 || g.isFile(path.Join(name, "build")))
	err := fs.WalkDir(g.fsys, name, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == name:
			return err
		case entry.IsDir() && (isClutter(entry.Name()) || isRebuilt && file == path.Join(name, "target")):
			return fs.SkipDir
		case isClutter(entry.Name()) || !g.isFile(file):
			return nil
		}
		relative := strings.TrimPrefix(file, name+"/")
		own = append(own, relative)
		return g.add(relative, file)
	})
	if err != nil {
		return err
	}
	if len(own) == 0 {
		return errors.New("the folder is empty")
	}
	if slices.Contains(own, "run") || slices.Contains(own, "build") {
		p.Language, p.Main = scripts, "run"
		for i, f := range g.files {
			g.files[i].Executable = f.Executable || f.Name == "run" || f.Name == "build"
		}
		return nil
	}
	p.Language, p.Main, err = findEntry(g.files, g.Declared)
	switch {
	case err != nil && hasOwnCommands(p):
		p.Language = custom
		return nil
	case err == nil && p.Language != executable && !hasOwnCommands(p):
		// Building by hand in the folder must not make a new version.
		g.files = slices.DeleteFunc(g.files, func(f model.ProgramFile) bool { return isNative(f.Data) })
	}
	return err
}

func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "pzl.db") ||
		slices.Contains([]string{"__pycache__", "__MACOSX", "desktop.ini", "Thumbs.db"}, name)
}

// findEntry picks the language of a folder's files and the file where the program starts.
func findEntry(files []model.ProgramFile, d Declared) (language, entry string, err error) {
	sources := filter(files, func(f model.ProgramFile) bool { return IsSource(f.Name) })
	for _, preferred := range []func(model.ProgramFile) bool{
		func(f model.ProgramFile) bool { return d.isEntry(f.Name) },
		func(f model.ProgramFile) bool { return languageOf(f.Name) == d.language() },
		func(f model.ProgramFile) bool { return !languages[languageOf(f.Name)].yields },
	} {
		if some := filter(sources, preferred); len(some) > 0 {
			sources = some
		}
	}
	if len(files) == 1 && files[0].Executable && languages[languageOf(files[0].Name)].yields {
		sources = nil
	}
	if len(sources) == 0 {
		if len(files) == 1 && files[0].Executable {
			return executable, files[0].Name, nil
		}
		return "", "", errors.New("the folder has no source file in a known language and no run script")
	}
	starts := filter(sources, func(f model.ProgramFile) bool { return languages[languageOf(f.Name)].entry.Match(f.Data) })
	named := filter(sources, func(f model.ProgramFile) bool {
		stem := strings.ToLower(strings.TrimSuffix(f.Name, path.Ext(f.Name)))
		return stem == "main" || stem == "__main__" || stem == "index" || stem == "src/main"
	})
	for _, candidates := range [][]model.ProgramFile{sources, named, starts} {
		if len(candidates) == 1 {
			return cmp.Or(d.language(), languageOf(candidates[0].Name)), candidates[0].Name, nil
		}
	}
	return "", "", errors.New("the folder has several source files and no single one is the main one; " +
		"name that file instead, or use option Folder for a folder of solutions")
}

func filter(files []model.ProgramFile, keep func(model.ProgramFile) bool) []model.ProgramFile {
	return slices.DeleteFunc(slices.Clone(files), func(f model.ProgramFile) bool { return !keep(f) })
}

// place gives p the files, moved down as many levels as their names climb.
// The levels get a fixed name, so that the digest is the same wherever the program lives.
func place(p *model.Program, files []model.ProgramFile) {
	levels := 0
	for _, f := range files {
		climbs := 0
		for strings.HasPrefix(f.Name[3*climbs:], "../") {
			climbs++
		}
		levels = max(levels, climbs)
	}
	lowered := func(name string) string {
		return strings.ToValidUTF8(path.Join(strings.Repeat("_/", levels), name), "_")
	}
	if p.Main != "" {
		p.Main = lowered(p.Main)
	}
	for i := range p.Search {
		p.Search[i].Dir = lowered(p.Search[i].Dir)
	}
	for i := range p.Moved {
		p.Moved[i].To = lowered(p.Moved[i].To)
	}
	for _, f := range files {
		f.Name = lowered(f.Name)
		p.Files = append(p.Files, f)
	}
	slices.SortFunc(p.Files, func(a, b model.ProgramFile) int { return cmp.Compare(a.Name, b.Name) })
}
