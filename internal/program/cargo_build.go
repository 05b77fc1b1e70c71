package program

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// keptManifest is nil for a folder of the program that has none.
func (b *builder) keptManifest(dir string) *manifest {
	if m := keptPackage(b.Program, path.Join(dir, cargoManifest)); m.dir == dir {
		return m
	}
	return nil
}

// keptPackage is the manifest above a kept file, and an empty one if there is none.
func keptPackage(p *model.Program, file string) *manifest {
	f, _ := keptAbove(p, path.Dir(file), cargoManifest)
	m, _ := parseManifest(f.Name, f.Data) // cargo reports a bad one
	return m
}

// arrangeCargo makes the build's copy of a workspace forget the members that are not kept.
func (b *builder) arrangeCargo() {
	own := keptPackage(b.Program, b.Main)
	root := workspaceOf(own, b.keptManifest)
	at := slices.IndexFunc(b.Files, func(f model.ProgramFile) bool { return f.Name == path.Join(root.dir, cargoManifest) })
	var whole map[string]any
	if root.Workspace == nil || toml.Unmarshal(withoutByteOrderMark(b.Files[at].Data), &whole) != nil {
		return
	}
	workspace, ok := whole["workspace"].(map[string]any)
	if !ok {
		return
	}
	workspace["members"] = []string{between(root.dir, own.dir)}
	delete(workspace, "default-members")
	isUsed := root.dir == own.dir || slices.ContainsFunc(b.Files, func(f model.ProgramFile) bool { return f.Name == root.library() })
	// The root's own package stays, since its edition chooses the resolver, but with nothing to look for.
	if about, ok := whole["package"].(map[string]any); ok && !isUsed {
		maps.DeleteFunc(about, func(key string, _ any) bool {
			return !slices.Contains([]string{"name", "version", "edition", "resolver"}, key)
		})
		maps.DeleteFunc(whole, func(key string, _ any) bool {
			return !slices.Contains([]string{"cargo-features", "package", "workspace", "profile", "patch", "replace"}, key)
		})
		whole["lib"] = map[string]any{"name": "unused", "path": "unused.rs"}
	}
	if data, err := toml.Marshal(whole); err == nil {
		b.Files = slices.Clone(b.Files)
		b.Files[at].Data = data
	}
}

// projectKey is the same for all versions of a package that can share compiled crates. It comes from the kept files
// alone, as a worker has no more. Cargo never looks for an edit in a vendored crate, so those count too.
func (b *builder) projectKey() string {
	key := model.Program{Language: cargo}
	if about := keptPackage(b.Program, b.Main).Package; about != nil {
		key.Main = about.Name
	}
	vendored := map[string]bool{}
	for _, f := range b.Files {
		if path.Base(f.Name) == vendorMark {
			vendored[path.Dir(f.Name)] = true
		}
	}
	key.Files = filter(b.Files, func(f model.ProgramFile) bool {
		return slices.ContainsFunc(upFrom(f.Name), func(dir string) bool { return vendored[dir] })
	})
	return key.Digest()
}

// namesItsFolder reports whether the binary may look in its package's folder as it runs.
func (b *builder) namesItsFolder() bool {
	return slices.ContainsFunc(b.Files, func(f model.ProgramFile) bool {
		return path.Ext(f.Name) == ".rs" && bytes.Contains(packageInclude.ReplaceAll(f.Data, nil), []byte(`env!("CARGO_MANIFEST_DIR")`)) &&
			f.Name != keptPackage(b.Program, f.Name).buildScript()
	})
}

// compileWithCargo builds in the project's workshop, and takes the binary out before another version can replace it.
func (b *builder) compileWithCargo(ctx context.Context) (_ reading, err error) {
	var shop *workshop
	if b.isConfined() { // a shared one holds other programs' code, and would keep whatever this build did to it
		shop, err = temporaryWorkshop()
	} else {
		shop, err = openWorkshop(ctx, b.projectKey())
	}
	if err != nil {
		return reading{}, err
	}
	defer func() { err = errors.Join(err, shop.close()) }()
	sources := shop.sources()
	if b.namesItsFolder() { // where it must find this version's files, and not the next one's
		sources = b.dir()
	}
	if err := shop.adopt(b.settingsDigest()); err != nil {
		return reading{}, fmt.Errorf("preparing a build: %w", err)
	}
	if err := shop.lay(b.Program, sources); err != nil {
		return reading{}, fmt.Errorf("preparing a build: %w", err)
	}
	own := keptPackage(b.Program, b.Main)
	argv := append(b.expand(b.build, ""), "--quiet", "--color=never", "--target-dir", shop.target(), "--message-format=json-render-diagnostics")
	argv = withEnv([]string{"CARGO_BUILD_BUILD_DIR=" + shop.target()}, argv)
	limits := buildLimits
	limits.OutputMB = 16 // there is a message for each crate
	spec := process.Spec{Argv: argv, Dir: filepath.Join(sources, own.dir), Writable: []string{shop.dir, b.root}, Limits: limits, MergeStderr: true}
	if b.isConfined() {
		if err := confineCargo(&spec, filepath.Join(shop.dir, "cargo")); err != nil {
			return reading{}, fmt.Errorf("preparing a build: %w", err)
		}
	}
	o, err := b.start(ctx, spec)
	if err != nil {
		return reading{}, err
	}
	defer process.Discard(o.Output)
	binary, said, err := b.readCargoOutput(o.Output)
	if err != nil {
		return reading{}, err
	}
	if o.Verdict != 0 || binary == "" || !isWithin(shop.target(), binary) { // a macro can print what cargo would
		said = strings.ReplaceAll(said, sources+string(filepath.Separator), "")
		return reading{}, b.failure(cmp.Or(o.Message, "cargo named no executable"), said)
	}
	read := b.cargoReading(binary, sources, shop.target())
	read.Unpinned = b.unpinned(filepath.Join(sources, workspaceOf(own, b.keptManifest).dir, cargoLock))
	// Cargo would watch a file outside by its time alone.
	if len(read.Outside) > 0 {
		if err := scratch.RemoveAll(shop.sources()); err != nil {
			return reading{}, err
		}
	}
	data, err := os.ReadFile(binary)
	if err != nil {
		return reading{}, err
	}
	return read, imageEntry{mode: 0o755, data: data}.write(b.out(), b.root, b.root)
}

// readCargoOutput parts cargo's messages for programs from those for people.
// Unlike a path that pzl worked out, the binary that they name cannot be left over from another build.
func (b *builder) readCargoOutput(output model.Content) (binary, said string, err error) {
	text := output.Bytes
	if output.Large != nil {
		if text, err = os.ReadFile(output.Large.Path); err != nil {
			return "", "", err
		}
	}
	var rest strings.Builder
	for line := range bytes.Lines(text) {
		var message struct {
			Reason, Executable string
			Target             struct{ Name string }
		}
		if json.Unmarshal(line, &message) != nil || message.Reason == "" {
			rest.Write(line)
		} else if message.Executable != "" && message.Target.Name == b.Entry {
			binary = message.Executable
		}
	}
	return binary, rest.String(), nil
}

// cargoReading is what the list beside a binary has of the sources that are not generated, as if they lay in b's folder.
func (b *builder) cargoReading(binary, sources, target string) reading {
	rules, err := os.ReadFile(strings.TrimSuffix(binary, ".exe") + ".d")
	if err != nil {
		return reading{}
	}
	var files []string
	for _, file := range prerequisites(string(rules)) {
		if below, inside := strings.CutPrefix(file, sources+string(filepath.Separator)); inside {
			files = append(files, filepath.Join(b.dir(), below))
		} else if !isWithin(target, file) {
			files = append(files, file)
		}
	}
	return b.readingOf(files)
}

// unpinned lists the crates whose versions cargo had to choose, by the lock file that it left.
func (b *builder) unpinned(lock string) (names []string) {
	kept, _ := keptAbove(b.Program, path.Dir(b.Main), cargoLock)
	before, _ := pinnedCrates(kept.Data) // cargo has read both, and a missing one pins nothing
	data, _ := os.ReadFile(lock)
	after, _ := pinnedCrates(data)
	for _, crate := range after {
		if !slices.Contains(before, crate) {
			names = append(names, crate.Name)
		}
	}
	return names
}
