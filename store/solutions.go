package store

import (
	"context"

	"pzl/store/model"
)

// SetSolutions replaces the list of a set's own solutions.
func (s *Store) SetSolutions(ctx context.Context, set model.Revision, solutions []model.Solution) error {
	return s.write(ctx, func(t tx) error { return t.putPromises(ctx, set.SetID, solutions) })
}

func (t tx) keepSolutions(ctx context.Context, setID int64, solutions []model.NewSolution) (err error) {
	kept := make([]model.Solution, len(solutions))
	for i, solution := range solutions {
		kept[i].Promise = solution.Promise
		if kept[i].Engine, _, err = t.addEngine(ctx, solution.Engine); err != nil {
			return err
		}
	}
	return t.putPromises(ctx, setID, kept)
}

func (t tx) putPromises(ctx context.Context, setID int64, solutions []model.Solution) error {
	if err := t.willChange(ctx, setSeal, setID); err != nil {
		return err
	}
	err := t.exec(ctx, "DELETE FROM promises WHERE set_id = ?", setID)
	for i := 0; i < len(solutions) && err == nil; i++ {
		err = t.exec(ctx, "INSERT INTO promises (set_id, engine_version_id, promise) VALUES (?, ?, ?)", setID, solutions[i].Engine.ID, asJSON(solutions[i].Promise))
	}
	return err
}

// Solutions lists a set's own solutions, with what its package promises of each.
func (s *Store) Solutions(ctx context.Context, set model.Revision) (solutions []model.Solution, err error) {
	err = s.snapshot(ctx, func(t tx) error {
		solutions, err = t.findSolutions(ctx, set.SetID)
		return err
	})
	return solutions, s.explain(err)
}

func (t tx) findSolutions(ctx context.Context, setID int64) ([]model.Solution, error) {
	engines, err := findEngines(ctx, t, "e.id IN (SELECT engine_version_id FROM promises WHERE set_id = ?)", setID)
	solutions := make([]model.Solution, len(engines))
	for i := 0; i < len(engines) && err == nil; i++ {
		var promise jsonColumn[model.Promise]
		err = t.GetContext(ctx, &promise, "SELECT promise FROM promises WHERE set_id = ? AND engine_version_id = ?", setID, engines[i].ID)
		solutions[i] = model.Solution{Engine: engines[i], Promise: promise.value}
	}
	return solutions, err
}
