package store

import (
	"bytes"
	"context"
	"database/sql/driver"
	"errors"
	"math"
	"time"

	"github.com/jmoiron/sqlx"

	"pzl/internal/model"
)

// resultWriter writes results within one transaction and keeps their run's totals.
type resultWriter struct {
	tx         tx
	runID      int64
	totals     *model.Totals
	plain      *inserter // a built-in's results, which have few values to bind
	detailed   *inserter
	placements *inserter

	// The cases of a batch share these, so they are stored once.
	lastWorker     string
	lastStderr     []byte
	lastStderrBlob int64
}

func newResultWriter(t tx, runID int64, totals *model.Totals) *resultWriter {
	const insertResults = "INSERT OR FAIL INTO results (run_id, case_id, case_no, verdict, score, time_ns, output"
	return &resultWriter{
		tx: t, runID: runID, totals: totals,
		plain: newInserter(t, insertResults+") SELECT ?, * FROM (VALUES ROWS)", 6, runID),
		detailed: newInserter(t, insertResults+`, output_blob, message, worker, wall_ns, memory_kb, exit_code, signal, stderr_blob)
			SELECT ?, * FROM (VALUES ROWS)`, 14, runID),
		placements: newInserter(t, "INSERT OR FAIL INTO placements SELECT ?, * FROM (VALUES ROWS)", 8, runID),
	}
}

func (w *resultWriter) add(ctx context.Context, r *model.Result) error {
	output, err := w.tx.putContent(ctx, r.Output)
	if err != nil {
		return err
	}
	r.HasScore = r.HasScore && !math.IsNaN(r.Score) // SQLite would store it as NULL
	count(w.totals, r, output)
	for i, p := range r.Placements {
		err := w.placements.add(r.CaseID, int64(i+1), string(rune(p.Piece)), int64(p.Turns), int64(p.Col), int64(p.Row), int64(p.Lines), int64(p.Holes))
		if err != nil {
			return err
		}
	}
	if r.Process == nil && r.Message == "" && r.Worker == "" && output.blob == 0 {
		return w.plain.add(r.CaseID, r.CaseNo, int64(r.Verdict), scoreValue(r), int64(r.Time), output.inline)
	}
	return w.addDetailed(ctx, r, output)
}

func (w *resultWriter) addDetailed(ctx context.Context, r *model.Result, output cell) (err error) {
	if r.Worker != "" && r.Worker != w.lastWorker {
		w.lastWorker = r.Worker
		if err := w.tx.exec(ctx, "INSERT OR IGNORE INTO run_workers VALUES (?, ?)", w.runID, r.Worker); err != nil {
			return err
		}
	}
	var wall, memory, exitCode, signal, stderr driver.Value
	if p := r.Process; p != nil {
		wall, memory, signal = int64(p.Wall), orNull(p.MemoryKB), orNull(p.Signal)
		if p.Signal == "" {
			exitCode = int64(p.ExitCode)
		}
		if len(p.Stderr) > 0 {
			if !bytes.Equal(p.Stderr, w.lastStderr) {
				w.lastStderr = p.Stderr
				if w.lastStderrBlob, err = w.tx.putBlob(ctx, p.Stderr); err != nil {
					return err
				}
			}
			stderr = w.lastStderrBlob
		}
	}
	return w.detailed.add(r.CaseID, r.CaseNo, int64(r.Verdict), scoreValue(r), int64(r.Time), output.inlineValue(), output.blobValue(),
		orNull(r.Message), orNull(r.Worker), wall, memory, exitCode, signal, stderr)
}

func scoreValue(r *model.Result) driver.Value {
	switch {
	case !r.HasScore:
		return nil
	case r.Score >= 0 && r.Score < 256 && r.Score == math.Trunc(r.Score):
		return int64(r.Score) // Go boxes a small integer without allocating
	default:
		return r.Score
	}
}

func (w *resultWriter) flush() error {
	return errors.Join(w.plain.flush(), w.detailed.flush(), w.placements.flush())
}

func (w *resultWriter) Close() error {
	return errors.Join(w.plain.Close(), w.detailed.Close(), w.placements.Close())
}

func count(t *model.Totals, r *model.Result, output cell) {
	t.Tally[r.Verdict]++
	t.Time += r.Time
	t.Placements += int64(len(r.Placements))
	t.Checksum += hashResult(r, output)
	if r.Process != nil {
		t.MemoryKB = max(t.MemoryKB, r.Process.MemoryKB)
	}
	if r.HasScore {
		if t.Scored++; t.Scored == 1 {
			t.LowestScore, t.HighestScore = r.Score, r.Score
		}
		t.Score += r.Score
		t.LowestScore, t.HighestScore = min(t.LowestScore, r.Score), max(t.HighestScore, r.Score)
	}
}

// countRun works a run's totals out from its rows.
func countRun(ctx context.Context, conn *sqlx.Conn, runID int64) (totals model.Totals, err error) {
	err = scan(ctx, conn, `SELECT case_id, verdict, score, time_ns, memory_kb, output, output_blob, reused_from
		FROM results WHERE run_id = ? AND verdict BETWEEN 1 AND 8`, values(runID), func(r row) error {
		result := model.Result{
			CaseID: r.integer(0), Verdict: model.Verdict(r.integer(1)), HasScore: !r.null(2), Score: r.number(2),
			Time: time.Duration(r.integer(3)), Process: &model.Process{MemoryKB: r.integer(4)},
		}
		count(&totals, &result, cellAt(r, 5, 6))
		if !r.null(7) {
			totals.Reused++
		}
		return nil
	})
	if err == nil {
		err = conn.GetContext(ctx, &totals.Placements, "SELECT count(*) FROM placements WHERE run_id = ?", runID)
	}
	return totals, err
}
