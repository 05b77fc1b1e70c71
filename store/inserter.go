package store

import (
	"bytes"
	"context"
	"database/sql/driver"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	rowsPerStatement = 128
	statementsPerJob = 16 // enough that waking the backlog costs nothing beside them
)

// field is one value of a row to insert. The zero field is NULL.
type field struct {
	kind fieldKind
	bits int64
	text string
}

type fieldKind uint8

const (
	nullKind fieldKind = iota
	integerKind
	realKind
	textKind
	blobKind // only read, and only from a damaged row
)

func integer[T ~int | ~int64 | ~uint8](n T) field { return field{kind: integerKind, bits: int64(n)} }
func text(s string) field                         { return field{kind: textKind, text: s} }

// number makes a whole number an integer, as the NUMERIC column that it goes to would.
func number(x float64) field {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return integer(int64(x))
	}
	return field{kind: realKind, bits: int64(math.Float64bits(x))}
}

// fieldOf takes a value as the driver gives it.
func fieldOf(value driver.Value) field {
	switch value := value.(type) {
	case int64:
		return integer(value)
	case float64:
		return field{kind: realKind, bits: int64(math.Float64bits(value))}
	case string:
		return text(value)
	case []byte:
		return field{kind: blobKind, text: string(value)}
	default:
		return field{}
	}
}

// when is the field if the condition holds, and otherwise NULL.
func (f field) when(condition bool) field {
	if condition {
		return f
	}
	return field{}
}

// nonZero is NULL in place of 0 or an empty text.
func (f field) nonZero() field { return f.when(f.bits != 0 || f.text != "") }

// Value implements driver.Valuer.
func (f field) Value() (driver.Value, error) { return f.value(), nil }

func (f field) value() driver.Value {
	switch f.kind {
	case integerKind:
		return f.bits
	case realKind:
		return math.Float64frombits(uint64(f.bits))
	case textKind:
		return f.text
	default:
		return nil
	}
}

// cheapValue is for a TEXT column, if the field is a text. That column spells a number out itself, which costs less than binding the digits.
func (f field) cheapValue() driver.Value {
	const mostDigits = 18
	if f.kind != textKind || f.text == "" || len(f.text) > mostDigits || f.text[0] == '0' && len(f.text) > 1 {
		return f.value()
	}
	var n int64
	for i := range len(f.text) {
		digit := f.text[i] - '0'
		if digit > 9 {
			return f.text
		}
		n = 10*n + int64(digit)
	}
	return n
}

// How a column's values run through the rows of one statement.
const (
	absent   = '-' // all NULL, so that the statement need not name it
	constant = 'c'
	counting = '+' // each is one more than the last
	varying  = 'v'
)

// inserter writes many rows a statement, straight through the driver. They are in their table only after flush.
//
// Binding a value costs about as much as storing it, and most columns of
// neighbouring rows are constant or count up. So those are bound once a statement.
type inserter struct {
	tx       tx
	into     string
	columns  []string
	fields   []field // row by row
	bound    []boundRows
	spare    chan []boundRows       // what the backlog has done with
	compiled map[string]driver.Stmt // for full statements, by their patterns
	keys     rowHasher
	sum      int64 // of the hashes of its rows, for their seal
}

// boundRows are the rows of one statement.
type boundRows struct {
	count    int
	patterns []byte // one a column
	args     []driver.NamedValue
}

// newInserter takes the start of a statement, such as "INSERT INTO t (a, b)". A column that is given a NULL must have no default.
func newInserter(t tx, start string) *inserter {
	into, list, _ := strings.Cut(strings.TrimSuffix(start, ")"), "(")
	columns := strings.Split(list, ",")
	return &inserter{
		tx: t, into: into, columns: columns, spare: make(chan []boundRows, backlogDepth+2),
		compiled: make(map[string]driver.Stmt), keys: newRowHasher(columns),
	}
}

func (in *inserter) add(row ...field) error {
	in.fields = append(in.fields, row...)
	in.sum += in.keys.hash(row)
	if len(in.fields) < rowsPerStatement*len(row) {
		return nil
	}
	in.bind()
	if len(in.bound) < statementsPerJob {
		return nil
	}
	job := in.bound
	select {
	case in.bound = <-in.spare:
	default:
		in.bound = nil
	}
	return in.tx.backlog.add(func() error {
		err := in.execute(job)
		select {
		case in.spare <- job[:0]:
		default:
		}
		return err
	})
}

func (in *inserter) flush() error {
	if len(in.fields) > 0 {
		in.bind()
	}
	if err := in.tx.backlog.wait(); err != nil {
		return err
	}
	rest := in.bound
	in.bound = in.bound[:0]
	return in.execute(rest)
}

func (in *inserter) execute(statements []boundRows) error {
	return in.tx.Raw(func(conn any) (err error) {
		for i := 0; i < len(statements) && err == nil; i++ {
			err = in.executeOne(conn.(driver.Conn), statements[i])
		}
		return err
	})
}

func (in *inserter) executeOne(conn driver.Conn, rows boundRows) (err error) {
	if rows.count < rowsPerStatement {
		_, err = conn.(driver.ExecerContext).ExecContext(context.Background(), in.statement(rows), rows.args)
		return err
	}
	stmt := in.compiled[string(rows.patterns)]
	if stmt == nil {
		if stmt, err = conn.Prepare(in.statement(rows)); err != nil {
			return err
		}
		in.compiled[string(rows.patterns)] = stmt
	}
	_, err = stmt.(driver.StmtExecContext).ExecContext(context.Background(), rows.args)
	return err
}

// bind turns the fields into a statement's patterns, and its arguments in the order that it wants them.
func (in *inserter) bind() {
	width := len(in.columns)
	in.bound = slices.Grow(in.bound, 1)[:len(in.bound)+1]
	rows := &in.bound[len(in.bound)-1]
	*rows = boundRows{len(in.fields) / width, rows.patterns[:0], rows.args[:0]}
	push := func(f field) {
		rows.args = append(rows.args, driver.NamedValue{Ordinal: len(rows.args) + 1, Value: f.cheapValue()})
	}
	for column := range width {
		rows.patterns = append(rows.patterns, in.pattern(column))
		if rows.patterns[column] == constant || rows.patterns[column] == counting {
			push(in.fields[column])
		}
	}
	rows.args = slices.Grow(rows.args, rows.count*bytes.Count(rows.patterns, []byte{varying}))
	for row := 0; row < len(in.fields); row += width {
		for column, pattern := range rows.patterns {
			if pattern == varying {
				push(in.fields[row+column])
			}
		}
	}
	in.fields = in.fields[:0]
}

func (in *inserter) pattern(column int) byte {
	width := len(in.columns)
	pattern, step, expected := byte(constant), int64(0), in.fields[column]
	if second := column + width; second < len(in.fields) && expected.kind == integerKind && in.fields[second].bits != expected.bits {
		pattern, step = counting, 1
	}
	for i := column; i < len(in.fields); i += width {
		if in.fields[i] != expected {
			return varying
		}
		expected.bits += step
	}
	if expected.kind == nullKind {
		return absent
	}
	return pattern
}

// statement is like: INSERT INTO t (a, b, c) SELECT ?, ? + column1, column2 FROM (VALUES (0, ?), (1, ?))
func (in *inserter) statement(rows boundRows) string {
	var columns, selected, values []string
	placeholders := ""
	for i, pattern := range rows.patterns {
		if pattern == absent {
			continue
		}
		columns = append(columns, in.columns[i])
		switch pattern {
		case constant:
			selected = append(selected, "?")
		case counting:
			selected = append(selected, "? + column1")
		default:
			placeholders += ",?"
			selected = append(selected, "column"+strconv.Itoa(1+len(placeholders)/2))
		}
	}
	for row := range rows.count {
		values = append(values, "("+strconv.Itoa(row)+placeholders+")")
	}
	return in.into + "(" + strings.Join(columns, ",") + ") SELECT " + strings.Join(selected, ", ") + " FROM (VALUES " + strings.Join(values, ",") + ")"
}

// Close frees the statements. It does not flush.
func (in *inserter) Close() error {
	_ = in.tx.backlog.wait() // the next write reports its failure
	return in.tx.Raw(func(any) (err error) {
		for _, stmt := range in.compiled {
			err = errors.Join(err, stmt.Close())
		}
		return err
	})
}
