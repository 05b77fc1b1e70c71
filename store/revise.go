package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"pzl/store/model"
)

// Import creates or revises a set, whole or not at all. It reports whether anything changed.
func (s *Store) Import(ctx context.Context, in model.Import) (revision model.Revision, changed bool, err error) {
	err = s.writeBulk(ctx, func(t tx) error {
		setID, previous, err := t.claimSet(ctx, in)
		if err != nil {
			return err
		}
		next := layers{in.Declared, in.Chosen}
		if previous != nil {
			earlier, err := previous.layers(ctx, t)
			if err != nil {
				return err
			}
			next.Chosen = in.Chosen.Or(earlier.Chosen)
		}
		listID, err := s.listFor(ctx, t, setID, previous, in)
		if err != nil {
			return err
		}
		revision, changed, err = t.revise(ctx, setID, previous, listID, next)
		if err != nil || in.Solutions == nil {
			return err
		}
		return t.keepSolutions(ctx, setID, in.Solutions(revision.SetName))
	})
	return revision, changed, err
}

// claimSet finds or creates the set that an import is for. The revision is nil for a new one.
func (t tx) claimSet(ctx context.Context, in model.Import) (setID int64, previous *revisionRow, err error) {
	if in.Name != "" {
		previous, err = findCurrent(ctx, t, "s.name = ?", in.Name)
		in.Names = []string{in.Name}
	} else {
		previous, err = findCurrent(ctx, t, "s.origin = ?", in.Origin)
	}
	if err != nil {
		return 0, nil, err
	}
	if previous != nil {
		if err := t.willChange(ctx, setSeal, previous.SetID); err != nil {
			return 0, nil, err
		}
		if previous.Origin != in.Origin || previous.Reading.value != in.Reading {
			err = t.exec(ctx, "UPDATE sets SET origin = ?, reading = ? WHERE id = ?", in.Origin, asJSON(in.Reading), previous.SetID)
		}
		return previous.SetID, previous, err
	}
	name, err := freeName(ctx, t, in.Names, "SELECT EXISTS (SELECT 1 FROM sets WHERE name = ?)")
	if err != nil {
		return 0, nil, err
	}
	if setID, err = t.createSet(ctx, name, in.Origin, in.Reading); err != nil {
		return 0, nil, err
	}
	return setID, nil, t.addIdentity(ctx, setID, rand.Text())
}

func (t tx) createSet(ctx context.Context, name, origin string, reading model.ReadOptions) (int64, error) {
	id, err := t.insert(ctx, "INSERT INTO sets (name, origin, reading) VALUES (?, ?, ?)", name, origin, asJSON(reading))
	t.created(setSeal, id)
	return id, err
}

func (t tx) addIdentity(ctx context.Context, setID int64, identity string) error {
	return t.exec(ctx, "INSERT OR IGNORE INTO set_identities (identity, set_id) VALUES (?, ?)", identity, setID)
}

// listFor returns the previous case list if the import gives the same cases, or else a new one.
func (s *Store) listFor(ctx context.Context, t tx, setID int64, previous *revisionRow, in model.Import) (int64, error) {
	switch {
	case previous == nil:
		return s.writeList(ctx, t, setID, nil, in)
	case previous.SourceDigest == in.SourceDigest && previous.Kind == in.Kind:
		return previous.ListID, nil
	}
	// Files can change without their cases changing, as when they are saved with other line ends.
	if err := t.exec(ctx, "SAVEPOINT list"); err != nil {
		return 0, err
	}
	listID, err := s.writeList(ctx, t, setID, previous, in)
	if err != nil {
		return 0, err
	}
	const filesOf = "SELECT first_no, name, answer_name, group_name, field_order, checker_args, extras FROM files WHERE list_id = "
	var same bool
	err = t.GetContext(ctx, &same, `SELECT a.kind = b.kind AND a.cases = b.cases AND a.checksum = b.checksum
		AND NOT EXISTS (`+filesOf+"?1 EXCEPT "+filesOf+"?2) AND NOT EXISTS ("+filesOf+"?2 EXCEPT "+filesOf+`?1)
		FROM case_lists a, case_lists b WHERE a.id = ?1 AND b.id = ?2`, listID, previous.ListID)
	if err != nil || !same {
		return listID, err
	}
	return previous.ListID, t.exec(ctx, "ROLLBACK TO list; UPDATE case_lists SET source_digest = ? WHERE set_id = ? AND source_digest = ?",
		in.SourceDigest, setID, previous.SourceDigest)
}

// Edit renames a set, unless name is empty, and lays choices over its settings. It reports whether they changed.
func (s *Store) Edit(ctx context.Context, set model.Revision, name string, choices model.Choices) (revision model.Revision, changed bool, err error) {
	err = s.write(ctx, func(t tx) error {
		if err := t.willChange(ctx, setSeal, set.SetID); err != nil {
			return err
		}
		if name != "" && name != set.SetName {
			if other, err := findCurrent(ctx, t, "s.name = ?", name); err != nil {
				return err
			} else if other != nil {
				return model.Inputf("there is already a set called %q", name)
			}
			if err := t.exec(ctx, "UPDATE sets SET name = ? WHERE id = ?", name, set.SetID); err != nil {
				return err
			}
		}
		previous, err := currentOf(ctx, t, set)
		if err != nil {
			return err
		}
		next, err := previous.layers(ctx, t)
		if err != nil {
			return err
		}
		next.Chosen = choices.Or(next.Chosen)
		revision, changed, err = t.revise(ctx, set.SetID, previous, previous.ListID, next)
		return err
	})
	return revision, changed, err
}

// revise adds a revision unless it would equal the previous one, and returns the current one.
func (t tx) revise(ctx context.Context, setID int64, previous *revisionRow, listID int64, next layers) (_ model.Revision, changed bool, err error) {
	row := revisionRow{SetID: setID, ListID: listID, CreatedAt: t.now}
	changed = true
	if previous != nil {
		earlier, err := previous.layers(ctx, t)
		if err != nil {
			return model.Revision{}, false, err
		}
		changed = listID != previous.ListID || !bytes.Equal(encode(earlier.inForce()), encode(next.inForce()))
		if !changed && bytes.Equal(encode(earlier), encode(next)) {
			return previous.revision(), false, nil
		} else if !changed {
			row.Number = previous.Number
		}
	}
	if _, err := t.putRevision(ctx, row, next); err != nil {
		return model.Revision{}, false, err
	}
	if err := t.digestRevisions(ctx); err != nil {
		return model.Revision{}, false, err
	}
	current, err := findCurrent(ctx, t, "s.id = ?", setID)
	if err != nil {
		return model.Revision{}, false, err
	}
	return current.revision(), changed, nil
}

// putRevision gives a row with no number the next. It meets an existing one only when the user chooses what was already in force.
func (t tx) putRevision(ctx context.Context, row revisionRow, l layers) (id int64, err error) {
	if row.Number == 0 {
		if err := t.GetContext(ctx, &row.Number, "SELECT coalesce(max(number), 0) + 1 FROM revisions WHERE set_id = ?", row.SetID); err != nil {
			return 0, err
		}
	}
	s := l.inForce()
	digest := sha256.Sum256(encode(model.Settings{Checker: s.Checker, AllowZero: s.AllowZero, FullMarks: s.FullMarks, Objective: s.Objective, Protocol: s.Protocol, Scoring: s.Scoring}))
	programs := l.detachPrograms()
	row.Declared, row.Chosen, row.CheckerDigest = asJSON(l.Declared), asJSON(l.Chosen), hex.EncodeToString(digest[:])
	_, err = t.execNamed(ctx, `
		INSERT INTO revisions (set_id, number, list_id, declared, chosen, checker_digest, created_at, merged)
		VALUES (:set_id, :number, :list_id, :declared, :chosen, :checker_digest, :created_at, :merged)
		ON CONFLICT (set_id, number) DO UPDATE SET declared = excluded.declared, chosen = excluded.chosen`, row)
	if err != nil {
		return 0, err
	}
	if err := t.GetContext(ctx, &id, "SELECT id FROM revisions WHERE set_id = ? AND number = ?", row.SetID, row.Number); err != nil {
		return 0, err
	}
	return id, t.putRevisionPrograms(ctx, id, programs)
}
