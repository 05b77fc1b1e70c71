package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"pzl/store/model"
)

var (
	// ErrNoArchive matches the error of opening, without Create, an archive that is not there.
	ErrNoArchive = errors.New("there is no archive")
	// ErrDamaged matches the error of reading a corrupt archive.
	ErrDamaged = errors.New("is damaged")

	errReadOnly = errors.New("read-only file")
)

func (s *Store) missing() error {
	return model.Inputf("%w at %s", ErrNoArchive, s.name)
}

func (s *Store) tooNew(version int) error {
	return fmt.Errorf("%s was written by a newer pzl (schema %d; this one knows up to %d); upgrade pzl to open it", s.name, version, len(s.scripts))
}

// corruptError is damage that SQLite itself has met.
type corruptError struct{ name, cause string }

func (e corruptError) Unwrap() error { return ErrDamaged }

func (e corruptError) Error() string {
	return fmt.Sprintf("%s %v (%s); `pzl restore BACKUP` puts a backup in its place", e.name, ErrDamaged, e.cause)
}

// code is SQLite's primary result code, or 0 for an error from elsewhere.
func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func isBusy(err error) bool {
	return code(err) == sqlite3.SQLITE_BUSY || code(err) == sqlite3.SQLITE_PROTOCOL
}

func isReadOnly(err error) bool {
	return errors.Is(err, errReadOnly) || code(err) == sqlite3.SQLITE_READONLY || code(err) == sqlite3.SQLITE_CANTOPEN
}

// isFull reports whether there may have been no room, as for a reader's side files.
func isFull(err error) bool {
	return code(err) == sqlite3.SQLITE_FULL || code(err) == sqlite3.SQLITE_IOERR
}

// explain turns SQLite's errors into ones that name the archive and the remedy. Others pass through.
func (s *Store) explain(err error) error {
	if code(err) != 0 && s.hasMoved() {
		return s.moved()
	}
	if isReadOnly(err) {
		if _, statErr := os.Stat(filepath.Dir(s.path)); statErr != nil {
			return fmt.Errorf("cannot create %s: the folder %s does not exist", s.name, filepath.Dir(s.name))
		}
		return fmt.Errorf("cannot write to %s: the file or its folder is read-only", s.name)
	}
	switch code(err) {
	case 0:
		return err
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("cannot write to %s: the disk is full; what was recorded before is intact", s.name)
	case sqlite3.SQLITE_IOERR:
		return fmt.Errorf("cannot use %s: the disk is full, over a quota or failing; what was recorded before is intact (%s)", s.name, err.Error())
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return corruptError{s.name, err.Error()}
	default:
		return fmt.Errorf("%s: %s", s.name, err.Error())
	}
}
