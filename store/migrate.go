package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jmoiron/sqlx"
)

func readMigrations(schema fs.FS) ([]string, error) {
	names, err := fs.Glob(schema, "*.sql")
	if err != nil {
		return nil, err
	}
	scripts := make([]string, len(names))
	for i, name := range names {
		script, err := fs.ReadFile(schema, name)
		if err != nil {
			return nil, err
		}
		scripts[i] = string(script)
	}
	return scripts, nil
}

// migrate creates or upgrades the schema. A new archive turns to WAL only afterwards,
// so that its application id is in the main file, where inspect looks.
func (s *Store) migrate(ctx context.Context) (err error) {
	db := connect(s.path, "mode=rwc", patient, "_pragma=page_size(8192)")
	defer func() { err = errors.Join(err, db.Close()) }()
	return s.whileBusy(ctx, func() error {
		var version int
		if err := db.GetContext(ctx, &version, "PRAGMA user_version"); err != nil {
			return err
		}
		if version != len(s.scripts) {
			if err := s.applyMigrations(ctx, db); err != nil {
				return err
			}
		}
		_, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		return err
	})
}

// applyMigrations is one transaction, so an upgrade that is killed or finds the disk full changes nothing.
func (s *Store) applyMigrations(ctx context.Context, db *sqlx.DB) error {
	conn, err := db.Connx(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	return commitIfDone(conn, func(t tx) error {
		// Read again under the write lock: another process may have got here first.
		var version int
		if err := t.GetContext(ctx, &version, "PRAGMA user_version"); err != nil {
			return err
		}
		if version > len(s.scripts) {
			return s.tooNew(version)
		}
		for _, script := range s.scripts[version:] {
			if err := t.exec(ctx, script); err != nil {
				return err
			}
		}
		if err := t.backfill(ctx); err != nil {
			return err
		}
		return t.exec(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(s.scripts)))
	})
}

// backfill works out what the scripts leave NULL because SQL cannot compute it.
func (t tx) backfill(ctx context.Context) error {
	if err := t.sealUnsealed(ctx); err != nil {
		return err
	}
	return t.digestRevisions(ctx)
}
