package store

import (
	"context"
	"slices"

	"pzl/store/model"
)

// CaseNumbers lists, in order, the numbers of the cases that Results would give.
// Failures come from their index, and anything else takes a pass over the run.
func (s *Store) CaseNumbers(ctx context.Context, run model.Run, filter model.ResultFilter) (numbers []int64, _ error) {
	verdicts := filter.Verdicts
	if len(verdicts) == 0 {
		verdicts = model.Verdicts()
	}
	from := "results INDEXED BY failed_results WHERE verdict > 2 AND"
	var wanted int64
	for _, verdict := range verdicts {
		wanted |= 1 << verdict
		if !verdict.Failed() {
			from = "results WHERE"
		}
	}
	err := s.scan(ctx, "SELECT case_no FROM "+from+" run_id = ? AND ? >> verdict & 1 AND case_no > ?", values(run.ID, wanted, filter.After), func(r row) error {
		numbers = append(numbers, r.integer(0))
		return nil
	})
	slices.Sort(numbers)
	return numbers, err
}
