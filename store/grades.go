package store

import (
	"context"
	"database/sql"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

type gradeRow struct {
	RunID   int64           `db:"run_id"`
	Place   int             `db:"place"`
	Group   string          `db:"group_name"`
	Verdict model.Verdict   `db:"verdict"`
	Points  sql.NullFloat64 `db:"points"`
	Max     *float64        `db:"max_points"`
}

// findGrades gives the matching grades by run, in order.
func findGrades(ctx context.Context, q queryer, condition string, args ...any) (map[int64][]model.Grade, error) {
	var rows []gradeRow
	err := sqlx.SelectContext(ctx, q, &rows, "SELECT run_id, group_name, verdict, points, max_points FROM grades WHERE "+condition+" ORDER BY run_id, place", args...)
	grades := make(map[int64][]model.Grade)
	for _, r := range rows {
		grades[r.RunID] = append(grades[r.RunID], model.Grade{Group: r.Group, Verdict: r.Verdict, HasPoints: r.Points.Valid, Points: r.Points.Float64, Max: r.Max})
	}
	return grades, err
}

// Grades lists what a run earned in the whole problem and then in each group. Only a complete run of a set with Scoring has any.
func (s *Store) Grades(ctx context.Context, run model.Run) ([]model.Grade, error) {
	grades, err := findGrades(ctx, s.reader, "run_id = ?", run.ID)
	return grades[run.ID], s.explain(err)
}

func (t tx) putGrades(ctx context.Context, runID int64, grades []model.Grade) error {
	for place, g := range grades {
		_, err := t.execNamed(ctx, `INSERT INTO grades (run_id, place, group_name, verdict, points, max_points)
			VALUES (:run_id, :place, :group_name, :verdict, :points, :max_points)`,
			gradeRow{runID, place, g.Group, g.Verdict, sql.NullFloat64{Float64: g.Points, Valid: g.HasPoints}, g.Max})
		if err != nil {
			return err
		}
	}
	return nil
}
