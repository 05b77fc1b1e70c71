package store

import (
	"context"
	"fmt"
	"strings"

	"pzl/store/model"
)

// NearestFailures returns the numbers of a run's failed cases on each side of a case, or 0 where there is none.
func (s *Store) NearestFailures(ctx context.Context, run model.Run, caseNo int64) (before, after int64, err error) {
	// The index is by verdict first, so each verdict has a look-up of its own.
	var nearest []string
	for _, verdict := range model.Failures() {
		failed := fmt.Sprintf("FROM results INDEXED BY failed_results WHERE run_id = ?1 AND verdict > 2 AND verdict = %d", verdict)
		nearest = append(nearest, fmt.Sprintf(
			"SELECT (SELECT max(case_no) %[1]s AND case_no < ?2) AS below, (SELECT min(case_no) %[1]s AND case_no > ?2) AS above", failed))
	}
	query := "SELECT coalesce(max(below), 0), coalesce(min(above), 0) FROM (" + strings.Join(nearest, " UNION ALL ") + ")"
	err = s.scan(ctx, query, values(run.ID, caseNo), func(r row) error {
		before, after = r.integer(0), r.integer(1)
		return nil
	})
	return before, after, err
}
