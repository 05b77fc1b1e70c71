package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"github.com/jmoiron/sqlx"
)

// Scans of millions of small rows go to the driver directly, sparing database/sql's conversion of each value.

// row is one row as the driver gives it. Reading a NULL gives the zero value.
type row []driver.Value

func (r row) null(i int) bool { return r[i] == nil }

func (r row) integer(i int) int64 {
	value, _ := r[i].(int64)
	return value
}

func (r row) number(i int) float64 {
	if value, ok := r[i].(float64); ok {
		return value
	}
	return float64(r.integer(i))
}

func (r row) text(i int) string {
	if value, ok := r[i].([]byte); ok {
		return string(value)
	}
	value, _ := r[i].(string)
	return value
}

// errEnough ends a scan early without failing it.
var errEnough = errors.New("enough rows")

// scan calls visit for each row of a query. The row is reused, and visit must not use conn.
func scan(ctx context.Context, conn *sqlx.Conn, query string, args []driver.Value, visit func(row) error) error {
	return scanNamed(ctx, conn, query, args, func([]string) {}, visit)
}

// scanNamed first tells start the names of the columns.
func scanNamed(ctx context.Context, conn *sqlx.Conn, query string, args []driver.Value, start func([]string), visit func(row) error) error {
	named := make([]driver.NamedValue, len(args))
	for i, value := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return conn.Raw(func(raw any) error {
		// A cancellable context would cost the driver a lock for each row.
		rows, err := raw.(driver.QueryerContext).QueryContext(context.Background(), query, named)
		if err != nil {
			return err
		}
		defer rows.Close()
		start(rows.Columns())
		values := make(row, len(rows.Columns()))
		for count := 0; err == nil; count++ {
			if count%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			err = rows.Next(values)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				err = visit(values)
			}
		}
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	})
}

// scanner is the scan method of a store or of a transaction.
type scanner func(ctx context.Context, query string, args []driver.Value, visit func(row) error) error

// scan is scan on the transaction's own connection.
func (t tx) scan(ctx context.Context, query string, args []driver.Value, visit func(row) error) error {
	return scan(ctx, t.Conn, query, args, visit)
}

// scan is scan on a connection of the read pool.
func (s *Store) scan(ctx context.Context, query string, args []driver.Value, visit func(row) error) error {
	conn, err := s.reader.Connx(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	return s.explain(scan(ctx, conn, query, args, visit))
}

func values(args ...driver.Value) []driver.Value { return args }
