package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// Query runs one of the user's statements, which can only read. It gives read the column names
// and the rows, which are reused and whose values are int64, float64, string, []byte or nil.
func (s *Store) Query(ctx context.Context, query string, read func([]string, iter.Seq2[[]driver.Value, error]) error) error {
	statement, err := onlyStatement(query)
	if err != nil {
		return err
	}
	conn, err := s.reader.Connx(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	refused := false
	err = conn.Raw(func(raw any) (err error) {
		guard := raw.(sqlite.AuthorizerRegisterer)
		err = guard.RegisterAuthorizer(func(action sqlite.AuthorizerActionCode, subject, _, _, _ string) sqlite.AuthorizerReturnCode {
			if onlyReads(action, subject) {
				return sqlite.AuthorizerOK
			}
			refused = true
			return sqlite.AuthorizerDeny
		})
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, guard.RegisterAuthorizer(nil)) }()
		return streamRows(ctx, raw.(driver.QueryerContext), statement, read)
	})
	switch {
	case err == nil:
		return nil
	case refused || code(err) == sqlite3.SQLITE_READONLY:
		return model.Inputf("query only reads: it runs one SELECT, and refuses whatever could change a file or a setting")
	case slices.Contains([]int{sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_MISMATCH}, code(err)):
		return model.Inputf("%s", withHint(sqliteWrapping.ReplaceAllString(err.Error(), "")))
	case strings.HasPrefix(err.Error(), "missing "):
		return model.Inputf("the query has a parameter; write its value into the SQL")
	default:
		return s.explain(err)
	}
}

func withHint(message string) string {
	switch {
	case strings.HasPrefix(message, "no such table"):
		return message + "; the views are set_cases, run_summaries, run_results, run_groups and run_placements"
	case strings.HasPrefix(message, "no such column"):
		return message + "; `PRAGMA table_info(VIEW)` lists a view's columns, and text goes in 'single quotes'"
	default:
		return message
	}
}

var sqliteWrapping = lazyregexp.New(`^SQL logic error: | \(\d+\)$`)

func streamRows(ctx context.Context, conn driver.QueryerContext, query string, read func([]string, iter.Seq2[[]driver.Value, error]) error) error {
	rows, err := conn.QueryContext(ctx, query, nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	return read(rows.Columns(), func(yield func([]driver.Value, error) bool) {
		values := make([]driver.Value, len(rows.Columns()))
		for {
			err := cmp.Or(ctx.Err(), rows.Next(values))
			if errors.Is(err, io.EOF) || !yield(values, err) || err != nil {
				return
			}
		}
	})
}

func onlyReads(action sqlite.AuthorizerActionCode, subject string) bool {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		return true
	case sqlite.AuthPragma:
		return slices.Contains([]string{"table_info", "table_xinfo", "table_list"}, strings.ToLower(subject))
	default:
		return false
	}
}

// sqlToken matches a comment, a quoted string or name, or any other character but a space.
var sqlToken = lazyregexp.New("(?s)--[^\n]*|/\\*.*?(?:\\*/|$)|'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^\\]]*\\]|\\S")

// onlyStatement refuses several statements: the driver would run them all and show only the last.
func onlyStatement(query string) (string, error) {
	start, end, closed := -1, 0, false
	for _, at := range sqlToken.FindAllStringIndex(query, -1) {
		switch token := query[at[0]:at[1]]; {
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*"):
		case token == ";":
			closed = start >= 0
		case closed:
			return "", model.Inputf("query runs one statement at a time, and this is several")
		case start < 0:
			start, end = at[0], at[1]
		default:
			end = at[1]
		}
	}
	if start < 0 {
		return "", model.Inputf("the query is empty; try: pzl query 'SELECT * FROM run_summaries'")
	}
	return query[start:end], nil
}
