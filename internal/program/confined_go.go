package program

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"pzl/internal/process"
	"pzl/internal/text/lazyregexp"
)

var standardImport = lazyregexp.New(`^[a-z][a-z0-9/]*$`)

// confineGo gives a confined build a cache of its own in dir. The user's holds other programs' compiled code, and
// what one build wrote to a shared one, the next would link.
func (b *builder) confineGo(ctx context.Context, spec *process.Spec, dir string) error {
	offline := []string{"GOPROXY=off", "GOTOOLCHAIN=local"}
	spec.Env, spec.Writable = slices.Concat(spec.Env, offline, []string{"GOCACHE=" + dir}), append(spec.Writable, dir)
	if b.tool == "" {
		return nil
	}
	if b.Language == goModule {
		ask := exec.CommandContext(ctx, b.tool, "env", "GOMODCACHE")
		ask.Dir, ask.Env = "/", append(process.Environment(), offline...)
		if out, err := ask.Output(); err == nil { // or else the build says which module it lacks
			modules := strings.TrimSpace(string(out))
			spec.Env, spec.Readable = append(spec.Env, "GOMODCACHE="+modules), append(spec.Readable, modules)
		}
	}
	standard, err := b.lendStandardLibrary(ctx, offline, dir)
	if standard != "" {
		spec.Readable = append(spec.Readable, standard)
	}
	return err
}

// lendStandardLibrary spares each build the ten seconds that compiling the standard library takes. It compiles the
// packages that are needed into a cache that no program's code ever reaches, and fills dir with links to that.
// It returns that cache, or nothing if there is nowhere to keep it.
func (b *builder) lendStandardLibrary(ctx context.Context, env []string, dir string) (string, error) {
	cache, err := CacheDir()
	shared := filepath.Join(cache, "go-standard")
	if err != nil || os.MkdirAll(shared, 0o700) != nil {
		return "", nil // the build compiles them itself
	}
	lock := flock.New(shared + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", ctx.Err()
	}
	defer lock.Close()
	argv := slices.Concat([]string{b.tool, "list", "-e", "-export", "-deps"}, b.goPathFlags(), b.standardImports())
	o, err := b.start(ctx, process.Spec{Argv: argv, Env: append(slices.Clone(env), "GOCACHE="+shared), Writable: []string{shared}, Limits: buildLimits})
	if err != nil || o.Verdict != 0 {
		return "", err
	}
	parts, err := os.ReadDir(shared)
	for _, part := range parts {
		if part.IsDir() {
			err = errors.Join(err, linkEntries(filepath.Join(shared, part.Name()), filepath.Join(dir, part.Name())))
		}
	}
	return shared, err
}

func (b *builder) standardImports() []string {
	imports := []string{"runtime"}
	for _, f := range b.Files {
		if path.Ext(f.Name) != ".go" || strings.HasSuffix(f.Name, "_test.go") {
			continue
		}
		for _, imported := range goImports(f.Data) {
			if imported == "C" {
				imports = append(imports, "runtime/cgo", "syscall")
			} else if standardImport.MatchString(imported) && !slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, imported) { // those are patterns
				imports = append(imports, imported)
			}
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

// linkEntries makes a folder of links to all that another holds.
func linkEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil || len(entries) == 0 {
		return err
	}
	err = os.MkdirAll(to, 0o700)
	for _, entry := range entries {
		err = errors.Join(err, os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
	}
	return err
}
