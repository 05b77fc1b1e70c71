package store

import (
	"context"
	"errors"

	"pzl/internal/text/human"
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

// RemoveEngines deletes engine versions, and what packages promise of them. It refuses one that has runs, unless withRuns.
func (s *Store) RemoveEngines(ctx context.Context, versions []model.EngineVersion, withRuns bool) error {
	return s.write(ctx, func(t tx) error {
		for _, version := range versions {
			var runs, sets []int64
			err := errors.Join(
				t.SelectContext(ctx, &runs, "SELECT id FROM runs WHERE engine_version_id = ?", version.ID),
				t.SelectContext(ctx, &sets, "SELECT set_id FROM promises WHERE engine_version_id = ?", version.ID))
			if err == nil && len(runs) > 0 && !withRuns {
				err = model.Inputf("%s has %s, so nothing was removed; option WithRuns removes its runs too", version.Label(), human.Plural(len(runs), "run"))
			}
			for i := 0; i < len(sets) && err == nil; i++ {
				err = t.willChange(ctx, setSeal, sets[i])
			}
			if err == nil {
				err = s.removeRuns(ctx, t, runs)
			}
			if err == nil {
				err = t.removeEngine(ctx, version)
			}
			if err != nil {
				return err
			}
		}
		return t.dropUnusedBlobs(ctx)
	})
}

func (t tx) removeEngine(ctx context.Context, version model.EngineVersion) error {
	// If the bare name meant it, no other version is known to be what its file holds.
	err := t.supersede(ctx, `e.name = ?1 AND e.program IS NOT NULL
		AND ?2 = (SELECT id FROM engine_versions WHERE name = ?1 ORDER BY recency DESC LIMIT 1)`, version.Name, version.ID)
	if err != nil {
		return err
	}
	return t.exec(ctx, "DELETE FROM promises WHERE engine_version_id = ?1; DELETE FROM engine_versions WHERE id = ?1", version.ID)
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
