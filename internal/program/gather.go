package program

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pzl/internal/held"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// A program is held in memory and stored whole, so a mistaken folder must be refused early.
const (
	maxBytes = 256 << 20
	maxFiles = 5000
)

// gatherer collects a program's files and the local files that they refer to.
type gatherer struct {
	fsys  fs.FS
	fence *fence
	home  string // the folder in fsys that the files' names are relative to
	Declared
	files []model.ProgramFile
	moved []model.MovedPath // the absolute paths in a project's manifests
	seen  map[string]bool
	size  int64
}

func (g *gatherer) isFile(file string) bool {
	info, err := fs.Stat(g.fsys, file)
	return err == nil && info.Mode().IsRegular() && (!isAbs(file) || !held.Has(file, info.Size())) && g.fence.admits(file)
}

// add keeps a file of fsys under the given name, and then whatever it refers to.
func (g *gatherer) add(name, file string) error {
	if g.seen[name] {
		return nil
	}
	g.seen[name] = true
	data, err := g.read(file)
	if err != nil {
		return err
	}
	g.files = append(g.files, model.ProgramFile{Name: name, Data: data, Executable: isRunnable(data)})
	if isNative(data) {
		return nil
	}
	for _, ref := range references(languageOf(name), name, data) {
		if err := g.follow(ref, name, file); err != nil {
			return err
		}
	}
	return nil
}

// isRunnable goes by content. The mode bits would do, but zip files and Windows lose them.
func isRunnable(data []byte) bool { return isNative(data) || bytes.HasPrefix(data, []byte("#!")) }

func (g *gatherer) read(file string) ([]byte, error) {
	if !g.fence.admits(file) {
		return nil, fmt.Errorf("option Sandbox keeps %s from it", file)
	}
	data, err := readAtMost(g.fsys, file, maxBytes-g.size+1)
	g.size += int64(len(data))
	if g.size > maxBytes || len(g.files) == maxFiles {
		return nil, fmt.Errorf("it is over %d MiB or %d files; register it as a command after --, which is not kept", maxBytes>>20, maxFiles)
	}
	return data, err
}

func readAtMost(fsys fs.FS, file string, size int64) ([]byte, error) {
	f, err := fsys.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}

// follow adds the file that a reference means. One that is not found is the compiler's to find or to report.
func (g *gatherer) follow(ref reference, fromName, fromFile string) error {
	if path.IsAbs(ref.path) {
		return nil
	}
	if beside := path.Join(path.Dir(fromFile), ref.path); ref.beside && g.isFile(beside) {
		return g.add(path.Join(path.Dir(fromName), ref.path), beside)
	}
	if !ref.searched {
		return nil
	}
	for _, dir := range append([]string{g.home}, g.IncludeDirs...) {
		if file := path.Join(dir, ref.path); g.isFile(file) {
			return g.add(path.Clean(ref.path), file)
		}
	}
	return nil
}

// reference is a file that a source may depend on.
type reference struct {
	path     string
	beside   bool   // it may be relative to the file that names it
	searched bool   // it may be relative to the program's folder or an include folder
	spelled  string // how the source writes an absolute path, if it leaves out the ending
}

var (
	cInclude     = lazyregexp.New(`(?m)^\x{feff}?[ \t]*#[ \t]*include[ \t]*(["<])([^">\r\n]+)[">]`)
	pythonImport = lazyregexp.New(`(?m)(?:^\x{feff}?|[;:])[ \t]*(?:from[ \t]+([\pL\w.]+)[ \t]+)?import[ \t]*(\([^)]*\)|[\pL\w., \t*]+)`)
	jsImport     = lazyregexp.New(`\b(?:require|import|from)\s*\(?\s*['"](\.\.?/[^'"\n]+)['"]`)
	rustModule   = lazyregexp.New(`\bmod\s+(\w+)\s*;`)
	rustInclude  = lazyregexp.New(`(?:\binclude(?:_str|_bytes)?!\s*\(|#\[path\s*=)\s*"([^"\n]+)"`)
)

func references(language, name string, source []byte) []reference {
	switch language {
	case "python":
		return pythonReferences(source)
	case "javascript":
		return jsReferences(source)
	case "rust":
		return rustReferences(name, source)
	case "go", "java":
		return nil
	}
	return cReferences(source) // a header may have any name
}

func cReferences(source []byte) (refs []reference) {
	if !bytes.Contains(source, []byte("include")) {
		return nil
	}
	for _, m := range cInclude.FindAllSubmatch(source, -1) {
		quoted, header := m[1][0] == '"', string(m[2])
		// <queue> is never the file that queue.cpp was compiled to.
		if quoted || strings.ContainsAny(header, "./") {
			refs = append(refs, reference{path: header, beside: quoted, searched: true})
		}
	}
	return refs
}

func pythonReferences(source []byte) (refs []reference) {
	for _, m := range pythonImport.FindAllSubmatch(source, -1) {
		from := string(m[1])
		parent := strings.TrimLeft(from, ".")
		dots := len(from) - len(parent)
		for item := range strings.SplitSeq(strings.Trim(string(m[2]), "()"), ",") {
			module, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			dir := strings.Repeat("../", max(dots-1, 0))
			for part := range strings.FieldsFuncSeq(parent+"."+module, func(r rune) bool { return r == '.' }) {
				dir = path.Join(dir, part)
				for _, file := range []string{dir + ".py", dir + "/__init__.py"} {
					refs = append(refs, reference{path: file, beside: dots > 0, searched: dots == 0})
				}
			}
		}
	}
	return refs
}

func jsReferences(source []byte) (refs []reference) {
	for _, m := range jsImport.FindAllSubmatch(source, -1) {
		for _, ending := range []string{"", ".js", ".json", "/index.js"} {
			refs = append(refs, reference{path: string(m[1]) + ending, beside: true})
		}
	}
	return refs
}

func rustReferences(name string, source []byte) (refs []reference) {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	for _, m := range rustModule.FindAllSubmatch(source, -1) {
		for _, module := range []string{string(m[1]), stem + "/" + string(m[1])} {
			refs = append(refs, reference{path: module + ".rs", beside: true}, reference{path: module + "/mod.rs", beside: true})
		}
	}
	for _, m := range rustInclude.FindAllSubmatch(source, -1) {
		refs = append(refs, reference{path: string(m[1]), beside: true})
	}
	return refs
}

// compilationUnits lists the sources to hand to a C or C++ compiler: all but those that another includes.
func compilationUnits(p *model.Program) []string {
	var included, units []string
	for _, f := range p.Files {
		for _, ref := range cReferences(f.Data) {
			included = append(included, path.Join(path.Dir(f.Name), ref.path), path.Join(path.Dir(p.Main), ref.path))
		}
	}
	for _, f := range p.Files {
		language := languageOf(f.Name)
		if f.Name == p.Main || !f.Library && (language == "c" || language == p.Language) && !slices.Contains(included, f.Name) {
			units = append(units, f.Name)
		}
	}
	return units
}
