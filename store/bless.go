package store

import (
	"context"
	"errors"
	"iter"

	"pzl/store/model"
)

// Bless makes a revision in which each result's output is its case's answer, credited to engine.
// Cases that have an answer keep it. It is several times faster if the results come in case order.
func (s *Store) Bless(ctx context.Context, set model.Revision, engine string, answers iter.Seq2[model.Result, error]) (revision model.Revision, err error) {
	err = s.writeBulk(ctx, func(t tx) error {
		previous, err := currentOf(ctx, t, set)
		if err != nil {
			return err
		}
		if previous.ListID != set.ListID {
			return model.Inputf("the set %s changed while its answers were being worked out; bless it again", set.SetName)
		}
		pull, stop := iter.Pull2(answers)
		defer stop()
		b := &blesser{tx: t, setID: set.SetID, engine: engine, pull: pull}
		if err := b.start(ctx); err != nil {
			return err
		}
		defer b.rows.Close()
		listID, totals, err := s.copyList(ctx, t, previous, func(c *caseRow) error { return b.bless(ctx, c) })
		if err == nil {
			err = b.finish(ctx, listID, totals)
		}
		if err == nil {
			revision, err = t.reviseCases(ctx, previous, listID)
		}
		return err
	})
	return revision, err
}

// ForgetBlessings makes a revision without the answers that Bless gave, and keeps later imports
// from getting them. If the set has none, its revision stays as it is.
func (s *Store) ForgetBlessings(ctx context.Context, set model.Revision) (revision model.Revision, err error) {
	err = s.writeBulk(ctx, func(t tx) error {
		previous, err := currentOf(ctx, t, set)
		if err != nil {
			return err
		}
		if err := t.exec(ctx, "DELETE FROM blessings WHERE set_id = ?1; UPDATE sets SET blessings_seal = 0 WHERE id = ?1", set.SetID); err != nil {
			return err
		}
		var blessed bool
		err = t.GetContext(ctx, &blessed, "SELECT EXISTS (SELECT 1 FROM cases WHERE list_id = ? AND blessed_by IS NOT NULL)", previous.ListID)
		revision = previous.revision()
		if !blessed {
			return err
		}
		listID, _, err := s.copyList(ctx, t, previous, func(c *caseRow) error {
			if c.blessedBy != "" {
				c.answer, c.blessedBy = cell{}, ""
			}
			return nil
		})
		if err == nil {
			revision, err = t.reviseCases(ctx, previous, listID)
		}
		return err
	})
	return revision, err
}

// copyList writes a revision's list again, with each case as edit leaves it. It refuses a damaged one.
func (s *Store) copyList(ctx context.Context, t tx, from *revisionRow, edit func(*caseRow) error) (listID int64, totals listTotals, err error) {
	if err := t.willChange(ctx, setSeal, from.SetID); err != nil {
		return 0, totals, err
	}
	if listID, _, err = t.createList(ctx, from.SetID, from.Kind, from.OwnCheck, from.SourceDigest); err != nil {
		return 0, totals, err
	}
	rows := newInserter(t, insertCases)
	defer rows.Close()
	var c caseRow
	// Over another connection, so that the writing need not pause for the reading.
	err = s.snapshot(ctx, func(committed tx) error {
		sum, err := readAhead(func(visit func([]field) error) (int64, error) { return committed.readList(ctx, from.ListID, visit) }, func(fields []field) error {
			c = caseRowOf(fields)
			if err := edit(&c); err != nil {
				return err
			}
			totals.add(c)
			return c.insert(rows, listID)
		})
		if err != nil {
			return err
		}
		seal, err := committed.sealOf(ctx, listSeal, from.ListID)
		if err == nil && sum != seal {
			return brokenSeal("the cases of " + from.SetName)
		}
		return err
	})
	if err == nil {
		err = rows.flush()
	}
	if err != nil {
		return 0, totals, err
	}
	err = t.exec(ctx, `INSERT INTO files (list_id, first_no, name, answer_name, group_name, field_order, checker_args, extras)
		SELECT ?, first_no, name, answer_name, group_name, field_order, checker_args, extras FROM files WHERE list_id = ?`, listID, from.ListID)
	if err != nil {
		return 0, totals, err
	}
	files, err := t.sumRows(ctx, "SELECT * FROM files WHERE list_id = ?", listID, nil)
	if err != nil {
		return 0, totals, err
	}
	return listID, totals, t.sealList(ctx, listID, totals, rows.sum+files)
}

// reviseCases makes a revision with another list and the same settings.
func (t tx) reviseCases(ctx context.Context, previous *revisionRow, listID int64) (model.Revision, error) {
	settings, err := previous.layers(ctx, t)
	if err != nil {
		return model.Revision{}, err
	}
	revision, _, err := t.revise(ctx, previous.SetID, previous, listID, settings)
	return revision, err
}

const insertBlessings = "INSERT OR REPLACE INTO blessings (set_id, case_id, answer, answer_blob, engine)"

// blesser puts answers on record, and gives each to its case as that is copied.
type blesser struct {
	tx      tx
	setID   int64
	engine  string
	pull    func() (model.Result, error, bool)
	next    model.Result
	hasNext bool
	rows    *inserter
	isFirst bool // the set had no blessings, so none is replaced
}

func (b *blesser) start(ctx context.Context) error {
	had, err := b.tx.hasBlessings(ctx, b.setID)
	if had {
		err = b.tx.willChange(ctx, blessingsSeal, b.setID)
	}
	if err != nil {
		return err
	}
	b.isFirst, b.rows = !had, newInserter(b.tx, insertBlessings)
	b.next, err, b.hasNext = b.pull()
	return err
}

func (b *blesser) bless(ctx context.Context, c *caseRow) error {
	if !b.hasNext || b.next.CaseID != c.id {
		return nil
	}
	answer, err := b.recordNext(ctx)
	if !c.answer.present || c.blessedBy != "" {
		c.answer, c.blessedBy = answer, b.engine
	}
	return err
}

func (b *blesser) recordNext(ctx context.Context) (cell, error) {
	answer, err := b.tx.putContent(ctx, b.next.Output)
	if err == nil {
		err = b.rows.add(integer(b.setID), integer(b.next.CaseID), answer.inlineField(), answer.blobField(), text(b.engine))
	}
	if err == nil {
		b.next, err, b.hasNext = b.pull()
	}
	return answer, err
}

// finish deals with the answers that did not come in case order, and with earlier ones that the list lacks.
func (b *blesser) finish(ctx context.Context, listID int64, totals listTotals) error {
	t := b.tx
	err := b.rows.flush()
	if err == nil && b.isFirst {
		err = t.addToSeal(ctx, blessingsSeal, b.setID, b.rows.sum)
	}
	if err != nil || !b.hasNext && totals.answered == totals.cases {
		return err
	}
	err = t.willChange(ctx, blessingsSeal, b.setID)
	for err == nil && b.hasNext {
		_, err = b.recordNext(ctx)
	}
	if err = errors.Join(err, b.rows.flush()); err != nil {
		return err
	}
	if _, err := t.applyBlessings(ctx, b.setID, listID); err != nil {
		return err
	}
	return t.countAndSealList(ctx, listID)
}

func (t tx) hasBlessings(ctx context.Context, setID int64) (has bool, err error) {
	err = t.GetContext(ctx, &has, "SELECT EXISTS (SELECT 1 FROM blessings WHERE set_id = ?)", setID)
	return has, err
}

// applyBlessings gives the cases that have no answer of their own the one on record, and returns how many.
func (t tx) applyBlessings(ctx context.Context, setID, listID int64) (int64, error) {
	if blessed, err := t.hasBlessings(ctx, setID); err != nil || !blessed {
		return 0, err
	}
	result, err := t.ExecContext(ctx, `
		UPDATE cases SET (answer, answer_blob, blessed_by) =
			(SELECT answer, answer_blob, engine FROM blessings WHERE set_id = ?1 AND case_id = cases.case_id)
		WHERE list_id = ?2 AND (answer IS NULL AND answer_blob IS NULL OR blessed_by IS NOT NULL)
		  AND EXISTS (SELECT 1 FROM blessings WHERE set_id = ?1 AND case_id = cases.case_id)`, setID, listID)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
