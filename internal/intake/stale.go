package intake

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// Stale words how a stored set, which the user called by name, differs from the files that it came from.
// The package's solutions count only if they are to be run.
func Stale(ctx context.Context, archive *store.Store, set model.Revision, name string, withSolutions bool) (warnings []string, err error) {
	chosen, err := archive.Choices(ctx, set)
	if err != nil {
		return nil, err
	}
	if edited, err := editedChecker(chosen); errors.Is(err, errGone) {
		warnings = append(warnings, fmt.Sprintf("%s is the stored set; its checker %s is gone, so the kept copy is used", name, chosen.CheckerFile))
	} else if err != nil || edited != nil {
		warnings = append(warnings, fmt.Sprintf("%s is the stored set; its checker %s has changed since, "+
			"and running the set's path or giving option Checker again would read it", name, chosen.CheckerFile))
	}
	// Reading every case again is worth it only where the user may have meant the path.
	hidesPath := naming.Origin(name) == set.Origin
	if !naming.Exists(set.Origin) || !hidesPath && set.Settings.Format == "" {
		return warnings, nil
	}
	stored, err := archive.Settings(ctx, set)
	if err != nil {
		return nil, err
	}
	var solutions []model.Solution
	if withSolutions {
		if solutions, err = archive.Solutions(ctx, set); err != nil {
			return nil, err
		}
	}
	same := func(source *Source) bool {
		problem := source.problems[0]
		return sameSettings(problem.Settings.With(chosen), stored) &&
			(len(solutions) == 0 || len(solutionChanges(solutions, problem.Solutions())) == 0) &&
			(!hidesPath || source.hasDigest(ctx, set.SourceDigest))
	}
	if stillReads(ctx, set, same) {
		return warnings, nil
	}
	path := set.Origin
	if hidesPath {
		path = "./" + name
	}
	return append(warnings, fmt.Sprintf("%s is the stored set; its files have changed since, and %s would import them first", name, path)), nil
}

// stillReads reports whether the set's path opens as the same. Whether it was read with --skip-bad is not remembered.
func stillReads(ctx context.Context, set model.Revision, same func(*Source) bool) bool {
	for _, skipBad := range []bool{false, true} {
		source, err := Open(ctx, set, []string{set.Origin}, Request{Set: set.SetName, SkipBad: skipBad, Warn: func(string) {}})
		if err != nil {
			return false
		}
		unchanged := same(source)
		if err := source.Close(); err == nil && unchanged {
			return true
		}
	}
	return false
}

func (s *Source) hasDigest(ctx context.Context, want string) bool {
	digest, err := s.digest(ctx)
	return err == nil && digest == want
}

// sameSettings compares as the store does, to which an empty list and none are the same.
func sameSettings(a, b model.Settings) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
