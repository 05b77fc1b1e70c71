package store

import (
	"context"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

type buildFailureRow struct {
	Origin  string     `db:"origin"`
	Folder  string     `db:"folder"`
	Label   string     `db:"label"`
	Message string     `db:"message"`
	At      timeColumn `db:"failed_at"`
}

func findBuildFailures(ctx context.Context, q queryer, setID int64) (rows []buildFailureRow, err error) {
	err = sqlx.SelectContext(ctx, q, &rows,
		"SELECT origin, folder, label, message, failed_at FROM build_failures WHERE set_id = ? ORDER BY origin, failed_at, folder", setID)
	return rows, err
}

// BuildFailures lists the newest failure of each file, in order of path. The file may have built since.
func (s *Store) BuildFailures(ctx context.Context, set model.Revision) (failures []model.BuildFailure, err error) {
	rows, err := findBuildFailures(ctx, s.reader, set.SetID)
	for i, row := range rows {
		if i+1 == len(rows) || rows[i+1].Origin != row.Origin {
			failures = append(failures, model.BuildFailure{Label: row.Label, Origin: row.Origin, Message: row.Message, At: row.At.Time})
		}
	}
	return failures, s.explain(err)
}

// SetBuildFailures replaces what is known to fail among the solutions of a folder or, if that is empty, among the set's own.
func (s *Store) SetBuildFailures(ctx context.Context, set model.Revision, folder string, failures []model.BuildFailure) error {
	return s.write(ctx, func(t tx) error {
		err := t.willChange(ctx, setSeal, set.SetID)
		if err == nil {
			err = t.exec(ctx, "DELETE FROM build_failures WHERE set_id = ? AND folder = ?", set.SetID, folder)
		}
		for i := 0; i < len(failures) && err == nil; i++ {
			err = t.putBuildFailure(ctx, set.SetID, buildFailureRow{failures[i].Origin, folder, failures[i].Label, failures[i].Message, t.now})
		}
		return err
	})
}

// putBuildFailure keeps the newer of two.
func (t tx) putBuildFailure(ctx context.Context, setID int64, row buildFailureRow) error {
	if err := t.willChange(ctx, setSeal, setID); err != nil {
		return err
	}
	return t.exec(ctx, `INSERT INTO build_failures (set_id, origin, folder, label, message, failed_at) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET label = excluded.label, message = excluded.message, failed_at = excluded.failed_at
		WHERE excluded.failed_at > failed_at`, setID, row.Origin, row.Folder, row.Label, row.Message, row.At)
}

func (m *merger) mergeBuildFailures(ctx context.Context) error {
	for theirs, ours := range m.sets {
		rows, err := findBuildFailures(ctx, m.there, theirs)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = m.here.putBuildFailure(ctx, ours, rows[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
