package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
)

const (
	// Short enough to slip in between the commits of a run that writes without pause.
	retryInterval = 2 * time.Millisecond
	quietWait     = 500 * time.Millisecond
)

// queryer is the read pool or a write transaction.
type queryer = sqlx.QueryerContext

// tx is a write transaction. It holds the connection itself, which bulk inserts need.
type tx struct {
	*sqlx.Conn
	now     timeColumn
	before  map[sealKey]int64 // the sums of the sealed rows that it changes
	backlog *backlog
}

// ExecContext is the way of every write but an inserter's. It waits for those, which must not fall inside
// its savepoint, and whose failure may have ended the transaction.
func (t tx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if err := t.backlog.wait(); err != nil {
		return nil, err
	}
	return t.Conn.ExecContext(ctx, query, args...)
}

// write runs change in one transaction, waiting for other writers first.
func (s *Store) write(ctx context.Context, change func(tx) error) error {
	return s.transact(ctx, "PRAGMA foreign_keys = ON; BEGIN IMMEDIATE", change)
}

// writeBulk is write for a change that removes no parent, and adds rows only under those that it has made or looked up
// in the same transaction. Having SQLite look each parent up again would add half to its time.
func (s *Store) writeBulk(ctx context.Context, change func(tx) error) error {
	return s.transact(ctx, "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE", change)
}

func (s *Store) transact(ctx context.Context, begin string, change func(tx) error) error {
	if s.writer == nil {
		return fmt.Errorf("%s was opened for reading only", s.name)
	}
	var conn *sqlx.Conn
	err := s.whileBusy(ctx, func() (err error) {
		if s.hasMoved() {
			return s.moved()
		}
		if conn, err = s.writer.Connx(ctx); err != nil {
			return err
		}
		if _, err = conn.ExecContext(context.Background(), begin); err != nil {
			return errors.Join(err, conn.Close())
		}
		return nil
	})
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	s.wrote.Store(true)
	err = commitIfDone(conn, change)
	if err == nil && s.hasMoved() {
		return s.moved()
	}
	return s.explain(err)
}

// commitIfDone ends the transaction that conn has begun. A change that fails, or panics, is undone.
func commitIfDone(conn *sqlx.Conn, change func(tx) error) error {
	t := tx{conn, timeColumn{time.Now()}, make(map[sealKey]int64), new(backlog)}
	committed := false
	defer func() {
		if !committed { // after some errors SQLite has rolled back by itself, and this fails harmlessly
			_ = t.backlog.wait()
			_, _ = conn.ExecContext(context.Background(), "ROLLBACK")
			_ = t.setCommitHook(nil)
		}
	}()
	// Once SQLite has rolled back by itself, as on a full disk, it would commit on its own each insert that was still to come.
	if err := t.setCommitHook(refuseCommit); err != nil {
		return err
	}
	if err := change(t); err != nil {
		return err
	}
	if err := t.updateSeals(context.Background()); err != nil {
		return err
	}
	if err := errors.Join(t.backlog.wait(), t.setCommitHook(nil)); err != nil {
		return err
	}
	err := t.exec(context.Background(), "COMMIT")
	committed = err == nil
	return err
}

func refuseCommit() int32 { return 1 }

func (t tx) setCommitHook(hook sqlite.CommitHookFn) error {
	return t.Raw(func(conn any) error {
		conn.(sqlite.HookRegisterer).RegisterCommitHook(hook)
		return nil
	})
}

// whileBusy repeats attempt until no other process is in its way, and says so if that takes a while.
func (s *Store) whileBusy(ctx context.Context, attempt func() error) error {
	start := time.Now()
	announce := sync.OnceFunc(func() { s.notify("waiting for another process that is writing to " + s.name) })
	for {
		if err := attempt(); !isBusy(err) {
			return err
		}
		if time.Since(start) > quietWait {
			announce()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryInterval):
		}
	}
}

func (t tx) exec(ctx context.Context, query string, args ...any) error {
	_, err := t.ExecContext(ctx, query, args...)
	return err
}

// insert returns the new row's id.
func (t tx) insert(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := t.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// execNamed binds each :name to the field of row with that db tag. It costs too much to call for each case.
func (t tx) execNamed(ctx context.Context, query string, row any) (sql.Result, error) {
	query, args, err := sqlx.Named(query, row)
	if err != nil {
		return nil, err
	}
	return t.ExecContext(ctx, query, args...)
}

// insertNamed returns the new row's id.
func (t tx) insertNamed(ctx context.Context, query string, row any) (int64, error) {
	result, err := t.execNamed(ctx, query, row)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// jsonColumn stores a value as JSON text.
type jsonColumn[T any] struct{ value T }

func asJSON[T any](value T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value)
	return string(encoded), err
}

func (c *jsonColumn[T]) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("the archive %w: a JSON column holds a %T", ErrDamaged, column)
	}
	return json.Unmarshal([]byte(text), &c.value)
}

// timeColumn stores a time as ISO 8601 text. SQLite cannot read the driver's own form.
type timeColumn struct{ time.Time }

func (c timeColumn) Value() (driver.Value, error) { return c.UTC().Format(time.RFC3339), nil }

func (c *timeColumn) Scan(column any) (err error) {
	text, _ := column.(string)
	c.Time, err = time.Parse(time.RFC3339, text)
	return err
}
