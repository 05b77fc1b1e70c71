package store

import (
	"context"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	"pzl/internal/text/human"
	"pzl/store/model"
)

// Outcomes calls visit with each of a run's results in order of case identity, the order in which
// runs can be merged. With withCases, it fills in all of each.
func (s *Store) Outcomes(ctx context.Context, run model.Run, withCases bool, visit func(model.Outcome) error) (err error) {
	const stitchedBit, busyBit, caseShift = 1 << 4, 1 << 5, 6
	packed := fmt.Sprintf("x.case_no << %d | x.verdict", caseShift)
	if run.Reused > 0 {
		packed += fmt.Sprintf(" | iif(x.reused_from IS NOT NULL AND x.batch IS NULL, %d, 0)", stitchedBit)
	}
	if run.Tally[model.TLE] > 0 {
		packed += fmt.Sprintf(" | iif(x.verdict = %d AND instr(x.message, '%s'), %d, 0)", model.TLE, human.BusyMachine, busyBit)
	}
	output := "NULL"
	if run.Status != model.Complete || run.Tally[model.Unjudged]+run.Tally[model.WA] > 0 {
		output = fmt.Sprintf("CASE WHEN x.verdict IN (%d, %d) THEN coalesce(x.output, x.output_blob) END", model.Unjudged, model.WA)
	}
	query := fmt.Sprintf("SELECT x.case_id, %s, x.score, x.time_ns, %s", packed, output)
	args := values(run.ID)
	var terms *termsReader
	if withCases {
		query += `, ` + contentSQL("c.answer") + `, coalesce(length(CAST(c.input AS BLOB)), (SELECT size FROM blobs WHERE id = c.input_blob)),
			x.wall_ns, x.memory_kb FROM results x CROSS JOIN cases c ON c.list_id = ? AND c.case_no = x.case_no`
		args = values(run.Revision.ListID, run.ID)
		if terms, err = newTermsReader(ctx, s.reader, run.Revision); err != nil {
			return s.explain(err)
		}
	} else {
		query += " FROM results x"
	}
	return s.scan(ctx, query+" WHERE x.run_id = ? ORDER BY x.case_id", args, func(r row) (err error) {
		// Values share a column because each column costs more than the shifts.
		outcome := model.Outcome{
			CaseID: r.integer(0), CaseNo: r.integer(1) >> caseShift, Verdict: min(model.Verdict(r.integer(1)&15), model.JE),
			HasScore: !r.null(2), Score: r.number(2), Time: time.Duration(r.integer(3)), OutputHash: r.hashOfCell(4),
			Stitched: r.integer(1)&stitchedBit != 0, Busy: r.integer(1)&busyBit != 0,
		}
		if withCases {
			outcome.InputBytes, outcome.Wall, outcome.MemoryKB = r.integer(6), time.Duration(r.integer(7)), r.integer(8)
			if outcome.Terms, err = terms.of(ctx, outcome.CaseNo, terms.answerAt(r, 5)); err != nil {
				return err
			}
		}
		return visit(outcome)
	})
}

// hashOfCell reads a column that holds a text or its blob's id.
func (r row) hashOfCell(i int) uint64 {
	if text, ok := r[i].(string); ok {
		return xxhash.Sum64String(text)
	}
	return uint64(r.integer(i))
}

// Scores calls visit with the case identity, verdict and score of each result that some runs have for
// the identities from first to last. Run is an index into runIDs, and its results come in order.
func (s *Store) Scores(ctx context.Context, runIDs []int64, first, last int64, visit func(run int, o model.Outcome)) error {
	ids, err := asJSON(runIDs).Value()
	if err != nil {
		return err
	}
	runs := int64(len(runIDs))
	return s.scan(ctx, `SELECT (x.case_id * ? + r.key) << 4 | (x.verdict & 15), x.score
		FROM json_each(?) r CROSS JOIN results x ON x.run_id = r.value AND x.case_id BETWEEN ? AND ?`,
		values(runs, ids, first, last), func(r row) error {
			place, verdict := r.integer(0)>>4, min(model.Verdict(r.integer(0)&15), model.JE)
			visit(int(place%runs), model.Outcome{CaseID: place / runs, Verdict: verdict, HasScore: !r.null(1), Score: r.number(1)})
			return nil
		})
}

// BestScores calls visit, in order of case identity, with each case's best accepted score among the runs.
func (s *Store) BestScores(ctx context.Context, runIDs []int64, objective model.Objective, visit func(model.Outcome) error) error {
	best := "max"
	if objective == model.Minimise {
		best = "min"
	}
	ids, err := asJSON(runIDs).Value()
	if err != nil {
		return err
	}
	return s.scan(ctx, "SELECT case_id, "+best+`(score) FROM results
		WHERE run_id IN (SELECT value FROM json_each(?)) AND verdict = ? AND score IS NOT NULL GROUP BY case_id ORDER BY case_id`,
		values(ids, int64(model.AC)), func(r row) error {
			return visit(model.Outcome{CaseID: r.integer(0), Verdict: model.AC, HasScore: true, Score: r.number(1)})
		})
}
