package runner

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// enginesInFolder reads every solution below dir: source files, and executables that have no source of the same name.
// A file that another one includes or imports is part of that solution, not one itself.
func enginesInFolder(ctx context.Context, archive *store.Store, dir string, fence program.Options) (entries []candidate, unreadable []Outcome, err error) {
	sources, executables, err := listFolder(dir)
	if err != nil {
		return nil, nil, model.Inputf("option Folder: %w", err)
	}
	fence.Rivals = naming.Origin(dir)
	for _, file := range slices.Sorted(slices.Values(append(executables, sources...))) {
		isSource := slices.Contains(sources, file)
		if !isSource && slices.ContainsFunc(sources, func(source string) bool { return naming.Stem(source) == naming.Stem(file) }) {
			continue
		}
		switch entry, err := fileEngine(ctx, archive, "", file, fence); {
		case err == nil:
			entries = append(entries, entry)
		case !model.IsInput(err):
			return nil, nil, err
		case isSource: // some file systems mark every file executable
			unreadable = append(unreadable, Outcome{Label: file, Err: err})
		}
	}
	all := slices.Clone(entries)
	entries = slices.DeleteFunc(entries, func(e candidate) bool { return slices.ContainsFunc(all, e.isPartOf) })
	if entries, err = joinFragments(ctx, archive, entries, fence); err != nil {
		return nil, nil, err
	}
	if entries, err = joinGoModules(ctx, archive, dir, entries, fence); err != nil {
		return nil, nil, err
	}
	if err := showLanguages(ctx, archive, entries, unreadable); err != nil {
		return nil, nil, err
	}
	for i := range entries {
		entries[i].nameFrom(dir)
	}
	if len(entries)+len(unreadable) == 0 {
		return nil, nil, model.Inputf("%s holds no source file or executable to run", dir)
	}
	return entries, unreadable, nil
}

// joinFragments replaces the Go or Java files of a folder by the folder, where just one of them has a main function.
// The label of each entry is still its path.
func joinFragments(ctx context.Context, archive *store.Store, entries []candidate, fence program.Options) ([]candidate, error) {
	for _, fragment := range slices.Clone(entries) {
		if !program.IsFragment(fragment.program) {
			continue
		}
		dir := filepath.Dir(fragment.label)
		isSibling := func(e candidate) bool {
			return filepath.Dir(e.label) == dir && e.program.Language == fragment.program.Language
		}
		mains := slices.DeleteFunc(slices.Clone(entries), func(e candidate) bool { return !isSibling(e) || program.IsFragment(e.program) })
		if len(mains) != 1 {
			continue
		}
		switch whole, err := fileEngine(ctx, archive, "", dir, fence); {
		case err == nil && whole.program.Main == mains[0].program.Main:
			first := slices.IndexFunc(entries, isSibling)
			entries = slices.Insert(slices.DeleteFunc(entries, isSibling), first, whole)
		case err != nil && !model.IsInput(err):
			return nil, err
		}
	}
	return entries, nil
}

// joinGoModules replaces the packages of a Go module below dir by the module, where just one of them is a program.
func joinGoModules(ctx context.Context, archive *store.Store, dir string, entries []candidate, fence program.Options) ([]candidate, error) {
	var modules []string
	for _, e := range entries {
		if module := goModuleOf(e.label, dir); module != "" && e.program.Language == "go" && program.IsFragment(e.program) {
			modules = append(modules, module)
		}
	}
	for _, module := range slices.Compact(slices.Sorted(slices.Values(modules))) {
		isPart := func(e candidate) bool { return path.Ext(e.program.Main) == ".go" && naming.Holds(module, e.label) }
		mains := slices.DeleteFunc(slices.Clone(entries), func(e candidate) bool { return !isPart(e) || program.IsFragment(e.program) })
		if len(mains) != 1 {
			continue
		}
		whole, err := fileEngine(ctx, archive, "", module, fence)
		switch {
		case err == nil && path.Ext(whole.program.Main) == ".go":
			first := slices.IndexFunc(entries, isPart)
			entries = slices.Insert(slices.DeleteFunc(entries, isPart), first, whole)
		case err != nil && !model.IsInput(err):
			return nil, err
		}
	}
	return entries, nil
}

// goModuleOf is the nearest folder above a file that has a go.mod. It is empty unless that lies below dir, which is everyone's.
func goModuleOf(file, dir string) string {
	for folder := filepath.Dir(file); !naming.Holds(folder, dir) && naming.Holds(dir, folder); folder = filepath.Dir(folder) {
		if naming.Exists(filepath.Join(folder, "go.mod")) {
			return folder
		}
	}
	return ""
}

// showLanguages names new engines by their extensions too, where a folder has solutions that differ only in those.
func showLanguages(ctx context.Context, archive *store.Store, entries []candidate, unreadable []Outcome) error {
	stemOf := func(file string) string { return filepath.Join(filepath.Dir(file), naming.Stem(filepath.Base(file))) }
	namesakes := make(map[string]int)
	for _, e := range entries {
		namesakes[stemOf(e.label)]++
	}
	for _, o := range unreadable {
		namesakes[stemOf(o.Label)]++
	}
	for i, e := range entries {
		names := naming.WithExtension(e.label)
		if namesakes[stemOf(e.label)] < 2 || len(names) == 0 {
			continue
		}
		kept, err := e.name(ctx, archive)
		if err != nil {
			return err
		}
		if at := slices.Index(e.pending.Names, strings.ReplaceAll(names[0], "@", "_")); kept == "" && at >= 0 {
			entries[i].pending.Names = e.pending.Names[at:]
		}
	}
	return nil
}

// nameFrom names a new engine by its whole path below dir, so that the first student's is ana/sol and not just sol.
func (e *candidate) nameFrom(dir string) {
	rel, err := filepath.Rel(dir, e.label)
	if err != nil {
		return
	}
	depth := strings.Count(filepath.ToSlash(rel), "/")
	if i := slices.IndexFunc(e.pending.Names, func(name string) bool { return strings.Count(name, "/") >= depth }); i >= 0 {
		e.pending.Names = e.pending.Names[i:]
	}
}

// otherLanguages are sources that pzl cannot build by itself, and so must report.
var otherLanguages = []string{".swift", ".ts", ".lua"}

func listFolder(dir string) (sources, executables []string, err error) {
	// With the separator, a link to a folder is followed.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case filepath.Clean(file) == filepath.Clean(dir):
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" || entry.Name() == "node_modules":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case program.IsSource(file) || filepath.Ext(file) == ".sh" || filepath.Ext(file) == ".bash" || slices.Contains(otherLanguages, filepath.Ext(file)):
			sources = append(sources, file)
		default:
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
				executables = append(executables, file)
			}
		}
		return nil
	})
	return sources, executables, err
}

func (e candidate) isPartOf(other candidate) bool {
	if len(other.program.Files) <= len(e.program.Files) {
		return false
	}
	var own []byte
	for _, file := range e.program.Files {
		if file.Name == e.program.Main {
			own = file.Data
		}
	}
	for _, file := range other.program.Files {
		if file.Name != other.program.Main && path.Base(file.Name) == path.Base(e.program.Main) && bytes.Equal(file.Data, own) {
			return true
		}
	}
	return false
}
