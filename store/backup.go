package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/sqlite"

	"pzl/store/model"
)

// Backup writes a consistent copy of the archive to a new file, while others go on writing.
// The copy gets its name only once it is whole.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return model.Inputf("%s exists already; a backup never overwrites a file", path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	target := &Store{name: path, path: absolute}
	unfinished := fmt.Sprintf("%s.%d.part", absolute, os.Getpid())
	defer os.Remove(unfinished)
	if err := s.copyTo(ctx, unfinished); err != nil {
		return target.explain(err)
	}
	return os.Rename(unfinished, absolute)
}

// backupSource is the part of the driver's connection that copies a database.
type backupSource interface {
	NewBackup(uri string) (*sqlite.Backup, error)
}

// copyTo copies the pages inside one read transaction, so that a writer cannot make it start again.
func (s *Store) copyTo(ctx context.Context, path string) error {
	return s.snapshot(ctx, func(t tx) error {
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
	conn, err := s.reader.Connx(ctx)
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
