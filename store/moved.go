package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"pzl/internal/scratch"
)

// ErrMoved matches the error of writing to an archive that was moved, replaced or removed while it was open.
var ErrMoved = errors.New("was moved, replaced or removed while it was in use")

func (s *Store) moved() error { return fmt.Errorf("%s %w", s.name, ErrMoved) }

func (s *Store) hasMoved() bool {
	if s.file == nil {
		return false
	}
	now, err := os.Stat(s.path)
	return errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(s.file, now)
}

// rescueIfMoved saves what the writer's connection still sees. The latest commits are in the log, which stayed
// behind. Folding that into the moved file could corrupt it, if another process has opened it under its new name.
func (s *Store) rescueIfMoved() error {
	if !s.hasMoved() {
		return nil
	}
	defer func() { s.file = nil }()
	connected := s.writer
	if !s.wrote.Load() {
		connected = s.reader
		if sizeOf(s.path+"-wal") == 0 {
			return nil
		}
	}
	rescued := asideName(s.path, "rescued")
	unfinished := scratch.Unfinished(rescued)
	defer os.Remove(unfinished)
	err := copyPages(context.Background(), connected, unfinished)
	if err == nil {
		err = errors.Join(os.Chmod(unfinished, s.file.Mode().Perm()), os.Rename(unfinished, rescued))
	}
	if err != nil {
		s.notify(fmt.Sprintf("the latest results are only in the log %s-wal, which has to stay beside the archive and under its name", s.name))
	} else {
		s.notify("a moved file lacks the latest results, so the whole archive has been saved as " + rescued)
	}
	return s.moved()
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// keepOrphanedLog comes before a new archive is made, for which SQLite would delete the log of an earlier one.
func (s *Store) keepOrphanedLog() {
	if sizeOf(s.path+"-wal") == 0 || sizeOf(s.path) > 0 {
		return
	}
	// A link, unlike a rename, harms nobody who is making the archive at this very moment.
	if kept := asideName(s.path, "orphaned") + "-wal"; os.Link(s.path+"-wal", kept) == nil {
		s.notify(fmt.Sprintf("%s-wal was the log of an archive that has been moved or removed, and is kept as %s; "+
			"a moved archive lacks its latest results until that lies beside it, with -wal added to its name", s.name, kept))
	}
}

// asideName is a free name beside an archive, such as pzl.db.replaced-20260131-120000.
func asideName(path, why string) string {
	first := fmt.Sprintf("%s.%s-%s", path, why, time.Now().Format("20060102-150405"))
	name := first
	for i := 2; exists(name) || exists(name+"-wal") || exists(name+"-journal"); i++ {
		name = fmt.Sprintf("%s-%d", first, i)
	}
	return name
}
