// Package store is the archive: one SQLite file, and all the SQL that touches it.
// It knows no kind and runs no program.
//
// Any number of processes may share an archive. Each exported method that
// writes is one transaction, and waits its turn for as long as its context lets it.
package store

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/jmoiron/sqlx"

	"pzl/internal/scratch"
	"pzl/migrations"
)

// Store is an open archive. It is safe for concurrent use.
type Store struct {
	name    string // as the user gave it, for messages
	path    string // absolute, with links resolved, so that every process finds the same lock files
	reader  *sqlx.DB
	writer  *sqlx.DB // nil in a store opened for reading
	notify  func(message string)
	scratch string      // a folder to remove on Close
	scripts []string    // the migrations
	file    os.FileInfo // what path named when it was opened
	wrote   atomic.Bool
	release func() // ends its count among the open archives
}

// Options say how to open an archive.
type Options struct {
	Write  bool
	Create bool // implies Write
	// Untouched reads an archive without changing a byte of it, even if it is older or has a log to fold in.
	Untouched bool
	// Notify is told when a write has to wait for another process. It may be nil.
	Notify func(message string)
}

// Open opens the archive at path and brings its schema up to date.
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	return open(ctx, path, options, migrations.Files)
}

func open(ctx context.Context, path string, options Options, schema fs.FS) (archive *Store, err error) {
	s := &Store{name: path, notify: options.Notify}
	if s.notify == nil {
		s.notify = func(string) {}
	}
	defer func() {
		if err != nil {
			archive, err = nil, errors.Join(s.explain(err), s.Close())
		}
	}()
	if s.scripts, err = readMigrations(schema); err != nil {
		return nil, err
	}
	if s.path, err = resolve(path); err != nil {
		return nil, err
	}
	file, err := s.claim()
	switch {
	case err != nil:
	case file.empty && !options.Create:
		err = s.missing()
	case options.Write || options.Create:
		scratch.Sweep()
		err = s.openForWriting(ctx, file)
	default:
		err = s.openForReading(ctx, file, options.Untouched)
	}
	return s, err
}

func (s *Store) openForWriting(ctx context.Context, file fileState) (err error) {
	if !file.empty && !file.writable {
		return errReadOnly
	}
	if file.empty {
		s.keepOrphanedLog()
	}
	if err := s.migrate(ctx); err != nil {
		return err
	}
	if s.file, err = os.Stat(s.path); err != nil {
		return err
	}
	s.reader = connect(s.path, "mode=rw", patient, queryOnly)
	// The writer gives up at once and is retried by write, which can say that it is waiting.
	s.writer = connect(s.path, "mode=rw", "_busy_timeout=0", "_synchronous=NORMAL",
		"_pragma=cache_size(-8192)", "_pragma=journal_size_limit(67108864)", "_pragma=wal_autocheckpoint(4096)")
	s.writer.SetMaxOpenConns(1)
	return s.markDeadRuns(ctx)
}

func (s *Store) openForReading(ctx context.Context, file fileState, untouched bool) error {
	version, err := s.connectReader(ctx, file, untouched)
	switch {
	case err != nil:
		return err
	case version > len(s.scripts):
		return s.tooNew(version)
	case version == len(s.scripts):
		if file.writable && !untouched { // as the last to close it, this store would fold in what others have written
			s.file, err = os.Stat(s.path)
		}
		return err
	case version == 0: // its creation was cut short, or is under way
		return s.missing()
	case file.writable && !untouched:
		if err := s.migrate(ctx); !isReadOnly(err) && !isFull(err) && !errors.Is(err, errOlderRun) {
			return err
		}
	}
	return s.switchToMigratedCopy(ctx)
}

// connectReader tries the ways of reading a WAL file, from the one that leaves no side files behind.
func (s *Store) connectReader(ctx context.Context, file fileState, untouched bool) (version int, err error) {
	hasLog := exists(s.path + "-wal")
	modes := []string{"mode=rw", "immutable=1"} // the second needs no side files, but would miss what a log holds
	if hasLog {
		modes = []string{"mode=rw", "mode=ro", readLogInMemory()}
	}
	if !file.writable || untouched && hasLog {
		modes = modes[1:]
	}
	for _, mode := range modes {
		s.reader = connect(s.path, mode, patient, queryOnly)
		err = s.reader.GetContext(ctx, &version, "PRAGMA user_version")
		if err == nil {
			return version, nil
		}
		if closeErr := s.reader.Close(); closeErr != nil || !isReadOnly(err) && !isFull(err) {
			return 0, errors.Join(err, closeErr)
		}
	}
	return 0, err
}

// readLogInMemory is for a log whose index cannot be made beside it. SQLite keeps the index in memory
// only under an exclusive lock, and a read-only file gets that only from the VFS that takes no locks.
func readLogInMemory() string {
	vfs := "unix-none"
	if runtime.GOOS == "windows" {
		vfs = "win32-none"
	}
	return "mode=ro&_pragma=locking_mode(EXCLUSIVE)&vfs=" + vfs
}

// switchToMigratedCopy lets today's queries read an older archive that is not to be written.
func (s *Store) switchToMigratedCopy(ctx context.Context) (err error) {
	if s.scratch, err = scratch.Dir("upgrade"); err != nil {
		return err
	}
	copied := filepath.Join(s.scratch, "archive.db")
	if err := errors.Join(copyPages(ctx, s.reader, copied), s.reader.Close()); err != nil {
		return err
	}
	s.path = copied
	s.reader = connect(s.path, "mode=rw", patient, queryOnly)
	return s.migrate(ctx)
}

// Close releases the archive. The last process to close it folds the log into the main file.
func (s *Store) Close() error {
	errs := []error{s.rescueIfMoved()}
	for _, db := range []*sqlx.DB{s.reader, s.writer} {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	if s.scratch != "" {
		errs = append(errs, os.RemoveAll(s.scratch))
	}
	if s.release != nil {
		s.release()
	}
	return errors.Join(errs...)
}

const (
	// Readers wait only while another process recovers or folds the log, which always ends.
	patient   = "_busy_timeout=2000000000"
	queryOnly = "_query_only=1"
)

// All connections share the driver's one page cache, and on a busy machine a scan can crowd out
// another's look-ups. Its pcache package would keep them apart, but registering that causes a data race.

// connect makes a pool. Its settings go in the DSN so that every connection gets them.
func connect(path string, parameters ...string) *sqlx.DB {
	return sqlx.MustOpen("sqlite", dsn(path, parameters...)) // fails only for an unknown driver; it connects later
}

// dsn escapes the path, which may hold ?, # or %.
func dsn(path string, parameters ...string) string {
	location := filepath.ToSlash(path)
	if !strings.HasPrefix(location, "/") {
		location = "/" + location // a Windows drive letter
	}
	return (&url.URL{Scheme: "file", Path: location, RawQuery: strings.Join(parameters, "&")}).String()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved, nil
	}
	return absolute, nil
}
