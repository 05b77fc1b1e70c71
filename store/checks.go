package store

import (
	"context"

	"pzl/store/model"
)

// Checked returns what KeepChecked was given for a set.
func (s *Store) Checked(ctx context.Context, set model.Revision) (found map[string]model.Checked, err error) {
	err = s.snapshot(ctx, func(t tx) error {
		found, err = t.findChecked(ctx, set.SetID)
		return err
	})
	return found, s.explain(err)
}

func (t tx) findChecked(ctx context.Context, setID int64) (map[string]model.Checked, error) {
	var rows []struct {
		Digest string
		model.Checked
	}
	err := t.SelectContext(ctx, &rows, "SELECT digest, verdict, message FROM checks WHERE set_id = ?", setID)
	found := make(map[string]model.Checked, len(rows))
	for _, row := range rows {
		found[row.Digest] = row.Checked
	}
	return found, err
}

// KeepChecked adds findings about a set's files, each under a digest of all that it depends on.
func (s *Store) KeepChecked(ctx context.Context, set model.Revision, found map[string]model.Checked) error {
	return s.write(ctx, func(t tx) error { return t.putChecked(ctx, set.SetID, found) })
}

func (t tx) putChecked(ctx context.Context, setID int64, found map[string]model.Checked) error {
	if err := t.willChange(ctx, checksSeal, setID); err != nil {
		return err
	}
	for digest, checked := range found {
		err := t.exec(ctx, "INSERT OR REPLACE INTO checks (set_id, digest, verdict, message) VALUES (?, ?, ?, ?)",
			setID, digest, int64(checked.Verdict), checked.Message)
		if err != nil {
			return err
		}
	}
	return nil
}
