// Package layout holds the tests of the tree's shape and of its exported names. It has no code to import.
// The direction of direct imports is the linter's to check: see depguard in .golangci.yml.
package layout

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const root = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// want compares what a check has found, in any order, with what it should.
func want(t *testing.T, found []string, expected ...string) {
	t.Helper()
	slices.Sort(found)
	if !slices.Equal(found, expected) {
		t.Errorf("found:\n%s\nwant:\n%s", strings.Join(found, "\n"), strings.Join(expected, "\n"))
	}
}

// goFiles lists the Go files of every system, tests included, with slashes and relative to dir.
func goFiles(t *testing.T, dir string) (files []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			files = append(files, path)
		}
		return nil
	}))
	return files
}

func load(t *testing.T, dir string, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	goFiles(t, dir) // the test cache does not see what go list reads, and would keep a stale pass
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | mode}, patterns...)
	must(t, err)
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatalf("cannot load %s", patterns)
	}
	return loaded
}

// madeUp writes a module called pzl, with a package for each folder's declarations.
func madeUp(t *testing.T, declarations map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module pzl\ngo 1.26\n"), 0o644))
	for folder, text := range declarations {
		must(t, os.MkdirAll(filepath.Join(dir, folder), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, folder, "a.go"), []byte("package "+filepath.Base(folder)+"\n"+text), 0o644))
	}
	return dir
}
