package store

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"pzl/store/model"
)

// These read a result x with its case c. Each column costs as much as any other, even if it is
// NULL, so the details are read only where there are some. The last plain column says where.
var (
	plainResultColumns = "x.case_id, x.case_no, x.verdict, x.score, x.time_ns, " + contentSQL("x.output") + `, c.line,
		coalesce(x.wall_ns, x.message, x.worker, x.reused_from, x.metrics) IS NOT NULL`
	allResultColumns = plainResultColumns + `, x.message, x.worker, x.reused_from, x.metrics, x.wall_ns, x.memory_kb, x.exit_code, x.signal,
		CASE WHEN x.stderr_blob THEN (SELECT data FROM chunks WHERE blob_id = x.stderr_blob) END,
		CASE WHEN x.transcript_blob THEN (SELECT data FROM chunks WHERE blob_id = x.transcript_blob) END`
)

func hasDetails(r row) bool { return r.integer(7) != 0 }

// resultAt leaves out the File.
func (a *arena) resultAt(r row) model.StoredResult {
	result := model.StoredResult{
		Result: model.Result{
			CaseID: r.integer(0), CaseNo: r.integer(1), Verdict: model.Verdict(r.integer(2)), HasScore: !r.null(3), Score: r.number(3),
			Time: time.Duration(r.integer(4)), Output: a.contentAt(r, 5),
		},
		Line: r.integer(6),
	}
	if !hasDetails(r) {
		return result
	}
	result.Message, result.Worker, result.ReusedFrom = r.text(8), r.text(9), r.integer(10)
	if !r.null(11) {
		var metrics model.Vars
		_ = metrics.UnmarshalJSON([]byte(r.text(11))) // damage is for Verify to report
		result.Metrics = metrics
	}
	if !r.null(12) {
		result.Process = &model.Process{
			Wall: time.Duration(r.integer(12)), MemoryKB: r.integer(13), ExitCode: int(r.integer(14)), Signal: r.text(15), Stderr: []byte(r.text(16)),
			Transcript: append([]byte(nil), r.text(17)...),
		}
	}
	return result
}

// Results streams a run's results in case order.
func (s *Store) Results(ctx context.Context, run model.Run, filter model.ResultFilter) iter.Seq2[*model.StoredResult, error] {
	return func(yield func(*model.StoredResult, error) bool) {
		verdicts := slices.DeleteFunc(model.Verdicts(), func(v model.Verdict) bool {
			return run.Tally[v] == 0 || len(filter.Verdicts) > 0 && !slices.Contains(filter.Verdicts, v)
		})
		// Most callers want only the first few, so pages start small.
		pager := &resultPager{store: s, run: run, verdicts: verdicts, after: filter.After, limit: 32, withDetails: true, ended: len(verdicts) == 0}
		var ahead sync.WaitGroup
		defer ahead.Wait()
		var page, next []model.StoredResult
		var err error
		for {
			ahead.Wait()
			if len(next) == 0 && err == nil {
				next, err = pager.read(ctx, next)
			}
			if err != nil {
				yield(nil, err)
				return
			} else if len(next) == 0 {
				return
			}
			page, next = next, page[:0]
			if pager.limit == pageRows {
				ahead.Go(func() { next, err = pager.read(ctx, next) })
			}
			for i := range page {
				if !yield(&page[i], nil) {
					return
				}
			}
		}
	}
}

// resultPager reads some of a run's results a page at a time.
type resultPager struct {
	store       *Store
	run         model.Run
	verdicts    []model.Verdict
	after       int64 // the number of the last case read
	limit       int
	withDetails bool
	ended       bool
	texts       arena
	files       []fileStart // from the file of the last case read
}

// read fills an empty page, which stays empty only at the end.
func (p *resultPager) read(ctx context.Context, page []model.StoredResult) ([]model.StoredResult, error) {
	for len(page) == 0 && !p.ended {
		columns := plainResultColumns
		if p.withDetails {
			columns = allResultColumns
		}
		size, cut, metDetails := 0, false, false
		args := values(p.run.ID, p.run.Revision.ListID, p.after, int64(p.limit))
		err := p.store.scan(ctx, resultsQuery(p.run, p.verdicts, columns), args, func(r row) error {
			metDetails = metDetails || hasDetails(r)
			cut = size > pageBytes || metDetails && !p.withDetails
			if cut {
				return errEnough
			}
			page = append(page, p.texts.resultAt(r))
			result := &page[len(page)-1]
			p.after = result.CaseNo
			size += len(result.Output.Bytes)
			if result.Process != nil {
				size += len(result.Process.Transcript) + len(result.Process.Stderr)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		p.ended, p.withDetails, p.limit = !cut && len(page) < p.limit, metDetails, min(2*p.limit, pageRows)
	}
	return page, p.nameFiles(ctx, page)
}

type fileStart struct {
	first int64
	name  string
}

// nameFiles reads the names a few at a time, since a set may have as many files as cases.
func (p *resultPager) nameFiles(ctx context.Context, page []model.StoredResult) error {
	const filesAtOnce = 64
	for i := range page {
		no := page[i].CaseNo
		for len(p.files) > 1 && p.files[1].first <= no {
			p.files = p.files[1:]
		}
		if len(p.files) < 2 {
			p.files = nil
			err := p.store.scan(ctx, `SELECT first_no, name FROM files WHERE list_id = ?1
				AND first_no >= (SELECT max(first_no) FROM files WHERE list_id = ?1 AND first_no <= ?2) ORDER BY first_no LIMIT ?3`,
				values(p.run.Revision.ListID, no, int64(filesAtOnce)), func(r row) error {
					p.files = append(p.files, fileStart{r.integer(0), r.text(1)})
					return nil
				})
			if err != nil {
				return err
			} else if len(p.files) == 0 {
				return p.store.caseIsGone(no, p.run.Revision)
			}
			if len(p.files) < filesAtOnce { // the last file has no end
				p.files = append(p.files, fileStart{first: math.MaxInt64})
			}
		}
		page[i].File = p.files[0].name
	}
	return nil
}

// resultsQuery finds failures by their index, however few they are. It sorts the results of
// a short run of a long set, and finds anything else by walking the cases.
func resultsQuery(run model.Run, verdicts []model.Verdict, columns string) string {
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
		return "SELECT " + columns + ` FROM cases c CROSS JOIN results x ON x.run_id = ?1 AND x.case_id = c.case_id
			WHERE c.list_id = ?2 AND c.case_no > ?3 AND ` + wanted + " ORDER BY c.case_no LIMIT ?4"
	}
	return "SELECT " + columns + " FROM (" + found + ` ORDER BY case_no LIMIT ?4) f
		CROSS JOIN results x ON x.run_id = ?1 AND x.case_id = f.case_id
		CROSS JOIN cases c ON c.list_id = ?2 AND c.case_no = f.case_no ORDER BY f.case_no`
}

// Result returns a run's result for a case identity, or nil if it has none.
func (s *Store) Result(ctx context.Context, run model.Run, caseID int64) (result *model.StoredResult, err error) {
	err = s.scan(ctx, "SELECT "+allResultColumns+", "+fileOfCase+`
		FROM results x CROSS JOIN cases c ON c.list_id = ? AND c.case_no = x.case_no
		WHERE x.run_id = ? AND x.case_id = ?`, values(run.Revision.ListID, run.ID, caseID), func(r row) error {
		result = new(new(arena).resultAt(r))
		result.File = r.text(len(r) - 1)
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
