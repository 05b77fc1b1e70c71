package store

import (
	"bytes"
	"context"
	"errors"
	"math"
	"time"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

// resultWriter writes results within one transaction and keeps their run's totals.
type resultWriter struct {
	tx         tx
	runID      int64
	totals     *model.Totals
	large      largeOutputs
	plain      *inserter // a built-in's results, which have few columns
	detailed   *inserter
	placements *inserter

	lastWorker     *string
	lastStderr     []byte
	lastStderrBlob int64
}

func newResultWriter(t tx, runID int64, totals *model.Totals, large largeOutputs) *resultWriter {
	// OR FAIL spares SQLite a journal for each statement: any failure ends the whole transaction anyway.
	const insertResults = "INSERT OR FAIL INTO results (run_id, case_id, case_no, verdict, score, time_ns, output"
	return &resultWriter{
		tx: t, runID: runID, totals: totals, large: large,
		plain:      newInserter(t, insertResults+")"),
		detailed:   newInserter(t, insertResults+", output_blob, message, worker, wall_ns, memory_kb, exit_code, signal, stderr_blob, batch, transcript_blob, metrics)"),
		placements: newInserter(t, `INSERT OR FAIL INTO placements (run_id, case_id, seq, piece, turns, col, "row", lines, holes)`),
	}
}

func (w *resultWriter) add(ctx context.Context, r *model.Result) error {
	output, err := w.tx.putOutput(ctx, r, w.large)
	if err != nil {
		return err
	}
	r.HasScore = r.HasScore && !math.IsNaN(r.Score) // SQLite would store it as NULL
	count(w.totals, r, output)
	run, id := integer(w.runID), integer(r.CaseID)
	for i, p := range r.Placements {
		err := w.placements.add(run, id, integer(i+1), text(string(rune(p.Piece))), integer(p.Turns), integer(p.Col), integer(p.Row), integer(p.Lines), integer(p.Holes))
		if err != nil {
			return err
		}
	}
	row := append(make([]field, 0, 18), run, id, integer(r.CaseNo), integer(r.Verdict), number(r.Score).when(r.HasScore), integer(r.Time), output.inlineField())
	if err := w.putShared(ctx, r); err != nil {
		return err
	}
	if r.Process == nil && r.Message == "" && r.Worker == "" && output.blob == 0 {
		return w.plain.add(row...)
	}
	row = append(row, output.blobField(), text(r.Message).nonZero(), text(r.Worker).nonZero())
	p := r.Process
	if p == nil {
		return w.detailed.add(append(row, make([]field, 8)...)...)
	}
	var transcript int64
	if len(p.Transcript) > 0 {
		if transcript, err = w.tx.putBlob(ctx, p.Transcript); err != nil {
			return err
		}
	}
	var metrics field
	if len(r.Metrics) > 0 {
		metrics = text(r.Metrics.JSONWithNumbers())
	}
	return w.detailed.add(append(row, integer(p.Wall), integer(p.MemoryKB).nonZero(), integer(p.ExitCode).when(p.Signal == ""),
		text(p.Signal).nonZero(), integer(w.lastStderrBlob).when(len(p.Stderr) > 0), integer(r.Batch).nonZero(), integer(transcript).nonZero(), metrics)...)
}

// putShared stores a result's worker and stderr, unless they are those of the one before.
func (w *resultWriter) putShared(ctx context.Context, r *model.Result) (err error) {
	if w.lastWorker == nil || r.Worker != *w.lastWorker {
		w.lastWorker = new(r.Worker)
		err = w.tx.exec(ctx, "INSERT OR IGNORE INTO run_workers (run_id, worker) VALUES (?, ?)", w.runID, r.Worker)
	}
	if p := r.Process; err == nil && p != nil && len(p.Stderr) > 0 && !bytes.Equal(p.Stderr, w.lastStderr) {
		w.lastStderr = p.Stderr
		w.lastStderrBlob, err = w.tx.putBlob(ctx, p.Stderr)
	}
	return err
}

func (w *resultWriter) finish(ctx context.Context) error {
	if err := errors.Join(w.plain.flush(), w.detailed.flush(), w.placements.flush()); err != nil {
		return err
	}
	return w.tx.addToSeal(ctx, resultsSeal, w.runID, w.plain.sum+w.detailed.sum+w.placements.sum)
}

func (w *resultWriter) Close() error {
	return errors.Join(w.plain.Close(), w.detailed.Close(), w.placements.Close())
}

func count(t *model.Totals, r *model.Result, output cell) {
	t.Tally[r.Verdict]++
	t.Time += r.Time
	t.Placements += int64(len(r.Placements))
	t.Checksum += hashResult(r, output)
	if r.Time > t.MaxTime || r.Time == t.MaxTime && r.CaseNo < t.SlowestCase {
		t.MaxTime, t.SlowestCase = r.Time, r.CaseNo
	}
	if r.Process != nil {
		t.MemoryKB = max(t.MemoryKB, r.Process.MemoryKB)
	}
	if r.HasScore {
		t.Scored++
		if t.Scored == 1 {
			t.LowestScore, t.HighestScore = r.Score, r.Score
		}
		t.Score += r.Score
		t.LowestScore, t.HighestScore = min(t.LowestScore, r.Score), max(t.HighestScore, r.Score)
	}
}

// countRun works a run's totals out from its rows.
func countRun(ctx context.Context, conn *sqlx.Conn, runID int64) (totals model.Totals, err error) {
	err = scan(ctx, conn, `SELECT case_id, verdict, score, time_ns, memory_kb, output, output_blob, reused_from, case_no
		FROM results WHERE run_id = ? AND verdict BETWEEN 1 AND 8`, values(runID), func(r row) error {
		result := model.Result{
			CaseID: r.integer(0), CaseNo: r.integer(8), Verdict: model.Verdict(r.integer(1)), HasScore: !r.null(2), Score: r.number(2),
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
