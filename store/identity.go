package store

import (
	"context"
	"errors"
	"strings"

	"github.com/jmoiron/sqlx"
)

// A case's identity is its input and which occurrence of that input it is in
// its set. Ids only grow, so the nth occurrence has the nth lowest id of all
// that the set has ever given to that input, and no occurrence need be stored.

const inputKey = "CASE WHEN input_blob IS NULL THEN 't' || input ELSE 'b' || input_blob END"

// matchCases corrects the guessed ids of the inputs that some cases have, or of all if none is named.
// It merges the new and the known cases in input order; SQLite sorts on disk, so memory stays flat.
func (w *listWriter) matchCases(ctx context.Context, doubted []int64) error {
	t := w.tx
	if err := t.exec(ctx, "CREATE TEMP TABLE corrections (case_no INTEGER, case_id INTEGER)"); err != nil {
		return err
	}
	isDoubted := "true"
	if len(doubted) > 0 {
		isDoubted = `coalesce(input, input_blob) IN (
			SELECT coalesce(input, input_blob) FROM cases WHERE list_id = ?2 AND case_no IN (SELECT value FROM json_each(?3)))`
	}
	// Within one input the known ids come first, lowest first, and then the new cases in order.
	rows, err := t.QueryxContext(ctx, `
		SELECT `+inputKey+` AS key, 0 AS case_no, case_id FROM case_lists l CROSS JOIN cases c ON c.list_id = l.id
		WHERE l.set_id = ?1 AND l.id <> ?2 AND c.case_id >= l.first_new_id AND `+isDoubted+`
		UNION ALL
		SELECT `+inputKey+`, case_no, case_id FROM cases WHERE list_id = ?2 AND `+isDoubted+`
		ORDER BY 1, 2, 3`, w.setID, w.listID, asJSON(doubted))
	if err != nil {
		return err
	}
	defer rows.Close()
	err = t.noteCorrections(rows, w.ids.firstNewID)
	if err = errors.Join(err, rows.Close()); err != nil {
		return err
	}
	if err := t.exec(ctx, "CREATE INDEX temp.corrections_in_order ON corrections (case_no, case_id)"); err != nil {
		return err
	}
	return w.applyCorrections(ctx)
}

// applyCorrections brings the totals and the seal along by reading only the rows that change.
func (w *listWriter) applyCorrections(ctx context.Context) error {
	const wrong = " WHERE list_id = ? AND case_no IN (SELECT case_no FROM corrections)"
	// The hash leaves out a column whose name ends so.
	query := "SELECT " + caseColumns + ", (SELECT case_id FROM corrections WHERE case_no = cases.case_no) AS outside_the_seal FROM cases" + wrong
	keys := newRowHasher(strings.Split(caseColumns, ","))
	before, err := w.tx.sumRows(ctx, query, w.listID, func(fields []field) error {
		w.totals.checksum -= caseRowOf(fields).hash()
		fields[1] = fields[len(keys)]
		w.totals.checksum += caseRowOf(fields).hash()
		w.rows.sum += keys.hash(fields[:len(keys)])
		return nil
	})
	if err != nil {
		return err
	}
	w.rows.sum -= before
	return w.tx.exec(ctx, "UPDATE cases SET case_id = (SELECT case_id FROM corrections WHERE case_no = cases.case_no)"+wrong+
		"; DROP TABLE corrections", w.listID)
}

func (t tx) noteCorrections(rows *sqlx.Rows, firstNewID int64) error {
	corrections := newInserter(t, "INSERT INTO corrections (case_no, case_id)")
	defer corrections.Close()
	var (
		key, currentKey string
		no, id          int64
		unclaimed       []int64
	)
	for rows.Next() {
		if err := rows.Scan(&key, &no, &id); err != nil {
			return err
		}
		if key != currentKey {
			currentKey, unclaimed = key, unclaimed[:0]
		}
		if no == 0 {
			unclaimed = append(unclaimed, id)
			continue
		}
		right := firstNewID + no - 1
		if len(unclaimed) > 0 {
			right, unclaimed = unclaimed[0], unclaimed[1:]
		}
		if right != id {
			if err := corrections.add(integer(no), integer(right)); err != nil {
				return err
			}
		}
	}
	return errors.Join(rows.Err(), corrections.flush())
}
