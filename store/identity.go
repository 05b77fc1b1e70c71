package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jmoiron/sqlx"
)

// A case's identity is its input and which occurrence of that input it is in
// its set. Ids only grow, so the nth occurrence has the nth lowest id of all
// that the set has ever given to that input, and no occurrence need be stored.

// idGuesser gives each case the id of the next case with the same input in the previous list, looking
// a little way ahead. A wrong guess only costs a correction. While each case has matched the very
// next one, as when only answers changed, the guesses are certain and nothing need be sorted.
type idGuesser struct {
	tx         tx
	previous   *revisionRow // nil for a new set
	firstNewID int64
	certain    bool
	ahead      []knownCase
	read       int64 // of the previous list's cases
}

const lookAhead = 16

type knownCase struct {
	id    int64
	input cell
}

func newIDGuesser(t tx, previous *revisionRow, firstNewID int64) *idGuesser {
	return &idGuesser{tx: t, previous: previous, firstNewID: firstNewID, certain: true}
}

func (g *idGuesser) next(ctx context.Context, no int64, input cell) (int64, error) {
	if len(g.ahead) < lookAhead && g.previous != nil && g.read < g.previous.Cases {
		err := scan(ctx, g.tx.Conn, "SELECT case_id, input, input_blob FROM cases WHERE list_id = ? AND case_no > ? ORDER BY case_no LIMIT ?",
			values(g.previous.ListID, g.read, int64(pageRows)), func(r row) error {
				g.ahead = append(g.ahead, knownCase{r.integer(0), cellAt(r, 1, 2)})
				return nil
			})
		g.read += pageRows
		if err != nil {
			return 0, err
		}
	}
	at := slices.IndexFunc(g.ahead[:min(len(g.ahead), lookAhead)], func(known knownCase) bool { return known.input == input })
	g.certain = g.certain && at == 0
	if at < 0 {
		return g.firstNewID + no - 1, nil
	}
	id := g.ahead[at].id
	g.ahead = g.ahead[at+1:]
	return id, nil
}

const inputKey = "CASE WHEN input_blob IS NULL THEN 't' || input ELSE 'b' || input_blob END"

// matchCases corrects the guesses and returns how many were wrong. It merges the
// new and the known cases in input order; SQLite sorts on disk, so memory stays flat.
func (t tx) matchCases(ctx context.Context, setID, listID, firstNewID int64) (int64, error) {
	if err := t.exec(ctx, "CREATE TEMP TABLE corrections (case_no INTEGER, case_id INTEGER)"); err != nil {
		return 0, err
	}
	// Within one input the known ids come first, lowest first, and then the new cases in order.
	rows, err := t.QueryxContext(ctx, `
		SELECT `+inputKey+` AS key, 0 AS case_no, case_id FROM case_lists l CROSS JOIN cases c ON c.list_id = l.id
		WHERE l.set_id = ? AND l.id <> ? AND c.case_id >= l.first_new_id
		UNION ALL
		SELECT `+inputKey+`, case_no, case_id FROM cases WHERE list_id = ?
		ORDER BY 1, 2, 3`, setID, listID, listID)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	wrong, err := t.noteCorrections(rows, firstNewID)
	if err = errors.Join(err, rows.Close()); err != nil {
		return 0, err
	}
	err = t.exec(ctx, `
		CREATE INDEX temp.corrections_in_order ON corrections (case_no, case_id);
		UPDATE cases SET case_id = (SELECT case_id FROM corrections WHERE case_no = cases.case_no)
		WHERE list_id = ? AND case_no IN (SELECT case_no FROM corrections);
		DROP TABLE corrections`, listID)
	return wrong, err
}

func (t tx) noteCorrections(rows *sqlx.Rows, firstNewID int64) (wrong int64, err error) {
	corrections := newInserter(t, "INSERT INTO corrections (case_no, case_id)")
	defer corrections.Close()
	var (
		key, currentKey string
		no, id          int64
		unclaimed       []int64
	)
	for rows.Next() {
		if err := rows.Scan(&key, &no, &id); err != nil {
			return 0, err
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
			wrong++
			if err := corrections.add(integer(no), integer(right)); err != nil {
				return 0, err
			}
		}
	}
	return wrong, errors.Join(rows.Err(), corrections.flush())
}
