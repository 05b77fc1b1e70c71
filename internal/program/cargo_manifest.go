package program

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

const (
	cargoManifest = "Cargo.toml"
	cargoLock     = "Cargo.lock"
	// vendorMark lies in the folder of each crate that `cargo vendor` has copied.
	vendorMark = ".cargo-checksum.json"
)

// manifest is as much of a Cargo.toml, or of a .cargo/config.toml, as says which files a build needs.
type manifest struct {
	dir string

	Package *struct {
		Name       string
		Build      any // a path, or false
		Workspace  string
		Autobins   *bool
		DefaultRun string `toml:"default-run"`
	}
	Workspace *struct {
		Members, Exclude []string
		Dependencies     dependencies
	}
	Lib                       *cargoTarget
	Bin, Example, Test, Bench []cargoTarget
	dependencyTables
	Target  map[string]dependencyTables
	Patch   map[string]dependencies
	Replace dependencies
	Source  map[string]struct{ Directory string }
}

type cargoTarget struct{ Name, Path string }

type dependencyTables struct {
	Dependencies dependencies
	Build        dependencies `toml:"build-dependencies"`
	// Dev are not built, but cargo reads their manifests.
	Dev dependencies `toml:"dev-dependencies"`
}

// dependencies has a version or a table for each name.
type dependencies map[string]any

func (d dependencies) field(name, key string) any {
	table, _ := d[name].(map[string]any)
	return table[key]
}

func parseManifest(file string, data []byte) (*manifest, error) {
	m := &manifest{dir: path.Dir(file)}
	err := toml.Unmarshal(withoutByteOrderMark(data), m)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		file = fmt.Sprintf("%s:%d", file, line)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", file, err)
	}
	return m, nil
}

func withoutByteOrderMark(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// needs lists the tables of the package's own dependencies, for every platform.
func (m *manifest) needs() (all []dependencies) {
	for _, tables := range append(slices.Collect(maps.Values(m.Target)), m.dependencyTables) {
		all = append(all, tables.Dependencies, tables.Build, tables.Dev)
	}
	return all
}

// overrides lists the tables that put other crates in the place of a registry's.
func (m *manifest) overrides() []dependencies {
	return append(slices.Collect(maps.Values(m.Patch)), m.Replace)
}

// library and buildScript are where those would be. There may be no such file.
func (m *manifest) library() string {
	return path.Join(m.dir, cmp.Or(cmp.Or(m.Lib, &cargoTarget{}).Path, "src/lib.rs"))
}

func (m *manifest) buildScript() string {
	if m.Package == nil || m.Package.Build == false {
		return ""
	}
	named, _ := m.Package.Build.(string)
	return path.Join(m.dir, cmp.Or(named, "build.rs"))
}

// holds reports whether m is a workspace that does not exclude a folder below it.
func (m *manifest) holds(dir string) bool {
	covers := func(named string) bool { return isWithin(path.Join(m.dir, named), dir) }
	return m.Workspace != nil && (!slices.ContainsFunc(m.Workspace.Exclude, covers) || slices.ContainsFunc(m.Workspace.Members, covers))
}

// workspaceOf finds the manifest at the root of a package's workspace, which may be its own. read is nil for a folder with none.
func workspaceOf(m *manifest, read func(dir string) *manifest) *manifest {
	if m.Package != nil && m.Package.Workspace != "" {
		return cmp.Or(read(path.Join(m.dir, m.Package.Workspace)), m)
	}
	for _, dir := range upFrom(m.dir) {
		if above := read(dir); above != nil && above.holds(m.dir) {
			return above
		}
	}
	return m
}

// pinnedCrates lists those in a Cargo.lock that come from a registry or a repository.
func pinnedCrates(lock []byte) (crates []lockedCrate, err error) {
	var parsed struct{ Package []lockedCrate }
	err = toml.Unmarshal(lock, &parsed)
	return slices.DeleteFunc(parsed.Package, func(c lockedCrate) bool { return c.Source == "" }), err
}

type lockedCrate struct{ Name, Version, Source string }
