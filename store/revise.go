package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"pzl/store/model"
)

// layers keeps what a package declared apart from what the user chose, so that
// a later import can bring new declarations without undoing the choices.
type layers struct {
	Declared model.Settings
	Chosen   model.Choices
}

func (l layers) inForce() model.Settings { return l.Declared.With(l.Chosen) }

// layers returns the row's settings with their checker programs in full.
func (r revisionRow) layers(ctx context.Context, q queryer) (l layers, err error) {
	l = layers{r.Declared.value, r.Chosen.value}
	if r.DeclaredProgram != 0 {
		if l.Declared.Checker.Program, err = readProgram(ctx, q, r.DeclaredProgram); err != nil {
			return l, err
		}
	}
	if r.ChosenProgram != 0 {
		checker := *l.Chosen.Checker
		checker.Program, err = readProgram(ctx, q, r.ChosenProgram)
		l.Chosen.Checker = &checker
	}
	return l, err
}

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
		listID, err := t.listFor(ctx, setID, previous, in)
		if err != nil {
			return err
		}
		revision, changed, err = t.revise(ctx, setID, previous, listID, next)
		return err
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
		if previous.Origin != in.Origin || previous.Reading.value != in.Reading {
			err = t.exec(ctx, "UPDATE sets SET origin = ?, reading = ? WHERE id = ?", in.Origin, asJSON(in.Reading), previous.SetID)
		}
		return previous.SetID, previous, err
	}
	name, err := freeName(ctx, t, in.Names, "SELECT EXISTS (SELECT 1 FROM sets WHERE name = ?)")
	if err != nil {
		return 0, nil, err
	}
	setID, err = t.insert(ctx, "INSERT INTO sets (name, origin, reading) VALUES (?, ?, ?)", name, in.Origin, asJSON(in.Reading))
	return setID, nil, err
}

// listFor returns the previous case list if the import gives the same cases, or else a new one.
func (t tx) listFor(ctx context.Context, setID int64, previous *revisionRow, in model.Import) (int64, error) {
	switch {
	case previous == nil:
		return t.writeList(ctx, setID, nil, in)
	case previous.SourceDigest == in.SourceDigest && previous.Kind == in.Kind:
		return previous.ListID, nil
	}
	// Files can change without their cases changing, as when they are saved with other line ends.
	if err := t.exec(ctx, "SAVEPOINT list"); err != nil {
		return 0, err
	}
	listID, err := t.writeList(ctx, setID, previous, in)
	if err != nil {
		return 0, err
	}
	const filesOf = "SELECT first_no, name, answer_name, group_name, field_order, checker_args FROM files WHERE list_id = "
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
	number := int64(1)
	changed = true
	if previous != nil {
		earlier, err := previous.layers(ctx, t)
		if err != nil {
			return model.Revision{}, false, err
		}
		number = previous.Number
		changed = listID != previous.ListID || !bytes.Equal(encode(earlier.inForce()), encode(next.inForce()))
		if changed {
			number++
		} else if bytes.Equal(encode(earlier), encode(next)) {
			return previous.revision(), false, nil
		}
	}
	if err := t.putRevision(ctx, setID, number, listID, next); err != nil {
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

// putRevision meets an existing number only when the user chooses what was already in force.
func (t tx) putRevision(ctx context.Context, setID, number, listID int64, l layers) error {
	settings := l.inForce()
	digest := sha256.Sum256(encode(model.Settings{Checker: settings.Checker, AllowZero: settings.AllowZero, Objective: settings.Objective}))

	declaredProgram, err := t.detachProgram(ctx, &l.Declared.Checker)
	if err != nil {
		return err
	}
	var chosenProgram int64
	if l.Chosen.Checker != nil {
		l.Chosen.Checker = new(*l.Chosen.Checker)
		if chosenProgram, err = t.detachProgram(ctx, l.Chosen.Checker); err != nil {
			return err
		}
	}
	_, err = t.execNamed(ctx, `
		INSERT INTO revisions (set_id, number, list_id, declared, chosen, checker_digest, declared_program, chosen_program, created_at)
		VALUES (:set_id, :number, :list_id, :declared, :chosen, :checker_digest, nullif(:declared_program, 0), nullif(:chosen_program, 0), :created_at)
		ON CONFLICT (set_id, number) DO UPDATE SET declared = excluded.declared, chosen = excluded.chosen,
			declared_program = excluded.declared_program, chosen_program = excluded.chosen_program`, revisionRow{
		SetID: setID, Number: number, ListID: listID, Declared: asJSON(l.Declared), Chosen: asJSON(l.Chosen),
		CheckerDigest: hex.EncodeToString(digest[:]), DeclaredProgram: declaredProgram, ChosenProgram: chosenProgram, CreatedAt: t.now,
	})
	return err
}

// detachProgram moves a checker's program to a blob and leaves its name behind.
func (t tx) detachProgram(ctx context.Context, checker *model.Checker) (blob int64, err error) {
	blob, err = t.putProgram(ctx, checker.Program)
	if blob != 0 {
		checker.Program = &model.Program{Language: checker.Program.Language, Main: checker.Program.Main}
	}
	return blob, err
}

func encode[T layers | model.Settings](settings T) []byte {
	encoded, _ := json.Marshal(settings) //nolint:errchkjson // strings, integers and booleans always encode
	return encoded
}
