package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"pzl/store/model"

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
		if version > 0 && version < len(s.scripts) {
			if err := s.checkNoLiveRun(ctx, t); err != nil {
				return err
			}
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

var errOlderRun = errors.New("an older pzl is recording a run in it")

// checkNoLiveRun keeps an older pzl from going on with rows that the new schema has no digest for.
func (s *Store) checkNoLiveRun(ctx context.Context, t tx) error {
	var running []int64
	if err := t.SelectContext(ctx, &running, "SELECT id FROM runs WHERE status = 'running'"); err != nil {
		return err
	}
	if slices.ContainsFunc(running, func(id int64) bool { return !s.isDead(id) }) {
		return model.Inputf("%s has to be upgraded before this pzl can write to it, and %w; wait for that to end", s.name, errOlderRun)
	}
	return nil
}

// backfill works out what the scripts leave NULL because SQL cannot compute it.
func (t tx) backfill(ctx context.Context) error {
	if err := t.sealUnsealed(ctx); err != nil {
		return err
	}
	if err := t.fillArgs(ctx); err != nil {
		return err
	}
	return t.digestRevisions(ctx)
}
