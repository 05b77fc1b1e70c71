package store

import (
	"context"

	"pzl/store/model"
)

// RemoveRuns deletes runs and their results: all of them or, if one is unknown or alive, none.
func (s *Store) RemoveRuns(ctx context.Context, ids []int64) error {
	return s.write(ctx, func(t tx) error {
		if err := s.removeRuns(ctx, t, ids); err != nil {
			return err
		}
		return t.dropUnusedBlobs(ctx)
	})
}

// RemoveSets deletes sets with all their revisions and runs. Engine versions stay.
func (s *Store) RemoveSets(ctx context.Context, sets []model.Revision) error {
	return s.write(ctx, func(t tx) error {
		for _, set := range sets {
			var runs []int64
			if err := t.SelectContext(ctx, &runs, "SELECT r.id FROM runs r JOIN revisions v ON v.id = revision_id WHERE set_id = ?", set.SetID); err != nil {
				return err
			}
			if err := s.removeRuns(ctx, t, runs); err != nil {
				return err
			}
			err := t.exec(ctx, `
				DELETE FROM cases WHERE list_id IN (SELECT id FROM case_lists WHERE set_id = ?1);
				DELETE FROM revisions WHERE set_id = ?1;
				DELETE FROM sets WHERE id = ?1`, set.SetID)
			if err != nil {
				return err
			}
		}
		return t.dropUnusedBlobs(ctx)
	})
}

func (s *Store) removeRuns(ctx context.Context, t tx, ids []int64) error {
	for _, id := range ids {
		if err := s.checkStopped(id); err != nil {
			return err
		}
		var exists bool
		if err := t.GetContext(ctx, &exists, "SELECT EXISTS (SELECT 1 FROM runs WHERE id = ?)", id); err != nil {
			return err
		}
		if !exists {
			return unknownRun(id)
		}
	}
	for _, id := range ids {
		if err := t.exec(ctx, "DELETE FROM runs WHERE id = ?", id); err != nil {
			return err
		}
	}
	return nil
}

func (t tx) dropUnusedBlobs(ctx context.Context) error {
	return t.exec(ctx, `
		DELETE FROM blobs WHERE NOT EXISTS (SELECT 1 FROM cases WHERE input_blob = blobs.id)
			AND NOT EXISTS (SELECT 1 FROM cases WHERE answer_blob = blobs.id)
			AND NOT EXISTS (SELECT 1 FROM results WHERE output_blob = blobs.id)
			AND NOT EXISTS (SELECT 1 FROM results WHERE stderr_blob = blobs.id)
			AND NOT EXISTS (SELECT 1 FROM results WHERE transcript_blob = blobs.id)
			AND NOT EXISTS (SELECT 1 FROM blessings WHERE answer_blob = blobs.id)
			AND id NOT IN (SELECT program FROM engine_versions WHERE program IS NOT NULL UNION SELECT program FROM revision_programs)`)
}
