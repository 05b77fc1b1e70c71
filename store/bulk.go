package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"strings"

	"github.com/jmoiron/sqlx"
)

// The two helpers here go to the driver directly. For millions of small rows,
// database/sql's checking and converting of each value costs a fifth of the time.

const rowsPerStatement = 100

// inserter writes many rows a statement. Each statement shares some leading arguments among its rows.
type inserter struct {
	tx         tx
	head, tail string // the SQL around the list of rows
	shared     int
	width      int
	args       []driver.NamedValue
	full       driver.Stmt // compiled once, for rowsPerStatement rows
}

// newInserter takes a statement in which "ROWS" stands for the list of VALUES, after any shared parameters.
func newInserter(t tx, statement string, width int, shared ...driver.Value) *inserter {
	in := &inserter{tx: t, shared: len(shared), width: width}
	in.head, in.tail, _ = strings.Cut(statement, "ROWS")
	in.push(shared)
	return in
}

func (in *inserter) push(values []driver.Value) {
	for _, value := range values {
		in.args = append(in.args, driver.NamedValue{Ordinal: len(in.args) + 1, Value: value})
	}
}

// add queues a row. Values are int64, float64, string, []byte or nil.
func (in *inserter) add(row ...driver.Value) error {
	in.push(row)
	if len(in.args) < in.shared+rowsPerStatement*in.width {
		return nil
	}
	return in.flush()
}

func (in *inserter) flush() error {
	rows := (len(in.args) - in.shared) / in.width
	if rows == 0 {
		return nil
	}
	args := in.args
	in.args = in.args[:in.shared]
	return in.tx.Raw(func(conn any) (err error) {
		if rows < rowsPerStatement {
			_, err = conn.(driver.ExecerContext).ExecContext(context.Background(), in.statement(rows), args)
			return err
		}
		if in.full == nil {
			if in.full, err = conn.(driver.Conn).Prepare(in.statement(rows)); err != nil {
				return err
			}
		}
		_, err = in.full.(driver.StmtExecContext).ExecContext(context.Background(), args)
		return err
	})
}

func (in *inserter) statement(rows int) string {
	row := "(?" + strings.Repeat(",?", in.width-1) + ")"
	return in.head + row + strings.Repeat(","+row, rows-1) + in.tail
}

// Close frees the statement. It does not flush.
func (in *inserter) Close() error {
	if in.full == nil {
		return nil
	}
	return in.tx.Raw(func(any) error { return in.full.Close() })
}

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
		values := make(row, len(rows.Columns()))
		for count := 0; err == nil; count++ {
			if count%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			if err = rows.Next(values); errors.Is(err, io.EOF) {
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
