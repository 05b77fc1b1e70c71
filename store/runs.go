package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"pzl/store/model"
)

type runRow struct {
	ID          int64                    `db:"id"`
	RevisionID  int64                    `db:"revision_id"`
	EngineID    int64                    `db:"engine_version_id"`
	Status      model.Status             `db:"status"`
	StartedAt   timeColumn               `db:"started_at"`
	Limits      jsonColumn[model.Limits] `db:"limits"`
	Isolated    bool                     `db:"isolated"`
	Selection   string                   `db:"selection"`
	Jobs        int                      `db:"jobs"`
	Host        string                   `db:"host"`
	Build       string                   `db:"build"`
	GitCommit   string                   `db:"git_commit"`
	Note        string                   `db:"note"`
	Params      jsonColumn[model.Vars]   `db:"params"`
	Seed        int                      `db:"seed"`
	Seeds       int                      `db:"seeds"`
	Ambient     string                   `db:"ambient"`
	Sandboxed   bool                     `db:"sandboxed"`
	SandboxRead jsonColumn[[]string]     `db:"sandbox_read"`
	Stopped     string                   `db:"stopped"`
	Rescored    int64                    `db:"rescored_from"`
	Identity    string                   `db:"identity"` // only written
	Workers     jsonColumn[[]string]     `db:"workers"`
	AC          int64                    `db:"ac"`
	Unjudged    int64                    `db:"unjudged"`
	WA          int64                    `db:"wa"`
	TLE         int64                    `db:"tle"`
	MLE         int64                    `db:"mle"`
	OLE         int64                    `db:"ole"`
	RE          int64                    `db:"re"`
	JE          int64                    `db:"je"`
	Reused      int64                    `db:"reused"`
	Scored      int64                    `db:"scored"`
	Score       float64                  `db:"total_score"`
	Lowest      float64                  `db:"lowest_score"`
	Highest     float64                  `db:"highest_score"`
	Time        time.Duration            `db:"time_ns"`
	MaxTime     time.Duration            `db:"max_time_ns"`
	Slowest     int64                    `db:"slowest_no"`
	MemoryKB    int64                    `db:"memory_kb"`
	Placements  int64                    `db:"placements"`
	Checksum    int64                    `db:"checksum"`
}

// findRuns returns runs from the oldest to the newest, with the status as stored.
// The condition may use r, v and e for the run, its revision and its engine version.
// It reads several times, so it takes a transaction: another process may remove a run in between.
func findRuns(ctx context.Context, t tx, condition string, args ...any) ([]model.Run, error) {
	matching := " FROM runs r JOIN revisions v ON v.id = r.revision_id JOIN engine_versions e ON e.id = r.engine_version_id WHERE " + condition
	var rows []runRow
	err := t.SelectContext(ctx, &rows, `
		SELECT r.id, revision_id, engine_version_id, status, started_at, limits, isolated, selection, jobs, host, build, r.git_commit, note,
		       params, seed, seeds, ambient, sandboxed, sandbox_read, stopped, coalesce(rescored_from, 0) AS rescored_from, max_time_ns, slowest_no,
		       (SELECT json_group_array(worker) FROM run_workers WHERE run_id = r.id) AS workers,
		       ac, unjudged, wa, tle, mle, ole, re, je, reused, scored, total_score, lowest_score, highest_score, time_ns, memory_kb, placements, checksum`+
		matching+" ORDER BY r.started_at, coalesce(r.rescored_from, r.id), r.id", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	revisionRows, err := findRevisions(ctx, t, "v.id IN (SELECT revision_id"+matching+")", args...)
	if err != nil {
		return nil, err
	}
	revisions := make(map[int64]model.Revision)
	for _, row := range revisionRows {
		revisions[row.ID] = row.revision()
	}
	engineList, err := findEngines(ctx, t, "e.id IN (SELECT engine_version_id"+matching+")", args...)
	if err != nil {
		return nil, err
	}
	engines := make(map[int64]model.EngineVersion)
	for _, engine := range engineList {
		engines[engine.ID] = engine
	}
	grades, err := findGrades(ctx, t, "place = 0 AND run_id IN (SELECT r.id"+matching+")", args...)
	if err != nil {
		return nil, err
	}
	runs := make([]model.Run, len(rows))
	for i, r := range rows {
		selection, err := model.ParseSelection(r.Selection)
		if err != nil {
			return nil, err
		}
		runs[i] = model.Run{
			ID: r.ID, Revision: revisions[r.RevisionID], Engine: engines[r.EngineID], Status: r.Status, StartedAt: r.StartedAt.Time,
			Limits: r.Limits.value, Isolated: r.Isolated, Selection: selection, Jobs: r.Jobs, Host: r.Host, Build: r.Build,
			GitCommit: r.GitCommit, Note: r.Note, Workers: r.Workers.value,
			Params: r.Params.value, Seed: r.Seed, Seeds: r.Seeds, Ambient: slices.Collect(strings.FieldsSeq(r.Ambient)), Stopped: r.Stopped, RescoredFrom: r.Rescored,
			Sandbox: model.Sandbox{On: r.Sandboxed, Read: append([]string(nil), r.SandboxRead.value...)},
			Totals: model.Totals{
				Tally: model.Tally{
					model.AC: r.AC, model.Unjudged: r.Unjudged, model.WA: r.WA, model.TLE: r.TLE,
					model.MLE: r.MLE, model.OLE: r.OLE, model.RE: r.RE, model.JE: r.JE,
				},
				Reused: r.Reused, Scored: r.Scored, Score: r.Score, LowestScore: r.Lowest, HighestScore: r.Highest,
				Time: r.Time, MaxTime: r.MaxTime, SlowestCase: r.Slowest, MemoryKB: r.MemoryKB, Placements: r.Placements, Checksum: r.Checksum,
			},
		}
		if whole := grades[r.ID]; whole != nil {
			runs[i].Grade = whole[0]
		}
	}
	return runs, nil
}

// readRuns is findRuns in a snapshot of its own.
func (s *Store) readRuns(ctx context.Context, condition string, args ...any) (runs []model.Run, err error) {
	err = s.snapshot(ctx, func(t tx) error {
		runs, err = findRuns(ctx, t, condition, args...)
		return err
	})
	return runs, s.explain(err)
}

// findLiveRuns is findRuns with runs whose process has died shown as interrupted.
func (s *Store) findLiveRuns(ctx context.Context, condition string, args ...any) ([]model.Run, error) {
	runs, err := s.readRuns(ctx, condition, args...)
	if err != nil {
		return nil, err
	}
	for i, run := range runs {
		if run.Status != model.Running || !s.isDead(run.ID) {
			continue
		}
		// It may have ended properly between the read and the look at its lock.
		again, err := s.readRuns(ctx, "r.id = ?", run.ID)
		if err != nil {
			return nil, err
		}
		if len(again) == 1 && again[0].Status != model.Running {
			runs[i] = again[0]
		} else {
			runs[i].Status = model.Interrupted
		}
	}
	return runs, nil
}

// Runs lists the matching runs from the oldest to the newest.
func (s *Store) Runs(ctx context.Context, filter model.RunFilter) ([]model.Run, error) {
	// One that is stored as running may turn out to have any status.
	runs, err := s.findLiveRuns(ctx, "?1 IN (0, v.set_id) AND ?2 IN ('', e.name) AND ?3 IN ('', e.version) AND (?4 IN ('', r.status) OR r.status = 'running')",
		filter.SetID, filter.EngineName, filter.Version, string(filter.Status))
	return slices.DeleteFunc(runs, func(run model.Run) bool { return filter.Status != "" && run.Status != filter.Status }), err
}

// Run returns one run.
func (s *Store) Run(ctx context.Context, id int64) (model.Run, error) {
	runs, err := s.findLiveRuns(ctx, "r.id = ?", id)
	if err != nil {
		return model.Run{}, err
	}
	if len(runs) == 0 {
		return model.Run{}, unknownRun(id)
	}
	return runs[0], nil
}

func unknownRun(id int64) error {
	return model.Unknownf("there is no run %d; `pzl runs` lists them", id)
}
