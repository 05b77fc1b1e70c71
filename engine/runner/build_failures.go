package runner

import (
	"context"
	"slices"

	"pzl/internal/text/naming"
	"pzl/store/model"
)

// keepBuildFailures puts on record which solutions of a folder or a package could not be run, since they leave no run to tell of it.
func (s *session) keepBuildFailures(ctx context.Context) error {
	var folder string
	if s.Folder != "" {
		folder = naming.Origin(s.Folder)
	} else if len(s.Engines) > 0 || len(s.solutions) == 0 {
		return nil
	}
	var failures []model.BuildFailure
	for _, o := range s.outcomes {
		if o.Err == nil {
			continue
		}
		failure := model.BuildFailure{Label: o.Label, Origin: naming.Origin(o.Label), Message: o.Err.Error()}
		if at := slices.IndexFunc(s.solutions, func(own model.Solution) bool { return own.Engine.Label() == o.Label }); at >= 0 {
			failure.Origin = s.solutions[at].Engine.Origin
		}
		failures = append(failures, failure)
	}
	return s.archive.SetBuildFailures(ctx, s.set, folder, failures)
}
