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

// hasMoved is always false for a store that only reads.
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
	if !s.wrote.Swap(false) || !s.hasMoved() {
		return nil
	}
	if !exists(s.path + "-wal") {
		s.notify(fmt.Sprintf("the latest results are in the log %s-wal, which must stay beside the archive and under its name", s.name))
		return s.moved()
	}
	rescued := asideName(s.path, "rescued")
	unfinished := scratch.Unfinished(rescued)
	defer os.Remove(unfinished)
	err := copyPages(context.Background(), s.writer, unfinished)
	if err == nil {
		err = os.Rename(unfinished, rescued)
	}
	if err != nil {
		s.notify(fmt.Sprintf("the moved file lacks the latest results, which are in the log %s-wal; put the file back beside that", s.name))
	} else {
		s.notify("a moved file lacks the latest results, so the whole archive has been saved as " + rescued)
	}
	return s.moved()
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
