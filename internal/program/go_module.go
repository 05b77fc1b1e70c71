package program

import (
	"bytes"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"

	"golang.org/x/mod/modfile"
)

const (
	goManifest  = "go.mod"
	goWorkspace = "go.work"
)

var (
	goMainPackage = lazyregexp.New(`(?m)^\x{feff}?package main\b`)
	goLeftOut     = lazyregexp.New(`(?m)^//(go:build| \+build) ignore\s*$`)
	goEmbed       = lazyregexp.New(`(?m)^[ \t]*//go:embed[ \t](.*)`)
	goEmbedWord   = lazyregexp.New("\"[^\"]*\"|`[^`]*`|\\S+")
	// goPackageFile matches the names that the go command takes from a package's folder.
	goPackageFile = lazyregexp.New(`^[^._].*\.(go|s|S|c|h|cc|cpp|cxx|hh|hpp|syso|pgo)$`)
)

// goProject gathers one main package of a Go module, with the packages on this machine that it imports.
type goProject struct {
	*project
	modules  map[string]string // the folder of each module path
	replaced []string
	gathered map[string]bool
}

func newGoProject(pr *project) *goProject {
	g := &goProject{project: pr, modules: map[string]string{}, gathered: map[string]bool{}}
	pr.refersTo = g.needs
	return g
}

// gather takes the folder of a module, or of one of its main packages.
func (g *goProject) gather(dir string) (main string, err error) {
	folders := upFrom(dir)
	at := slices.IndexFunc(folders, func(folder string) bool { return g.isFile(folder, goManifest) })
	if at < 0 {
		return "", errNoProject
	}
	root := folders[at]
	main = g.mainIn(dir)
	if dir != root && main == "" {
		return "", errNoProject
	}
	g.keepWorkspace(root)
	g.keepModule(root, true)
	if dir != root && !g.importsModules(dir) {
		return "", errNoProject // it only happens to lie below a module
	}
	files := g.walk(dir, goManifest)
	if main == "" {
		if main, err = g.onlyMain(dir, files); err != nil {
			return "", err
		}
	}
	for _, file := range files {
		g.keepFound(file)
	}
	g.keepPackage(path.Dir(main))
	// A downloaded module may import any package of one that is replaced.
	for _, module := range g.replaced {
		for _, file := range g.walk(module, goManifest) {
			if path.Ext(file) == ".go" {
				g.keepPackage(path.Dir(file))
			}
		}
	}
	if g.isFile(root, "vendor/modules.txt") {
		g.keepWhole(path.Join(root, "vendor"))
	}
	return main, nil
}

// packageFiles lists what the go command reads in a folder, which it does whether or not git ignores it.
func (g *goProject) packageFiles(dir string) (files []string) {
	for _, entry := range g.entries(dir) {
		if name := entry.Name(); goPackageFile.MatchString(name) && !strings.HasSuffix(name, "_test.go") && g.isFile(dir, name) {
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

func (g *goProject) source(file string) []byte {
	if path.Ext(file) != ".go" {
		return nil
	}
	data, err := fs.ReadFile(g.reader.fsys, file)
	g.fail(err)
	return data
}

// mainIn is the file with a folder's main function, or empty.
func (g *goProject) mainIn(dir string) string {
	for _, file := range g.packageFiles(dir) {
		if data := g.source(file); goMainPackage.Match(data) && languages["go"].entry.Match(data) && !goLeftOut.Match(data) {
			return file
		}
	}
	return ""
}

func (g *goProject) onlyMain(root string, files []string) (string, error) {
	mains := map[string]string{}
	for _, file := range files {
		dir := path.Dir(file)
		isPassedOver := slices.ContainsFunc(pathParts(between(root, dir)), func(part string) bool {
			return part == "vendor" || part == "testdata" || part[0] == '_'
		})
		if _, known := mains[dir]; !known && !isPassedOver && path.Ext(file) == ".go" {
			mains[dir] = g.mainIn(dir)
		}
	}
	maps.DeleteFunc(mains, func(_, main string) bool { return main == "" })
	switch dirs := slices.Collect(maps.Keys(mains)); len(dirs) {
	case 0:
		return "", g.noProgram(root, "go", "its Go module has no main package")
	case 1:
		return mains[dirs[0]], nil
	default:
		return "", severalPrograms(root, "main packages", dirs)
	}
}

func goImports(source []byte) (imports []string) {
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly) // the compiler reports a bad one
	for _, spec := range parsed.Imports {
		if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
			imports = append(imports, imported)
		}
	}
	return imports
}

// importsModules reports whether a package needs more than the standard library.
func (g *goProject) importsModules(dir string) bool {
	for _, file := range g.packageFiles(dir) {
		if path.Ext(file) != ".go" {
			continue
		}
		for _, imported := range goImports(g.source(file)) {
			if first, _, _ := strings.Cut(imported, "/"); strings.Contains(first, ".") || g.folderOf(imported) != "" {
				return true
			}
		}
	}
	return false
}

// folderOf is empty for a package that is in no module on this machine.
func (g *goProject) folderOf(imported string) string {
	for _, module := range upFrom(imported) {
		if dir, found := g.modules[module]; found {
			return path.Join(dir, strings.TrimPrefix(imported, module))
		}
	}
	return ""
}

// keepWorkspace adds the go.work above a module, if that uses it.
func (g *goProject) keepWorkspace(root string) {
	folders := upFrom(root)
	at := slices.IndexFunc(folders, func(folder string) bool { return g.isFile(folder, goWorkspace) })
	if at < 0 {
		return
	}
	dir, file := folders[at], path.Join(folders[at], goWorkspace)
	data, err := fs.ReadFile(g.reader.fsys, file)
	g.fail(err)
	work, err := modfile.ParseWork(file, data, nil)
	g.fail(err)
	if err != nil || !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return path.Join(dir, use.Path) == root || path.Clean(use.Path) == root }) {
		return
	}
	g.roots = append(g.roots, dir)
	g.keep(file)
	g.keep(file + ".sum")
	for _, use := range work.Use {
		if module, found := g.dependency(dir, use.Path, goManifest); found {
			g.keepModule(module, true)
		}
	}
	g.keepReplacements(dir, work.Replace)
}

// keepModule adds a module's own files. Only a main module's replacements count.
func (g *goProject) keepModule(dir string, isMain bool) {
	file := path.Join(dir, goManifest)
	g.roots = append(g.roots, dir)
	g.keep(file)
	g.keep(dir, "go.sum")
	g.modules[modfile.ModulePath(g.kept[file])] = dir
	if !isMain {
		return
	}
	module, err := modfile.Parse(file, g.kept[file], nil)
	g.fail(err)
	if err == nil {
		g.keepReplacements(dir, module.Replace)
	}
}

func (g *goProject) keepReplacements(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if module, found := g.dependency(dir, r.New.Path, goManifest); found && r.New.Version == "" {
			g.keepModule(module, false)
			g.modules[r.Old.Path] = module
			g.replaced = append(g.replaced, module)
		}
	}
}

func (g *goProject) keepPackage(dir string) {
	if g.gathered[dir] {
		return
	}
	g.gathered[dir] = true
	for _, file := range g.packageFiles(dir) {
		g.keep(file)
	}
}

// needs keeps the packages that a source imports and the files that it embeds, and lists the headers that it includes.
func (g *goProject) needs(file string, data []byte) (files []string) {
	if !goPackageFile.MatchString(path.Base(file)) || strings.HasSuffix(file, "_test.go") {
		return nil
	}
	for _, ref := range cReferences(bytes.ReplaceAll(data, []byte("//"), nil)) { // cgo has them in comments
		files = append(files, path.Join(path.Dir(file), ref.path))
	}
	if path.Ext(file) != ".go" {
		return files
	}
	for _, imported := range goImports(data) {
		if dir := g.folderOf(imported); dir != "" {
			g.keepPackage(dir)
		}
	}
	for _, line := range goEmbed.FindAllSubmatch(data, -1) {
		for _, word := range goEmbedWord.FindAllString(string(line[1]), -1) {
			for _, match := range g.glob(path.Dir(file), strings.TrimPrefix(strings.Trim(word, "\"`"), "all:")) {
				g.keepWhole(match)
			}
		}
	}
	return files
}

func usesCgo(f model.ProgramFile) bool {
	return path.Ext(f.Name) == ".go" && bytes.Contains(f.Data, []byte(`"C"`)) && slices.Contains(goImports(f.Data), "C")
}

// goPathFlags say whether versions share Go's cache. With -trimpath, a package compiled for one version serves the next.
// But Go does not see an edit to a header outside a package's own folder, so C and assembly must not be shared, whatever GOFLAGS says.
func (b *builder) goPathFlags() []string {
	switch {
	case slices.ContainsFunc(b.Files, func(f model.ProgramFile) bool { return usesCgo(f) || strings.EqualFold(path.Ext(f.Name), ".s") }):
		return []string{"-trimpath=false"}
	case b.Language == goModule || b.isConfined(): // so that all confined builds borrow one standard library
		return []string{"-trimpath"}
	default:
		return nil
	}
}

// goSettings keep a build from the go.work of this machine.
func (b *builder) goSettings() []string {
	work := "off"
	if f, found := keptAbove(b.Program, path.Dir(b.Main), goWorkspace); found {
		work = filepath.Join(b.dir(), filepath.FromSlash(f.Name))
	}
	return []string{"GO111MODULE=on", "GOWORK=" + work}
}
