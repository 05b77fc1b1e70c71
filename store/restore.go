package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"pzl/internal/scratch"
	"pzl/migrations"
	"pzl/store/model"
)

// Restore makes the archive at path a copy of a backup, in one step. It refuses a backup that does not
// verify, with ErrDamaged, and an archive that is in use. It returns the new name of what was at path, if anything was.
func Restore(ctx context.Context, backup, path string) (aside string, err error) {
	target := &Store{name: path}
	if target.path, err = resolve(path); err != nil {
		return "", err
	}
	if info, err := os.Stat(target.path); err == nil && !info.Mode().IsRegular() {
		return "", model.Inputf("%s is not a file, so it cannot be an archive; name one with option Path", path)
	}
	if sameFile(backup, target.path) {
		return "", model.Inputf("%s is the archive itself; name the backup, and the archive to replace with option Path", backup)
	}
	if err := target.whileUnused(func() error { return nil }); err != nil {
		return "", err
	}
	unfinished := scratch.Unfinished(target.path)
	defer os.Remove(unfinished)
	if err := target.copyVerified(ctx, backup, unfinished); err != nil {
		if corrupt, ok := errors.AsType[corruptError](err); ok { // its advice is to restore a backup
			err = fmt.Errorf("%s %w (%s), so %s was left as it is", backup, ErrDamaged, corrupt.cause, path)
		}
		return "", err
	}
	copyMode(backup, unfinished)
	// With its log folded in, the old archive is whole until the moment that it is replaced.
	// One that is too damaged to open has its log set aside with it.
	target.foldLog(ctx)
	copyMode(target.path, unfinished)
	err = target.whileUnused(func() error {
		if aside, err = target.setAside(); err != nil {
			return err
		}
		return os.Rename(unfinished, target.path)
	})
	return aside, err
}

// foldLog relies on the last connection to do that as it closes. It does not upgrade an older archive, as Open would.
func (s *Store) foldLog(ctx context.Context) {
	s.scripts, _ = readMigrations(migrations.Files) // without them the file passes for too new, and is left alone
	if file, err := s.inspect(); err == nil && !file.empty && exists(s.path+"-wal") {
		db := connect(s.path, "mode=rw", patient, queryOnly)
		_, _ = db.ExecContext(ctx, "PRAGMA user_version")
		_ = db.Close()
	}
}

// copyMode keeps a private archive private, and a shared one shared. Not every file system has modes.
func copyMode(from, to string) {
	if info, err := os.Stat(from); err == nil {
		_ = os.Chmod(to, info.Mode().Perm()|0o600)
	}
}

// copyVerified checks the copy and not the backup, since the copy is what will be used.
func (s *Store) copyVerified(ctx context.Context, backup, to string) error {
	source, err := Open(ctx, backup, Options{Untouched: true})
	if err != nil {
		return err
	}
	err = errors.Join(copyPages(ctx, source.reader, to), source.Close())
	if isReadOnly(err) || isFull(err) {
		return s.explain(err)
	} else if err != nil {
		return source.explain(err)
	}
	copied, err := Open(ctx, to, Options{})
	if err != nil {
		return err
	}
	copied.name = backup
	problems, err := copied.Verify(ctx)
	err = errors.Join(err, copied.Close())
	if err == nil && len(problems) > 0 {
		return fmt.Errorf("%s %w, so %s was left as it is:\n  %s", backup, ErrDamaged, s.name, strings.Join(problems, "\n  "))
	}
	return err
}

// whileUnused keeps every other process out of the archive during change, and fails if one has it open.
func (s *Store) whileUnused(change func() error) error {
	opening.Lock()
	defer opening.Unlock()
	inUse := isHeld(s.path)
	// A process whose archive has been deleted under it still holds the log's index.
	for _, file := range []string{s.path, s.path + "-shm"} {
		if inUse {
			break
		}
		unlock, free, err := lockOut(file)
		if err != nil {
			return fmt.Errorf("cannot tell whether %s is in use: %w", s.name, err)
		}
		defer unlock()
		inUse = !free
	}
	if inUse {
		return model.Inputf("%s is in use by another process, such as a run or `pzl serve`; stop that first", s.name)
	}
	return change()
}

// setAside gives the archive a second name, and moves its side files to that.
func (s *Store) setAside() (aside string, err error) {
	name := asideName(s.path, "replaced")
	if exists(s.path) {
		aside = name
		if os.Link(s.path, name) != nil {
			err = copyFile(s.path, name)
		}
	}
	for _, suffix := range logSuffixes {
		if err == nil && exists(s.path+suffix) {
			if aside == "" {
				aside = name + suffix
			}
			err = os.Rename(s.path+suffix, name+suffix)
		}
	}
	if err == nil && exists(s.path+"-shm") {
		err = os.Remove(s.path + "-shm") // only an index of the log
	}
	return aside, err
}

// copyFile is for file systems without hard links.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
