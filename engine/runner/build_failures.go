package runner

import (
	"context"
	"slices"

	"pzl/internal/text/naming"
	"pzl/store/model"
)

// keepBuildFailures puts on record which solutions of a folder or a package could not be run, since they leave no run to tell of it.
func (s *session) keepBuildFailures(ctx context.Context) error {
	if s.Folder == "" && (len(s.Engines) > 0 || len(s.solutions) == 0) {
		return nil
	}
	return s.replaceBuildFailures(ctx, s.Folder, s.outcomes)
}

// replaceBuildFailures is given the outcomes of all that is in a folder or, if that is empty, of the set's own solutions.
func (s *session) replaceBuildFailures(ctx context.Context, folder string, outcomes []Outcome) error {
	if folder != "" {
		folder = naming.Origin(folder)
	}
	var failures []model.BuildFailure
	for _, o := range outcomes {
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
