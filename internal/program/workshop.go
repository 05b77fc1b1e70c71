package program

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"pzl/internal/scratch"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"

	"github.com/gofrs/flock"
)

// workshopsKept bounds the cache: a project's compiled dependencies often take hundreds of megabytes.
const workshopsKept = 8

// workshop is where cargo builds all versions of one project, one at a time, so that each reuses the crates of the last.
// Cargo tells a changed source by its time alone. The workshop makes that safe, by comparing content.
type workshop struct {
	dir  string
	lock *flock.Flock // nil for a temporary one, in a sandbox or where the cache cannot be written
	laid *model.Program
}

func (w *workshop) sources() string { return filepath.Join(w.dir, "files") }
func (w *workshop) target() string  { return filepath.Join(w.dir, "target") }

func openWorkshop(ctx context.Context, key string) (*workshop, error) {
	cache, err := CacheDir()
	parent := filepath.Join(cache, "projects")
	if err == nil && os.MkdirAll(parent, 0o700) == nil {
		dir := filepath.Join(parent, key[:32])
		lock := flock.New(dir + ".lock")
		_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
		if err == nil && os.MkdirAll(dir, 0o700) == nil && os.Chtimes(dir, time.Time{}, time.Now()) == nil {
			removeOldWorkshops(parent)
			return &workshop{dir: dir, lock: lock, laid: &model.Program{}}, nil
		}
		if err := errors.Join(ctx.Err(), lock.Close()); err != nil {
			return nil, err
		}
	}
	return temporaryWorkshop()
}

func temporaryWorkshop() (*workshop, error) {
	dir, err := scratch.Dir("project")
	return &workshop{dir: dir}, err
}

// removeOldWorkshops passes over those in use. Their locks stay, since another process may be waiting for one.
func removeOldWorkshops(parent string) {
	for _, dir := range beyondNewest(parent, workshopsKept) {
		lock := flock.New(dir + ".lock")
		if free, _ := lock.TryLock(); free {
			_ = scratch.RemoveAll(dir)
		}
		_ = lock.Close()
	}
}

// adopt has the local crates built again if the environment's settings are not those of the last build.
// A build script or a macro may read a variable without telling cargo.
func (w *workshop) adopt(settings string) error {
	file := filepath.Join(w.dir, "settings")
	if last, err := os.ReadFile(file); err == nil && string(last) == settings {
		return nil
	}
	if err := scratch.RemoveAll(w.sources()); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(settings), 0o600)
}

// lay puts a program's files in dir, which is the workshop's own or an empty one. Each file that
// cargo has to read again is then newer than all that it has built, whatever the clock has done.
func (w *workshop) lay(p *model.Program, dir string) error {
	w.laid = p
	stale, extra := differences(p, dir)
	// A build script or a macro may read any file without telling cargo, so only a source is left for it to follow.
	isData := func(name string) bool { return path.Ext(name) != ".rs" && path.Base(name) != cargoLock }
	if dir != w.sources() || slices.ContainsFunc(slices.Concat(stale, extra), isData) {
		if err := scratch.RemoveAll(w.sources()); err != nil {
			return err
		}
		stale, extra = differences(p, dir)
	}
	// The binary itself is never taken on trust.
	stale = slices.Concat(stale, scriptsThatMayRead(p, slices.Concat(stale, extra)), []string{p.Main})
	for _, name := range extra {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	built := newestBelow(w.target())
	for _, f := range p.Files {
		if !slices.Contains(stale, f.Name) {
			continue
		}
		if err := writeAfter(built, f, dir); err != nil {
			return err
		}
	}
	return nil
}

var rustReads = lazyregexp.New(`\b(fs::read|read_to_string|read_dir|File::open|Command::new)`)

// scriptsThatMayRead lists the build scripts that read files, in the packages of some changed ones.
func scriptsThatMayRead(p *model.Program, changed []string) (scripts []string) {
	for _, f := range p.Files {
		if path.Ext(f.Name) != ".rs" || !rustReads.Match(f.Data) {
			continue
		}
		m := keptPackage(p, f.Name)
		if f.Name == m.buildScript() && slices.ContainsFunc(changed, func(name string) bool { return path.Ext(name) == ".rs" && isWithin(m.dir, name) }) {
			scripts = append(scripts, f.Name)
		}
	}
	return scripts
}

func writeAfter(built time.Time, f model.ProgramFile, dir string) error {
	file := filepath.Join(dir, filepath.FromSlash(f.Name))
	if err := WriteFiles(&model.Program{Files: []model.ProgramFile{f}}, dir); err != nil {
		return err
	}
	if info, err := os.Stat(file); err != nil || info.ModTime().After(built) {
		return err
	}
	const coarsestClock = 2 * time.Second
	return os.Chtimes(file, time.Time{}, built.Add(coarsestClock))
}

// differences names the files of a program that dir does not have just so, and those that only dir has.
func differences(p *model.Program, dir string) (stale, extra []string) {
	own := map[string]bool{}
	for _, f := range p.Files {
		own[f.Name] = true
		if data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(f.Name))); err != nil || !bytes.Equal(data, f.Data) {
			stale = append(stale, f.Name)
		}
	}
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error { // a missing folder has nothing extra
		if name := between(dir, file); err == nil && !entry.IsDir() && !own[name] {
			extra = append(extra, name)
		}
		return nil
	})
	return stale, extra
}

func newestBelow(dir string) (newest time.Time) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // before the first build there is none
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
		return nil
	})
	return newest
}

func (w *workshop) close() (err error) {
	if w.lock == nil {
		return scratch.RemoveAll(w.dir)
	}
	// A build script that writes among the sources has to run again for the next version.
	stale, extra := differences(w.laid, w.sources())
	if slices.ContainsFunc(slices.Concat(stale, extra), func(name string) bool { return path.Base(name) != cargoLock }) {
		err = scratch.RemoveAll(w.sources())
	}
	return errors.Join(err, w.lock.Close())
}
