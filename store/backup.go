package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"

	"pzl/internal/scratch"
	"pzl/store/model"
)

// Backup writes a consistent copy of the archive to a new file, while others go on writing.
// The copy gets its name only once it is whole.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return model.Inputf("%s exists already; a backup never overwrites a file", path)
	}
	for _, suffix := range logSuffixes {
		if exists(path + suffix) {
			return model.Inputf("%s is the log of an earlier database, which would corrupt the copy; choose another name or, "+
				"to bring an archive back, use `pzl restore BACKUP`", path+suffix)
		}
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	target := &Store{name: path, path: absolute}
	unfinished := scratch.Unfinished(absolute)
	defer os.Remove(unfinished)
	if err := copyPages(ctx, s.reader, unfinished); err != nil {
		return target.explain(err)
	}
	copyMode(s.path, unfinished)
	return os.Rename(unfinished, absolute)
}

// logSuffixes name the side files that SQLite applies to whatever database it finds beside them.
var logSuffixes = []string{"-wal", "-journal"}

// backupSource is the part of the driver's connection that copies a database.
type backupSource interface {
	NewBackup(uri string) (*sqlite.Backup, error)
}

// copyPages copies the pages inside one read transaction, so that a writer cannot make it start again.
func copyPages(ctx context.Context, from *sqlx.DB, path string) error {
	return snapshot(ctx, from, func(t tx) error {
		return t.Raw(func(conn any) error {
			backup, err := conn.(backupSource).NewBackup(dsn(path, "mode=rwc"))
			if err != nil {
				return err
			}
			for more := true; more && err == nil; {
				err = ctx.Err()
				if err == nil {
					more, err = backup.Step(1024)
				}
			}
			return errors.Join(err, backup.Finish())
		})
	})
}

// snapshot runs read on one unchanging view of the archive.
func (s *Store) snapshot(ctx context.Context, read func(tx) error) error {
	return snapshot(ctx, s.reader, read)
}

func snapshot(ctx context.Context, db *sqlx.DB, read func(tx) error) error {
	conn, err := db.Connx(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	t := tx{Conn: conn}
	defer func() { _ = t.exec(context.Background(), "ROLLBACK") }() // after some errors there is nothing left to end
	// The view is fixed by the first read, not by BEGIN.
	if err := t.exec(ctx, "BEGIN; SELECT next FROM case_id_counter"); err != nil {
		return err
	}
	return read(t)
}
