package export

import (
	"cmp"
	"context"
	"path"
	"path/filepath"

	"pzl/engine/registry"
	"pzl/internal/points"
	"pzl/store"
	"pzl/store/model"
)

// Set writes a stored set into a new or empty folder, and returns what the layout could not carry.
func Set(ctx context.Context, archive *store.Store, set model.Revision, dir string, layout Layout) (warnings []string, err error) {
	kind, err := registry.Find(set.Kind)
	if err != nil {
		return nil, err
	}
	settings, err := archive.Settings(ctx, set)
	if err != nil {
		return nil, err
	}
	w, err := New(dir, layout, kind, set.SetName, settings)
	if err != nil {
		return nil, err
	}
	defer w.Abort()
	if w.Solutions, err = solutionsOf(ctx, archive, set); err != nil {
		return nil, err
	}
	if err := archive.Export(ctx, set, w, w.traits.Opaque); err != nil {
		return nil, err
	}
	err = w.Close()
	return w.Warnings(), err
}

func solutionsOf(ctx context.Context, archive *store.Store, set model.Revision) ([]Solution, error) {
	kept, err := archive.Solutions(ctx, set)
	if err != nil {
		return nil, err
	}
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID, Status: model.Complete})
	solutions := make([]Solution, len(kept))
	for i := 0; i < len(kept) && err == nil; i++ {
		s, engine := &solutions[i], kept[i].Engine
		s.Name, s.Promise = path.Base(filepath.ToSlash(cmp.Or(engine.Origin, engine.Name))), kept[i].Promise
		s.Program, err = archive.Program(ctx, engine)
		for _, run := range runs {
			if g := run.Grade; run.Engine.ID == engine.ID {
				s.Tally = run.Tally
				s.EarnsSome = g.HasPoints && g.Points > 0 && g.Max != nil && points.Exceeds(*g.Max, g.Points)
			}
		}
	}
	return solutions, err
}
