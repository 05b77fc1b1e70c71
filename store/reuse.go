package store

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"pzl/store/model"
)

// reuseResults copies into a new run the newest result that its version has for each of its cases under the same terms,
// parameters and seed.
func (s *Store) reuseResults(ctx context.Context, t tx, run model.Run) (err error) {
	earlier, err := findRuns(ctx, t, "v.set_id = ? AND e.id = ? AND r.id <> ? AND r.isolated = ?",
		run.Revision.SetID, run.Engine.ID, run.ID, run.Isolated)
	if err != nil {
		return err
	}
	missing := run.Selection.Count(run.Revision.Cases)
	for _, source := range slices.Backward(earlier) {
		if missing == 0 || source.Revision.Kind != run.Revision.Kind || source.Terms().Unlike(run.Terms()).Has(model.OtherChecker|model.OtherLimits) {
			continue
		}
		if source.OnlyRejected() || !source.SameEntrant(run) || source.Seed != run.Seed || len(run.Ambient) > 0 || !source.Sandbox.Equal(run.Sandbox) {
			continue
		}
		spans, err := s.reusableCases(ctx, source, run)
		if err == nil && len(spans) > 0 {
			err = t.checkSeal(ctx, resultsSeal, source.ID, fmt.Sprint("the results of run ", source.ID))
		}
		if err != nil {
			return err
		}
		copied, err := t.copyResults(ctx, source, run, spans)
		if err != nil {
			return err
		}
		missing -= copied
	}
	if run.Totals, err = countRun(ctx, t.Conn, run.ID); err != nil {
		return err
	}
	t.created(resultsSeal, run.ID)
	run.Status = model.Running
	return t.saveRun(ctx, run)
}

// reusableCases finds the cases of a new run for which a result of source can stand.
//
// A JE says nothing of the engine. Nor does a TLE that stayed within its CPU time, since the machine may have been busy.
func (s *Store) reusableCases(ctx context.Context, source, run model.Run) ([]model.Span, error) {
	then, err := newTermsReader(ctx, s.reader, source.Revision)
	if err != nil {
		return nil, err
	}
	now, err := newTermsReader(ctx, s.reader, run.Revision)
	if err != nil {
		return nil, err
	}
	sameCases := source.Revision.ListID == run.Revision.ListID
	answers := "NULL, NULL"
	if !sameCases {
		const ifDifferent = "CASE WHEN old.answer IS NOT c.answer OR old.answer_blob IS NOT c.answer_blob THEN "
		answers = ifDifferent + contentSQL("old.answer") + " END, " + ifDifferent + contentSQL("c.answer") + " END"
	}
	query := "SELECT c.case_no, x.case_no, x.batch, " + answers + ` FROM cases c
		CROSS JOIN results x ON x.run_id = ? AND x.case_id = c.case_id
		LEFT JOIN cases old ON old.list_id = ? AND old.case_no = x.case_no
		WHERE c.list_id = ? AND c.case_no BETWEEN ? AND ? AND x.verdict <> ? AND (x.verdict <> ? OR x.time_ns >= ?) ORDER BY c.case_no`
	found := reusable{batches: run.Batches, inBatch: make([]int64, len(run.Batches))}
	for _, span := range run.Selection.Within(run.Revision.Cases) {
		args := values(source.ID, source.Revision.ListID, run.Revision.ListID, span.First, span.Last, int64(model.JE), int64(model.TLE), int64(run.Limits.Time))
		err := s.scan(ctx, query, args, func(r row) error {
			if !sameCases {
				before, err := then.of(ctx, r.integer(1), then.answerAt(r, 3))
				if err != nil {
					return err
				}
				after, err := now.of(ctx, r.integer(0), now.answerAt(r, 4))
				if err != nil || source.Terms().Of(before).Unlike(run.Terms().Of(after)) != 0 {
					return err
				}
			}
			found.add(r.integer(0), r.integer(2))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found.inWholeBatches(), nil
}

// reusable gathers case numbers, in order. A result that a program gave among
// other cases may depend on them, so a batch is reused whole or not at all.
type reusable struct {
	spans   []model.Span
	batches []model.BatchSpan // nil where each case stands alone
	inBatch []int64           // how many cases of each were found
}

func (r *reusable) batchOf(caseNo int64) int {
	return sort.Search(len(r.batches)-1, func(i int) bool { return r.batches[i].Last >= caseNo })
}

func (r *reusable) add(caseNo, batchDigest int64) {
	startsBatch := false
	if r.batches != nil {
		i := r.batchOf(caseNo)
		if r.batches[i].Digest != batchDigest {
			return
		}
		r.inBatch[i]++
		startsBatch = r.batches[i].First == caseNo
	}
	if last := len(r.spans) - 1; last >= 0 && r.spans[last].Last == caseNo-1 && !startsBatch {
		r.spans[last].Last = caseNo
	} else {
		r.spans = append(r.spans, model.Span{First: caseNo, Last: caseNo})
	}
}

func (r *reusable) inWholeBatches() []model.Span {
	if r.batches == nil {
		return r.spans
	}
	return slices.DeleteFunc(r.spans, func(span model.Span) bool {
		i := r.batchOf(span.First)
		return r.inBatch[i] < r.batches[i].Cases
	})
}

// copyResults returns how many results the new run gained.
func (t tx) copyResults(ctx context.Context, from, to model.Run, spans []model.Span) (copied int64, err error) {
	for _, span := range spans {
		result, err := t.ExecContext(ctx, `
			INSERT OR IGNORE INTO results (run_id, case_id, case_no, verdict, score, time_ns, output, output_blob, message, worker,
				wall_ns, memory_kb, exit_code, signal, stderr_blob, transcript_blob, batch, metrics, reused_from)
			SELECT ?, x.case_id, c.case_no, x.verdict, x.score, x.time_ns, x.output, x.output_blob, x.message, x.worker,
				x.wall_ns, x.memory_kb, x.exit_code, x.signal, x.stderr_blob, x.transcript_blob, x.batch, x.metrics, coalesce(x.reused_from, x.run_id)
			FROM cases c CROSS JOIN results x ON x.run_id = ? AND x.case_id = c.case_id
			WHERE c.list_id = ? AND c.case_no BETWEEN ? AND ?`, to.ID, from.ID, to.Revision.ListID, span.First, span.Last)
		if err != nil {
			return 0, err
		}
		rows, err := result.RowsAffected()
		if err != nil {
			return 0, err
		}
		copied += rows
	}
	if copied == 0 {
		return 0, nil
	}
	for _, host := range from.Hosts() {
		if err := t.exec(ctx, "INSERT OR IGNORE INTO run_workers (run_id, worker) VALUES (?, ?)", to.ID, host+":"); err != nil {
			return 0, err
		}
	}
	if from.Placements > 0 {
		err = t.copyPlacements(ctx, from, to)
	}
	return copied, err
}

// copyPlacements copies those of the results that stem from the same original run in both.
func (t tx) copyPlacements(ctx context.Context, from, to model.Run) error {
	return t.exec(ctx, `
		INSERT OR IGNORE INTO placements (run_id, case_id, seq, piece, turns, col, "row", lines, holes)
		SELECT copy.run_id, p.case_id, p.seq, p.piece, p.turns, p.col, p."row", p.lines, p.holes
		FROM results copy
		CROSS JOIN results x ON x.run_id = ?2 AND x.case_id = copy.case_id AND coalesce(x.reused_from, x.run_id) = copy.reused_from
		CROSS JOIN placements p ON p.run_id = x.run_id AND p.case_id = x.case_id
		WHERE copy.run_id = ?1`, to.ID, from.ID)
}
