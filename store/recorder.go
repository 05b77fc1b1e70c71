package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"pzl/store/model"
)

// Recorder is the one writer of a live run. It is not safe for concurrent use.
type Recorder struct {
	store  *Store
	lock   *flock.Flock
	run    model.Run
	grades []model.Grade
}

// StartRun records a new run of run.Engine over run.Revision. With reuse, it
// starts with copies of the results that the version has under the same terms.
func (s *Store) StartRun(ctx context.Context, run model.Run, reuse bool) (*Recorder, error) {
	return s.takeRun(ctx, func(t tx) (int64, error) {
		if _, err := currentOf(ctx, t, run.Revision); err != nil {
			return 0, err
		}
		if run.RescoredFrom == 0 {
			run.StartedAt = t.now.Time
		}
		id, err := t.insertRun(ctx, run, rand.Text())
		if err == nil && reuse {
			run.ID = id
			err = s.reuseResults(ctx, t, run)
		}
		return id, err
	})
}

func (t tx) insertRun(ctx context.Context, run model.Run, identity string) (int64, error) {
	id, err := t.insertNamed(ctx, `
		INSERT INTO runs (revision_id, engine_version_id, status, started_at, heartbeat, limits, isolated, selection, jobs, host, build, git_commit, note, identity,
			params, seed, seeds, ambient, sandboxed, sandbox_read, rescored_from)
		VALUES (:revision_id, :engine_version_id, 'running', :started_at, 0, :limits, :isolated, :selection, :jobs, :host, :build, :git_commit, :note, :identity,
			:params, :seed, :seeds, :ambient, :sandboxed, :sandbox_read, nullif(:rescored_from, 0))`,
		runRow{
			RevisionID: run.Revision.ID, EngineID: run.Engine.ID, StartedAt: timeColumn{run.StartedAt}, Limits: asJSON(run.Limits), Isolated: run.Isolated,
			Selection: run.Selection.String(), Jobs: run.Jobs, Host: run.Host, Build: run.Build, GitCommit: run.GitCommit, Note: run.Note, Identity: identity,
			Params: asJSON(run.Params), Seed: run.Seed, Seeds: run.Seeds, Ambient: strings.Join(run.Ambient, " "), Rescored: run.RescoredFrom,
			Sandboxed: run.Sandbox.On, SandboxRead: asJSON(append([]string{}, run.Sandbox.Read...)),
		})
	t.created(runSeal, id)
	return id, err
}

// changeRun is write for a change to a run's own row, its workers or its grades.
func (s *Store) changeRun(ctx context.Context, id int64, change func(tx) error) error {
	return s.write(ctx, func(t tx) error {
		if err := t.willChange(ctx, runSeal, id); err != nil {
			return err
		}
		return change(t)
	})
}

// SetNote replaces a run's note.
func (s *Store) SetNote(ctx context.Context, run model.Run, note string) error {
	return s.changeRun(ctx, run.ID, func(t tx) error { return t.exec(ctx, "UPDATE runs SET note = ? WHERE id = ?", note, run.ID) })
}

// SetStopped says why a partial run was stopped early.
func (s *Store) SetStopped(ctx context.Context, run model.Run, reason string) error {
	return s.changeRun(ctx, run.ID, func(t tx) error { return t.exec(ctx, "UPDATE runs SET stopped = ? WHERE id = ?", reason, run.ID) })
}

// ResumeRun takes over a run that has stopped. It refuses one that is alive or complete.
func (s *Store) ResumeRun(ctx context.Context, id int64) (*Recorder, error) {
	return s.takeRun(ctx, func(tx) (int64, error) { return id, nil })
}

func (s *Store) takeRun(ctx context.Context, identify func(tx) (int64, error)) (*Recorder, error) {
	r := &Recorder{store: s}
	err := s.write(ctx, func(t tx) error {
		id, err := identify(t)
		if err != nil {
			return err
		}
		runs, err := findRuns(ctx, t, "r.id = ?", id)
		switch {
		case err != nil:
			return err
		case len(runs) == 0:
			return unknownRun(id)
		case runs[0].Status == model.Complete:
			return model.Inputf("run %d is complete; there is nothing to resume", id)
		}
		if r.lock, err = s.lockRun(ctx, id); err != nil {
			return err
		}
		if err := t.willChange(ctx, runSeal, id); err != nil {
			return err
		}
		r.run = runs[0]
		r.run.Status, r.run.Stopped = model.Running, ""
		return t.saveRun(ctx, r.run)
	})
	if err != nil && r.lock != nil {
		err = errors.Join(err, unlockRun(r.lock))
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Run is the run as last committed.
func (r *Recorder) Run() model.Run { return r.run }

// MoveTo says that a resumed run goes on at another host, under another build of pzl, or with more of Run.Ambient.
// The results that it has so far stay credited to the earlier ones.
func (r *Recorder) MoveTo(ctx context.Context, host, build string, ambient []string) error {
	run := r.run
	run.Ambient = slices.Compact(slices.Sorted(slices.Values(slices.Concat(run.Ambient, ambient))))
	if run.Tally.Total() == 0 {
		run.Build = build
	} else if !slices.Contains(strings.Split(run.Build, ", "), build) {
		run.Build += ", " + build
	}
	run.Host = host
	err := r.store.changeRun(ctx, r.run.ID, func(t tx) error {
		return t.exec(ctx, `UPDATE OR REPLACE run_workers SET worker = ?2 || ':' WHERE run_id = ?1 AND worker = '';
			UPDATE runs SET host = ?3, build = ?4, ambient = ?5 WHERE id = ?1`, run.ID, r.run.Host, run.Host, run.Build, strings.Join(run.Ambient, " "))
	})
	if err == nil {
		r.run = run
	}
	return err
}

// Record commits batches of results in one transaction.
// With none it still shows that the run is alive; the views expect that every few seconds.
func (r *Recorder) Record(ctx context.Context, batches [][]model.Result) error {
	large, err := digestLargeOutputs(batches)
	if err != nil {
		return err
	}
	run := r.run
	err = r.store.writeBulk(ctx, func(t tx) error {
		ctx := context.WithoutCancel(ctx) // what has been judged is worth the moment it takes to write
		if err := t.willChange(ctx, runSeal, run.ID); err != nil {
			return err
		}
		w := newResultWriter(t, run.ID, &run.Totals, large)
		defer w.Close()
		for _, results := range batches {
			for i := range results {
				if err := w.add(ctx, &results[i]); err != nil {
					return err
				}
			}
		}
		if err := w.finish(ctx); err != nil {
			return err
		}
		return t.saveRun(ctx, run)
	})
	if err == nil {
		r.run = run
	}
	return err
}

// SetGrades gives the grades that Finish is to record, the whole problem's first.
func (r *Recorder) SetGrades(grades []model.Grade) { r.grades, r.run.Grade = grades, grades[0] }

// Finish ends the run with a status and lets go of it, even if the status cannot be written.
func (r *Recorder) Finish(ctx context.Context, status model.Status) error {
	r.run.Status = status
	err := r.store.changeRun(ctx, r.run.ID, func(t tx) error {
		if err := t.saveRun(ctx, r.run); err != nil {
			return err
		}
		if err := t.putGrades(ctx, r.run.ID, r.grades); err != nil {
			return err
		}
		r.run.Workers = nil
		return t.SelectContext(ctx, &r.run.Workers, "SELECT worker FROM run_workers WHERE run_id = ?", r.run.ID)
	})
	return errors.Join(err, unlockRun(r.lock))
}

func (t tx) saveRun(ctx context.Context, run model.Run) error {
	n := run.Tally
	result, err := t.execNamed(ctx, `
		UPDATE runs SET status = :status, heartbeat = unixepoch(), ac = :ac, unjudged = :unjudged, wa = :wa, tle = :tle, mle = :mle, ole = :ole,
			re = :re, je = :je, reused = :reused, scored = :scored, total_score = :total_score, lowest_score = :lowest_score,
			highest_score = :highest_score, time_ns = :time_ns, memory_kb = :memory_kb, placements = :placements, checksum = :checksum,
			max_time_ns = :max_time_ns, slowest_no = :slowest_no, stopped = :stopped
		WHERE id = :id`, runRow{
		ID: run.ID, Status: run.Status, AC: n[model.AC], Unjudged: n[model.Unjudged], WA: n[model.WA], TLE: n[model.TLE], MLE: n[model.MLE],
		OLE: n[model.OLE], RE: n[model.RE], JE: n[model.JE], Reused: run.Reused, Scored: run.Scored, Score: run.Score, Lowest: run.LowestScore,
		Highest: run.HighestScore, Time: run.Time, MemoryKB: run.MemoryKB, Placements: run.Placements, Checksum: run.Checksum,
		MaxTime: run.MaxTime, Slowest: run.SlowestCase, Stopped: run.Stopped,
	})
	if err != nil {
		return err
	}
	if found, err := result.RowsAffected(); err != nil || found == 1 {
		return err
	}
	return fmt.Errorf("run %d was removed while it ran", run.ID)
}
