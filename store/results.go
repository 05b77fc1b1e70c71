package store

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"pzl/store/model"
)

// resultColumns reads a result x with its case c.
var resultColumns = `x.case_id, x.case_no, x.verdict, x.score, x.time_ns, ` + contentSQL("x.output") + `, x.message, x.worker,
	x.wall_ns, x.memory_kb, x.exit_code, x.signal, (SELECT data FROM chunks WHERE blob_id = x.stderr_blob), x.reused_from, c.line,
	(SELECT name FROM files WHERE list_id = c.list_id AND first_no <= c.case_no ORDER BY first_no DESC LIMIT 1),
	(SELECT data FROM chunks WHERE blob_id = x.transcript_blob), x.metrics`

func (a *arena) resultAt(r row) model.StoredResult {
	result := model.StoredResult{
		Result: model.Result{
			CaseID: r.integer(0), CaseNo: r.integer(1), Verdict: model.Verdict(r.integer(2)), HasScore: !r.null(3), Score: r.number(3),
			Time: time.Duration(r.integer(4)), Output: a.contentAt(r, 5), Message: r.text(6), Worker: r.text(7),
		},
		ReusedFrom: r.integer(13), Line: r.integer(14), File: r.text(15),
	}
	if !r.null(8) {
		result.Process = &model.Process{
			Wall: time.Duration(r.integer(8)), MemoryKB: r.integer(9), ExitCode: int(r.integer(10)), Signal: r.text(11), Stderr: []byte(r.text(12)),
			Transcript: append([]byte(nil), r.text(16)...),
		}
	}
	if !r.null(17) {
		_ = result.Metrics.UnmarshalJSON([]byte(r.text(17))) // damage is for Verify to report
	}
	return result
}

// Results streams a run's results in case order.
func (s *Store) Results(ctx context.Context, run model.Run, filter model.ResultFilter) iter.Seq2[*model.StoredResult, error] {
	return func(yield func(*model.StoredResult, error) bool) {
		verdicts := slices.DeleteFunc(model.Verdicts(), func(v model.Verdict) bool {
			return run.Tally[v] == 0 || len(filter.Verdicts) > 0 && !slices.Contains(filter.Verdicts, v)
		})
		if len(verdicts) == 0 {
			return
		}
		var page []model.StoredResult
		var texts arena
		// Most callers want only the first few, so pages start small.
		for after, limit := filter.After, 32; ; limit = min(2*limit, pageRows) {
			page = page[:0]
			size := 0
			err := s.scan(ctx, resultsQuery(run, verdicts), values(run.ID, run.Revision.ListID, after, int64(limit)), func(r row) error {
				page = append(page, texts.resultAt(r))
				size += len(page[len(page)-1].Output.Bytes) + len(r.text(16))
				if size > pageBytes {
					return errEnough
				}
				return nil
			})
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range page {
				after = page[i].CaseNo
				if !yield(&page[i], nil) {
					return
				}
			}
			if len(page) < limit && size <= pageBytes {
				return
			}
		}
	}
}

// resultsQuery finds failures by their index, however few they are. It sorts the results of
// a short run of a long set, and finds anything else by walking the cases.
func resultsQuery(run model.Run, verdicts []model.Verdict) string {
	numbers, failures := make([]string, len(verdicts)), []string{}
	for i, verdict := range verdicts {
		numbers[i] = fmt.Sprint(int(verdict))
		if verdict.Failed() {
			failures = append(failures, `SELECT case_no, case_id FROM results INDEXED BY failed_results
				WHERE run_id = ?1 AND verdict > 2 AND verdict = `+numbers[i]+" AND case_no > ?3")
		}
	}
	wanted := "verdict IN (" + strings.Join(numbers, ",") + ")"
	var found string
	switch total := run.Tally.Total(); {
	case len(failures) == len(verdicts):
		found = strings.Join(failures, " UNION ALL ")
	case total <= 4*pageRows && total < run.Revision.Cases:
		found = "SELECT case_no, case_id FROM results WHERE run_id = ?1 AND case_no > ?3 AND " + wanted
	default:
		return "SELECT " + resultColumns + ` FROM cases c CROSS JOIN results x ON x.run_id = ?1 AND x.case_id = c.case_id
			WHERE c.list_id = ?2 AND c.case_no > ?3 AND ` + wanted + " ORDER BY c.case_no LIMIT ?4"
	}
	return "SELECT " + resultColumns + " FROM (" + found + ` ORDER BY case_no LIMIT ?4) f
		CROSS JOIN results x ON x.run_id = ?1 AND x.case_id = f.case_id
		CROSS JOIN cases c ON c.list_id = ?2 AND c.case_no = f.case_no ORDER BY f.case_no`
}

// Result returns a run's result for a case identity, or nil if it has none.
func (s *Store) Result(ctx context.Context, run model.Run, caseID int64) (result *model.StoredResult, err error) {
	err = s.scan(ctx, "SELECT "+resultColumns+` FROM results x CROSS JOIN cases c ON c.list_id = ? AND c.case_no = x.case_no
		WHERE x.run_id = ? AND x.case_id = ?`, values(run.Revision.ListID, run.ID, caseID), func(r row) error {
		result = new(new(arena).resultAt(r))
		return nil
	})
	return result, err
}

// Recorded calls visit with the number of each case that a run has a result for.
func (s *Store) Recorded(ctx context.Context, run model.Run, visit func(caseNo int64, reused bool)) error {
	return s.scan(ctx, "SELECT case_no, reused_from FROM results WHERE run_id = ?", values(run.ID), func(r row) error {
		visit(r.integer(0), !r.null(1))
		return nil
	})
}
