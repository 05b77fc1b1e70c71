package layout

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// strayFiles lists the module's Go files that are outside its fixed top-level folders.
func strayFiles(t *testing.T, dir string) []string {
	t.Helper()
	return slices.DeleteFunc(goFiles(t, dir), func(file string) bool {
		for folder := path.Dir(file); strings.HasPrefix(folder, "examples/"); folder = path.Dir(folder) {
			if _, err := os.Stat(filepath.Join(dir, folder, "go.mod")); err == nil {
				return true
			}
		}
		top, _, _ := strings.Cut(file, "/")
		return slices.Contains([]string{"cmd", "engine", "importer", "migrations", "store", "internal"}, top)
	})
}

func TestTheTopLevelIsFixed(t *testing.T) {
	want(t, strayFiles(t, root))
}

func TestAStrayPackageIsFound(t *testing.T) {
	dir := madeUp(t, map[string]string{"store/model": "", "util": "", "examples/loose": "", "examples/library": ""})
	must(t, os.WriteFile(filepath.Join(dir, "examples/library/go.mod"), []byte("module library\n"), 0o644))
	want(t, strayFiles(t, dir), "examples/loose/a.go", "util/a.go")
}

// routesToStore gives a chain of imports for each of a worker's packages that depends on store.
func routesToStore(t *testing.T, dir string) (found []string) {
	t.Helper()
	workers := load(t, dir, packages.NeedImports|packages.NeedDeps, "./internal/cluster/...", "./internal/judge/...")
	routes := map[string]string{"pzl/store": "pzl/store"}
	for p := range packages.Postorder(workers) {
		for imported := range p.Imports {
			if route, ok := routes[imported]; ok {
				routes[p.PkgPath] = p.PkgPath + " → " + route
			}
		}
		if route, ok := routes[p.PkgPath]; ok && slices.Contains(workers, p) {
			found = append(found, route)
		}
	}
	return found
}

func TestAWorkerNeedsNoStore(t *testing.T) {
	want(t, routesToStore(t, root))
}

func TestAnIndirectImportOfStoreIsFound(t *testing.T) {
	dir := madeUp(t, map[string]string{
		"store": "", "store/model": "", "importer": `import _ "pzl/store"`,
		"internal/cluster": `import _ "pzl/importer"`, "internal/judge": `import _ "pzl/store/model"`,
	})
	want(t, routesToStore(t, dir), "pzl/internal/cluster → pzl/importer → pzl/store")
}
