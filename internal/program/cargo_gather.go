package program

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
)

// cargoProject gathers one binary of a Cargo package, with the packages on this machine that it depends on.
type cargoProject struct {
	*project
	manifests map[string]*manifest // by folder; nil where there is none
	gathered  map[string]bool
}

func newCargoProject(pr *project) *cargoProject {
	c := &cargoProject{project: pr, manifests: map[string]*manifest{}, gathered: map[string]bool{}}
	pr.refersTo = c.includes
	return c
}

func (c *cargoProject) manifestIn(dir string) *manifest {
	m, known := c.manifests[dir]
	if !known {
		m = c.read(path.Join(dir, cargoManifest))
		c.manifests[dir] = m
	}
	return m
}

func (c *cargoProject) read(file string) *manifest {
	if !c.isFile(file) {
		return nil
	}
	data, err := fs.ReadFile(c.reader.fsys, file)
	c.fail(err)
	m, err := parseManifest(file, data)
	c.fail(err)
	return m
}

// packageOf is nil for a file in no package.
func (c *cargoProject) packageOf(file string) *manifest {
	for _, dir := range upFrom(path.Dir(file)) {
		if m := c.manifestIn(dir); m != nil {
			return m
		}
	}
	return nil
}

// gatherBinary takes a binary by its source. One that rustc can build alone is no project.
func (c *cargoProject) gatherBinary(file string) (main, name string, err error) {
	m := c.packageOf(file)
	if c.err != nil && strings.Contains(file, "/src/") {
		return "", "", c.err
	}
	if m == nil || c.binaries(m)[file] == "" {
		return "", "", errNoProject
	}
	hasDependencies := slices.ContainsFunc(m.needs(), func(d dependencies) bool { return len(d) > 0 })
	if !hasDependencies && !c.isFile(m.library()) && !c.isFile(m.buildScript()) {
		return "", "", errNoProject
	}
	return c.gather(m, file)
}

// gatherFolder takes the main binary of a package, or the only one of a workspace, and the folder's other files too.
func (c *cargoProject) gatherFolder(dir string) (main, name string, err error) {
	m := c.manifestIn(dir)
	if c.err != nil {
		return "", "", c.err
	}
	mains := c.mainBinaries(m)
	if len(mains) == 0 {
		for _, member := range c.members(m) {
			mains = append(mains, c.mainBinaries(member)...)
		}
	}
	switch {
	case len(mains) == 0:
		return "", "", c.noProgram(dir, "rust", "its Cargo.toml has no binary, such as src/main.rs")
	case len(mains) > 1:
		return "", "", severalPrograms(dir, "binaries", mains)
	}
	owner := c.packageOf(mains[0])
	if owner == nil || c.binaries(owner)[mains[0]] == "" {
		return "", "", fmt.Errorf("its binary %s lies outside its package, where pzl cannot build it", between(dir, mains[0]))
	}
	main, name, err = c.gather(owner, mains[0])
	c.keepFolder(m)
	return main, name, err
}

func (c *cargoProject) members(m *manifest) (members []*manifest) {
	if m.Workspace == nil {
		return nil
	}
	for _, pattern := range m.Workspace.Members {
		for _, dir := range c.glob(m.dir, pattern) {
			if member := c.manifestIn(dir); member != nil && member != m && m.holds(dir) && !slices.Contains(members, member) {
				members = append(members, member)
			}
		}
	}
	return members
}

// binaries names each source that cargo would build as one.
func (c *cargoProject) binaries(m *manifest) map[string]string {
	if m.Package == nil {
		return nil
	}
	found := map[string]string{path.Join(m.dir, "src/main.rs"): m.Package.Name}
	for _, entry := range c.entries(path.Join(m.dir, "src/bin")) {
		file := path.Join(m.dir, "src/bin", entry.Name())
		if name, isSource := strings.CutSuffix(entry.Name(), ".rs"); isSource && !isClutter(name) {
			found[file] = name
		} else {
			found[path.Join(file, "main.rs")] = name
		}
	}
	maps.DeleteFunc(found, func(file, name string) bool {
		declared := slices.IndexFunc(m.Bin, func(bin cargoTarget) bool { return bin.Name == name })
		return !c.isFile(file) || declared >= 0 && m.Bin[declared].Path != "" || declared < 0 && !*cmp.Or(m.Package.Autobins, new(true))
	})
	for _, bin := range m.Bin {
		if bin.Path != "" {
			found[path.Join(m.dir, bin.Path)] = bin.Name
		}
	}
	return found
}

// mainBinaries is the one binary that stands for a package, or else all of them.
func (c *cargoProject) mainBinaries(m *manifest) []string {
	binaries := c.binaries(m)
	for file, name := range binaries {
		if name == m.Package.DefaultRun || m.Package.DefaultRun == "" && file == path.Join(m.dir, "src/main.rs") {
			return []string{file}
		}
	}
	return slices.Collect(maps.Keys(binaries))
}

func (c *cargoProject) gather(m *manifest, file string) (main, name string, err error) {
	if !c.isFile(file) {
		return "", "", fmt.Errorf("its Cargo.toml names %s, and there is no such file", between(m.dir, file))
	}
	c.keepPackage(m)
	c.keep(file)
	root := workspaceOf(m, c.manifestIn)
	c.keepDependencies(root, root.overrides()...)
	// Cargo writes a lock file in every project, and one that pins nothing would make a version of that.
	lock := path.Join(root.dir, cargoLock)
	if data, err := fs.ReadFile(c.reader.fsys, lock); err == nil {
		if crates, err := pinnedCrates(data); err != nil || len(crates) > 0 {
			c.keep(lock)
		}
	}
	for _, dir := range append([]string{m.dir}, c.repositoryAbove(m.dir)...) {
		c.keepSettings(dir)
	}
	return file, c.binaries(m)[file], nil
}

// keepPackage leaves out the package's binaries and what lies beside src/, so that a scorer's version does not
// change with the inputs and outputs in its folder, nor one solution's with another.
func (c *cargoProject) keepPackage(m *manifest) {
	if c.gathered[m.dir] {
		return
	}
	c.gathered[m.dir] = true
	root := workspaceOf(m, c.manifestIn)
	c.roots = append(c.roots, m.dir, root.dir)
	c.keep(m.dir, cargoManifest)
	c.keep(root.dir, cargoManifest)
	c.keep(m.library())
	binaries := c.binaries(m)
	for _, file := range c.walk(path.Join(m.dir, "src"), cargoManifest) {
		if binaries[file] == "" && !isWithin(path.Join(m.dir, "src/bin"), file) {
			c.keepFound(file)
		}
	}
	c.keepDeclared(m, binaries)
	if c.isFile(m.buildScript()) {
		c.keepBuildInputs(m)
	}
	c.keepDependencies(m, m.needs()...)
	for _, table := range m.needs() {
		for name := range table {
			if table.field(name, "workspace") == true && root.Workspace != nil {
				c.keepDependencies(root, dependencies{name: root.Workspace.Dependencies[name]})
			}
		}
	}
}

// keepDeclared adds the targets that a manifest gives only by name. Cargo refuses it if it cannot find them.
func (c *cargoProject) keepDeclared(m *manifest, binaries map[string]string) {
	for file, name := range binaries {
		if name == m.Package.DefaultRun || slices.Contains(m.Bin, cargoTarget{Name: name}) {
			c.keep(file)
		}
	}
	for dir, targets := range map[string][]cargoTarget{"examples": m.Example, "tests": m.Test, "benches": m.Bench} {
		for _, target := range targets {
			if target.Path == "" {
				c.keep(m.dir, dir, target.Name+".rs")
				c.keep(m.dir, dir, target.Name, "main.rs")
			}
		}
	}
}

func (c *cargoProject) keepFolder(m *manifest) {
	for _, file := range c.walk(m.dir, cargoManifest) {
		if file != path.Join(m.dir, cargoLock) {
			c.keepFound(file)
		}
	}
}

var rustString = lazyregexp.New(`"(?:cargo::?rerun-if-changed=|\{\w*\}/)?([^"\n]+)"`)

// keepBuildInputs adds what a build script may read: its package, and whatever its text names.
func (c *cargoProject) keepBuildInputs(m *manifest) {
	c.keep(m.buildScript())
	c.keepFolder(m)
	for _, literal := range rustString.FindAllSubmatch(c.kept[m.buildScript()], -1) {
		named := path.Join(m.dir, string(literal[1]))
		// These change with every commit or build by hand.
		isRestless := slices.ContainsFunc(pathParts(between(m.dir, named)), func(part string) bool {
			return part == ".git" || part == "target" || part == cargoLock
		})
		if !isWithin(named, m.dir) && !isRestless {
			c.keepWhole(named)
		}
	}
}

func (c *cargoProject) keepDependencies(m *manifest, tables ...dependencies) {
	for _, table := range tables {
		for name := range table {
			spelled, isLocal := table.field(name, "path").(string)
			if dir, found := c.dependency(m.dir, spelled, cargoManifest); isLocal && found {
				c.keepPackage(c.manifestIn(dir))
			}
		}
	}
}

// keepSettings adds a folder's choice of compiler and flags, and the crates that those take from this machine.
func (c *cargoProject) keepSettings(dir string) {
	home, _ := os.UserHomeDir() // without one, no folder is it
	if cargoHome := filepath.Join(dir, ".cargo"); cargoHome == filepath.Join(home, ".cargo") || cargoHome == os.Getenv("CARGO_HOME") {
		return // those are the machine's settings, and may hold its secrets
	}
	for _, name := range []string{"rust-toolchain", "rust-toolchain.toml", ".cargo/config", ".cargo/config.toml"} {
		if c.isFile(dir, name) {
			c.keep(dir, name)
			c.roots = append(c.roots, dir)
		}
	}
	for _, name := range []string{".cargo/config", ".cargo/config.toml"} {
		config := c.read(path.Join(dir, name))
		if config == nil {
			continue
		}
		config.dir = dir
		c.keepDependencies(config, config.overrides()...)
		for _, source := range config.Source {
			if source.Directory != "" && !isAbs(source.Directory) {
				c.keepWhole(path.Join(dir, source.Directory))
			}
		}
	}
}

var (
	// packageInclude matches an include of a file by its place in the package.
	packageInclude = lazyregexp.New(`\binclude(?:_str|_bytes)?!\s*\(\s*concat!\s*\(\s*env!\s*\(\s*"CARGO_MANIFEST_DIR"\s*\)\s*,\s*"([^"\n]+)"`)
	inlineModule   = lazyregexp.New(`\bmod\s+(\w+)\s*\{`)
)

func (c *cargoProject) includes(file string, data []byte) (files []string) {
	if path.Ext(file) != ".rs" {
		return nil
	}
	dirs := []string{path.Dir(file)}
	for _, inline := range inlineModule.FindAllSubmatch(data, -1) {
		dirs = append(dirs, path.Join(path.Dir(file), string(inline[1])))
	}
	for _, ref := range rustReferences(file, data) {
		for _, dir := range dirs {
			if !isAbs(ref.path) { // that is a library
				files = append(files, path.Join(dir, ref.path))
			}
		}
	}
	for _, found := range packageInclude.FindAllSubmatch(data, -1) {
		if m := c.packageOf(file); m != nil {
			files = append(files, path.Join(m.dir, string(found[1])))
		}
	}
	return files
}
