package report

import (
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// OutlineMatrix is a Matrix with no Cases and no findings, for which no result is read. It has only CellsAt to offer.
func OutlineMatrix(ctx context.Context, archive *store.Store, set model.Revision) (*Matrix, error) {
	m := &Matrix{Set: set, archive: archive}
	return m, m.findVersions(ctx)
}

// PlacedCell is a Cell with where its result is: of repeats, the worst one's. The run may have had the case under another number.
type PlacedCell struct {
	Cell
	RunID, CaseNo int64
}

// CellsAt looks up a version's results on a few case identities, in a time that does not depend on the size of the set.
func (m *Matrix) CellsAt(ctx context.Context, v *MatrixVersion, caseIDs []int64) ([]PlacedCell, error) {
	cells, repeats := make([]PlacedCell, len(caseIDs)), repeatsOf(v.Run)
	for i, id := range caseIDs {
		var each []*model.Outcome
		for _, run := range repeats {
			r, err := m.archive.Result(ctx, run, id)
			if err != nil {
				return nil, err
			}
			if r != nil {
				each = append(each, &model.Outcome{
					CaseNo: r.CaseNo, Verdict: r.Verdict, HasScore: r.HasScore, Score: r.Score, Time: r.Time,
					Busy: isBusy(r),
				})
			}
		}
		if len(each) == len(repeats) {
			mean := meanOf(each)
			worst := slices.IndexFunc(each, func(o *model.Outcome) bool { return severity(o) == severity(&mean) })
			cells[i] = PlacedCell{cellOf(&mean, v.Counts()), repeats[worst].ID, mean.CaseNo}
		}
	}
	return cells, nil
}

// FailedCases lists the numbers of the cases with a failure in a run that counts. It reads only the failures.
func (m *Matrix) FailedCases(ctx context.Context) (numbers []int64, _ error) {
	for _, v := range m.Versions {
		for _, run := range repeatsOf(v.Run) {
			if !v.Counts() {
				break
			}
			failed, err := m.archive.CaseNumbers(ctx, run, model.ResultFilter{Verdicts: model.Failures()})
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, failed...)
			slices.Sort(numbers)
			numbers = slices.Compact(numbers)
		}
	}
	return numbers, nil
}
