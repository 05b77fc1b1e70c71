package store

import (
	"context"
	"slices"

	"pzl/internal/model"
)

// reuseResults copies into a new run the newest result that its version has for each of its
// cases under the same answer, checker and limits. A JE says nothing of the engine, so it is not copied.
func (t tx) reuseResults(ctx context.Context, run model.Run) (err error) {
	earlier, err := findRuns(ctx, t, `v.set_id = ? AND e.id = ? AND r.id <> ? AND v.checker_digest = ? AND r.limits = ? AND r.isolated = ?`,
		run.Revision.SetID, run.Engine.ID, run.ID, run.Revision.CheckerDigest, asJSON(run.Limits), run.Isolated)
	if err != nil {
		return err
	}
	missing := run.Selection.Count(run.Revision.Cases)
	for _, source := range slices.Backward(earlier) {
		if missing == 0 || source.Revision.Kind != run.Revision.Kind {
			continue
		}
		for _, span := range run.Selection.Within(run.Revision.Cases) {
			copied, err := t.copyResults(ctx, source, run, span)
			if err != nil {
				return err
			}
			missing -= copied
		}
		if source.Placements > 0 {
			if err := t.copyPlacements(ctx, source, run); err != nil {
				return err
			}
		}
	}
	if run.Totals, err = countRun(ctx, t.Conn, run.ID); err != nil {
		return err
	}
	run.Status = model.Running
	return t.saveRun(ctx, run)
}

func (t tx) copyResults(ctx context.Context, from, to model.Run, span model.Span) (int64, error) {
	// A case's file says how it is written and checked. Nearly always, all files say the same.
	const terms = "field_order || checker_args"
	termsOf := func(alias string) string {
		return "(SELECT " + terms + " FROM files WHERE list_id = " + alias + ".list_id AND first_no <= " + alias + ".case_no ORDER BY first_no DESC LIMIT 1)"
	}
	sameTerms := "((SELECT count(DISTINCT " + terms + ") FROM files WHERE list_id IN (?3, ?4)) = 1 OR " + termsOf("old") + " = " + termsOf("c") + ")"
	result, err := t.ExecContext(ctx, `
		INSERT OR IGNORE INTO results
		SELECT ?1, x.case_id, c.case_no, x.verdict, x.score, x.time_ns, x.output, x.output_blob, x.message, x.worker,
		       x.wall_ns, x.memory_kb, x.exit_code, x.signal, x.stderr_blob, coalesce(x.reused_from, x.run_id)
		FROM cases c
		CROSS JOIN results x ON x.run_id = ?2 AND x.case_id = c.case_id
		CROSS JOIN cases old ON old.list_id = ?4 AND old.case_no = x.case_no
		WHERE c.list_id = ?3 AND c.case_no BETWEEN ?5 AND ?6 AND x.verdict <> ?7
		  AND old.answer IS c.answer AND old.answer_blob IS c.answer_blob AND `+sameTerms,
		to.ID, from.ID, to.Revision.ListID, from.Revision.ListID, span.First, span.Last, model.JE)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// copyPlacements copies those of the results that stem from the same original run in both.
func (t tx) copyPlacements(ctx context.Context, from, to model.Run) error {
	return t.exec(ctx, `
		INSERT OR IGNORE INTO placements
		SELECT copy.run_id, p.case_id, p.seq, p.piece, p.turns, p.col, p."row", p.lines, p.holes
		FROM results copy
		CROSS JOIN results x ON x.run_id = ?2 AND x.case_id = copy.case_id AND coalesce(x.reused_from, x.run_id) = copy.reused_from
		CROSS JOIN placements p ON p.run_id = x.run_id AND p.case_id = x.case_id
		WHERE copy.run_id = ?1`, to.ID, from.ID)
}
