package report

import (
	"context"
	"slices"
	"time"

	"pzl/store"
	"pzl/store/model"
)

// Matrix is the cases that a set has now, by its versions. It holds sums, and no cell: Cells reads those a version at a time.
//
// A solution is wrong if its package promises that it fails or, with no promise, if it fails a case.
// A case catches a wrong solution that fails it.
type Matrix struct {
	Set       model.Revision
	Solutions []model.Solution // the set's own
	// Limits are those of the runs that count, as in a leaderboard.
	Limits model.Limits
	Files  []model.FileSpan
	// Versions start with those whose results count, and end with those that have none.
	Versions []MatrixVersion
	Cases    []MatrixCase // in order of number
	// Wrong is the number of wrong solutions, but for those that did not build.
	Wrong int

	archive *store.Store
}

// MatrixCase is what one case does to the wrong solutions.
type MatrixCase struct {
	ID      int64
	Catches int32
	// Open is the number of wrong solutions that have no result on it that counts.
	Open int32
	// Pattern is the same for the cases on which each version has the same verdict. Patterns count from 0 in order of case.
	Pattern int32
}

// CatchesNone reports whether there are wrong solutions, and every one is known to pass the case.
func (m *Matrix) CatchesNone(c MatrixCase) bool { return m.Wrong > 0 && c.Catches == 0 && c.Open == 0 }

// Cell is one version's result on one case. Of repeats, it has the worst verdict and the mean score and time.
type Cell struct {
	Verdict model.Verdict // zero if there is no result
	// Counts says that it shows the version to pass or fail today's case. Nothing in a partial or outdated run does,
	// nor does JE, UNJUDGED, or a time-out on a busy machine.
	Counts   bool
	HasScore bool
	Score    float64
	Time     time.Duration
}

// Fails reports whether the version is known to fail the case.
func (c Cell) Fails() bool { return c.Counts && c.Verdict != model.AC }

func cellOf(o *model.Outcome, runCounts bool) Cell {
	decides := o.Verdict != model.JE && o.Verdict != model.Unjudged && !o.Busy
	return Cell{Verdict: o.Verdict, Counts: runCounts && decides, HasScore: o.HasScore, Score: o.Score, Time: o.Time}
}

// ReadMatrix sets a set's cases against each version and choice of parameters that has run it, and against its own solutions.
func ReadMatrix(ctx context.Context, archive *store.Store, set model.Revision) (m *Matrix, err error) {
	m = &Matrix{Set: set, Cases: make([]MatrixCase, set.Cases), archive: archive}
	if err := m.findVersions(ctx); err != nil {
		return nil, err
	}
	if m.Files, err = archive.Files(ctx, set); err != nil {
		return nil, err
	}
	err = archive.CaseTerms(ctx, set, false, func(c model.Outcome) error {
		m.Cases[c.CaseNo-1].ID = c.CaseID
		return nil
	})
	if err != nil {
		return nil, err
	}
	var cells []Cell
	for i := range m.Versions {
		v := &m.Versions[i]
		if cells, err = m.Cells(ctx, v, cells); err != nil {
			return nil, err
		}
		v.judge(cells)
		m.countCatches(v, cells)
		m.splitPatterns(cells)
	}
	return m, nil
}

// Cells reads a version's results in order of case number, into room if that is large enough.
func (m *Matrix) Cells(ctx context.Context, v *MatrixVersion, room []Cell) ([]Cell, error) {
	cells := slices.Grow(room[:0], len(m.Cases))[:len(m.Cases)]
	clear(cells)
	if v.Run.ID == 0 {
		return cells, nil
	}
	counts := v.Counts()
	put := func(caseNo int64, o *model.Outcome) {
		cells[caseNo-1] = cellOf(o, counts)
	}
	results := outcomesOf(m.archive, v.Run, false)
	if !slices.ContainsFunc(repeatsOf(v.Run), func(run model.Run) bool { return run.Revision.ListID != m.Set.ListID }) {
		return cells, results(ctx, func(o model.Outcome) error {
			put(o.CaseNo, &o)
			return nil
		})
	}
	return cells, merge(ctx, []source{casesOf(m.archive, m.Set, false), results}, 2, func(both []*model.Outcome) error {
		put(both[0].CaseNo, both[1])
		return nil
	})
}

func (m *Matrix) countCatches(v *MatrixVersion, cells []Cell) {
	if !v.Wrong || v.Finding == NotBuilt {
		return
	}
	m.Wrong++
	for i, cell := range cells {
		if cell.Fails() {
			m.Cases[i].Catches++
		} else if !cell.Counts {
			m.Cases[i].Open++
		}
	}
}

// splitPatterns tells apart the cases that were alike until this version.
func (m *Matrix) splitPatterns(cells []Cell) {
	type extended struct {
		pattern int32
		verdict model.Verdict
		counts  bool
	}
	numbers := make(map[extended]int32)
	for i, cell := range cells {
		key := extended{m.Cases[i].Pattern, cell.Verdict, cell.Counts}
		number, known := numbers[key]
		if !known {
			number = int32(len(numbers))
			numbers[key] = number
		}
		m.Cases[i].Pattern = number
	}
}
