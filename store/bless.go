package store

import (
	"context"
	"iter"

	"pzl/store/model"
)

// Bless makes a revision in which each result's output is its case's answer, credited to engine.
// Cases that have an answer keep it.
func (s *Store) Bless(ctx context.Context, set model.Revision, engine string, answers iter.Seq2[model.Result, error]) (revision model.Revision, err error) {
	err = s.write(ctx, func(t tx) error {
		previous, err := currentOf(ctx, t, set)
		if err != nil {
			return err
		}
		if previous.ListID != set.ListID {
			return model.Inputf("the set %s changed while its answers were being worked out; bless it again", set.SetName)
		}
		if err := t.putBlessings(ctx, set.SetID, engine, answers); err != nil {
			return err
		}
		revision, err = t.reviseAnswers(ctx, previous)
		return err
	})
	return revision, err
}

// ForgetBlessings makes a revision without the answers that Bless gave, and keeps later imports
// from getting them. If the set has none, its revision stays as it is.
func (s *Store) ForgetBlessings(ctx context.Context, set model.Revision) (revision model.Revision, err error) {
	err = s.write(ctx, func(t tx) error {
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
		if blessed {
			revision, err = t.reviseAnswers(ctx, previous)
		}
		return err
	})
	return revision, err
}

// reviseAnswers makes a revision whose blessed answers are those now on record.
func (t tx) reviseAnswers(ctx context.Context, previous *revisionRow) (model.Revision, error) {
	if err := t.willChange(ctx, setSeal, previous.SetID); err != nil {
		return model.Revision{}, err
	}
	listID, err := t.copyList(ctx, previous)
	if err != nil {
		return model.Revision{}, err
	}
	if _, err := t.applyBlessings(ctx, previous.SetID, listID); err != nil {
		return model.Revision{}, err
	}
	if err := t.countAndSealList(ctx, listID); err != nil {
		return model.Revision{}, err
	}
	settings, err := previous.layers(ctx, t)
	if err != nil {
		return model.Revision{}, err
	}
	revision, _, err := t.revise(ctx, previous.SetID, previous, listID, settings)
	return revision, err
}

const insertBlessings = "INSERT OR REPLACE INTO blessings (set_id, case_id, answer, answer_blob, engine)"

func (t tx) putBlessings(ctx context.Context, setID int64, engine string, answers iter.Seq2[model.Result, error]) error {
	if err := t.willChange(ctx, blessingsSeal, setID); err != nil {
		return err
	}
	blessings := newInserter(t, insertBlessings)
	defer blessings.Close()
	for result, err := range answers {
		if err != nil {
			return err
		}
		answer, err := t.putContent(ctx, result.Output)
		if err != nil {
			return err
		}
		if err := blessings.add(integer(setID), integer(result.CaseID), answer.inlineField(), answer.blobField(), text(engine)); err != nil {
			return err
		}
	}
	return blessings.flush()
}

// copyList leaves the blessed answers out.
func (t tx) copyList(ctx context.Context, from *revisionRow) (int64, error) {
	if err := t.checkSeal(ctx, listSeal, from.ListID, "the cases of "+from.SetName); err != nil {
		return 0, err
	}
	listID, _, err := t.createList(ctx, from.SetID, from.Kind, from.OwnCheck, from.SourceDigest)
	if err != nil {
		return 0, err
	}
	err = t.exec(ctx, `INSERT INTO files (list_id, first_no, name, answer_name, group_name, field_order, checker_args, extras)
		SELECT ?, first_no, name, answer_name, group_name, field_order, checker_args, extras FROM files WHERE list_id = ?`, listID, from.ListID)
	if err != nil {
		return 0, err
	}
	return listID, t.exec(ctx, `INSERT INTO cases (list_id, case_no, case_id, line, input, answer, input_blob, answer_blob)
		SELECT ?, case_no, case_id, line, input, iif(blessed_by IS NULL, answer, NULL), input_blob, iif(blessed_by IS NULL, answer_blob, NULL)
		FROM cases WHERE list_id = ?`, listID, from.ListID)
}

// applyBlessings fills in missing answers and returns how many.
func (t tx) applyBlessings(ctx context.Context, setID, listID int64) (int64, error) {
	var blessed bool
	if err := t.GetContext(ctx, &blessed, "SELECT EXISTS (SELECT 1 FROM blessings WHERE set_id = ?)", setID); err != nil || !blessed {
		return 0, err
	}
	result, err := t.ExecContext(ctx, `
		UPDATE cases SET (answer, answer_blob, blessed_by) =
			(SELECT answer, answer_blob, engine FROM blessings WHERE set_id = ?1 AND case_id = cases.case_id)
		WHERE list_id = ?2 AND answer IS NULL AND answer_blob IS NULL
		  AND EXISTS (SELECT 1 FROM blessings WHERE set_id = ?1 AND case_id = cases.case_id)`, setID, listID)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
