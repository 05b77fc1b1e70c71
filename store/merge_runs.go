package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pzl/internal/bitset"
	"pzl/store/model"
)

// arrival is one of their runs that has something to bring.
type arrival struct {
	model.Run
	identity string
	extends  *model.Run // its earlier state here, if it has one
}

func (m *merger) mergeRuns(ctx context.Context) error {
	theirs, err := findRuns(ctx, m.there, "true")
	if err != nil {
		return err
	}
	// In this order a run comes after those that it reused.
	slices.SortFunc(theirs, func(a, b model.Run) int { return cmp.Compare(a.ID, b.ID) })
	var arrivals []arrival
	for _, their := range theirs {
		a, isNews, err := m.placeRun(ctx, their)
		if err != nil {
			return err
		}
		if isNews {
			arrivals, m.total = append(arrivals, a), m.total+their.Tally.Total()
		}
	}
	for _, a := range arrivals {
		if err := m.copyRun(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

// placeRun looks for the run here. One that was unfinished when it was copied may since have
// gone on in either archive or, with different results, in both. Then both are kept.
func (m *merger) placeRun(ctx context.Context, their model.Run) (a arrival, isNews bool, err error) {
	a.Run = their
	if err := m.there.GetContext(ctx, &a.identity, "SELECT identity FROM runs WHERE id = ?", their.ID); err != nil {
		return a, false, err
	}
	ours, err := findRuns(ctx, m.here, "r.identity = ? AND e.name = ?", a.identity, their.Engine.Name)
	if err != nil {
		return a, false, err
	}
	for _, our := range ours {
		if our.Engine.Digest != their.Engine.Digest || our.Revision.Cases != their.Revision.Cases {
			continue
		}
		weLack, theyLack := false, false
		if our.Tally != their.Tally || our.Time != their.Time {
			if weLack, theyLack, err = m.compareResults(ctx, our, their); err != nil {
				return a, false, err
			}
		}
		switch ended := our.Status == model.Complete; {
		case !weLack && (ended || their.Status != model.Complete):
			m.runs[their.ID] = our.ID
			return a, false, nil
		case !theyLack && !ended && our.Sandbox.Equal(their.Sandbox) && !m.isExtended[our.ID] && m.store.isDead(our.ID):
			a.extends = &our
		}
	}
	if a.extends != nil {
		m.isExtended[a.extends.ID] = true
	}
	return a, true, nil
}

func (m *merger) compareResults(ctx context.Context, our, their model.Run) (weLack, theyLack bool, err error) {
	query := "SELECT case_no, verdict, score, time_ns, wall_ns, worker, " + portableSQL("output") + " FROM results WHERE run_id = ?"
	keys := newRowHasher([]string{"case_no", "verdict", "score", "time_ns", "wall_ns", "worker", "output"})
	hashes := make([]int64, our.Revision.Cases+1)
	at := func(r []field) *int64 { return &hashes[min(max(r[0].bits, 0), our.Revision.Cases)] }
	_, err = m.here.sumRows(ctx, query, our.ID, func(r []field) error {
		*at(r) = keys.hash(r)
		return nil
	})
	if err != nil {
		return false, false, err
	}
	var shared int64
	_, err = m.there.sumRows(ctx, query, their.ID, func(r []field) error {
		if *at(r) == keys.hash(r) {
			shared++
		}
		return nil
	})
	return shared < their.Tally.Total(), shared < our.Tally.Total(), err
}

func (m *merger) copyRun(ctx context.Context, a arrival) (err error) {
	run := a.Run
	if run.Status == model.Running {
		run.Status = model.Interrupted
	}
	present := bitset.New(run.Revision.Cases) // the cases that have a result here already
	if a.extends == nil {
		err = m.startCopy(ctx, a, &run)
	} else {
		run.ID, run.Revision, run.Checksum = a.extends.ID, a.extends.Revision, a.extends.Checksum
		err = m.reopen(ctx, run, present)
	}
	if err != nil {
		return err
	}
	m.runs[a.ID] = run.ID
	if err := m.copyResults(ctx, a.Run, &run, present); err != nil {
		return err
	}
	for _, worker := range run.Workers {
		if err := m.here.exec(ctx, "INSERT INTO run_workers (run_id, worker) VALUES (?, ?)", run.ID, worker); err != nil {
			return err
		}
	}
	grades, err := findGrades(ctx, m.there, "run_id = ?", a.ID)
	if err == nil {
		err = m.here.putGrades(ctx, run.ID, grades[a.ID])
	}
	if err != nil {
		return err
	}
	return m.here.saveRun(ctx, run)
}

func (m *merger) startCopy(ctx context.Context, a arrival, run *model.Run) error {
	revision, err := m.revisionFor(ctx, a.Revision.ID)
	if err != nil {
		return err
	}
	if revision.Merged && !slices.Contains(m.copiedSets, revision.SetID) {
		current, err := currentOf(ctx, m.here, revision.revision())
		if err != nil {
			return err
		}
		if !slices.Contains(m.OtherRevisions, current.SetName) {
			m.OtherRevisions = append(m.OtherRevisions, current.SetName)
		}
	}
	run.Revision, run.Engine, run.Checksum = revision.revision(), m.engines[a.Engine.ID], 0
	source, err := m.runFor(ctx, integer(run.RescoredFrom).nonZero())
	if err != nil {
		return err
	}
	run.RescoredFrom = source.bits
	run.ID, err = m.here.insertRun(ctx, *run, a.identity)
	m.Runs = append(m.Runs, run.ID)
	m.noteLabel(a.Engine)
	return err
}

// reopen does to a run here what resuming it there did.
func (m *merger) reopen(ctx context.Context, run model.Run, present bitset.Set) error {
	m.Extended = append(m.Extended, run.ID)
	if err := m.here.willChange(ctx, runSeal, run.ID); err != nil {
		return err
	}
	err := m.here.exec(ctx, "DELETE FROM run_workers WHERE run_id = ?1; UPDATE runs SET host = ?2, build = ?3, ambient = ?4 WHERE id = ?1",
		run.ID, run.Host, run.Build, strings.Join(run.Ambient, " "))
	if err != nil {
		return err
	}
	return m.here.scan(ctx, "SELECT case_no FROM results WHERE run_id = ?", values(run.ID), func(r row) error {
		present.Add(r.integer(0))
		return nil
	})
}

// runFor gives our number for the run that results were reused or rescored from. One that was removed there gets a number that no run will have.
func (m *merger) runFor(ctx context.Context, theirs field) (field, error) {
	id, known := m.runs[theirs.bits]
	if known || theirs.kind == nullKind {
		return integer(id).nonZero(), nil
	}
	err := m.here.GetContext(ctx, &id, "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'runs' RETURNING seq")
	m.runs[theirs.bits] = id
	return integer(id), err
}
