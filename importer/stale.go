package importer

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

// WarnIfStale says how a stored set, called by its name, differs from the files that it came from.
// The package's solutions count only withSolutions.
func WarnIfStale(ctx context.Context, archive *store.Store, set model.Revision, withSolutions bool, warn func(message string)) error {
	name := set.SetName
	chosen, err := archive.Choices(ctx, set)
	if err != nil {
		return err
	}
	for _, p := range chosenPrograms(chosen) {
		if edited, err := p.edited(); errors.Is(err, errGone) {
			warn(fmt.Sprintf("%s is the stored set; its %s %s is gone, so the kept copy is used", name, p.role, p.file))
		} else if err != nil || edited != nil {
			warn(fmt.Sprintf("%s is the stored set; its %s %s has changed since, "+
				"and running the set's path or giving %s again would read it", name, p.role, p.file, p.option))
		}
	}
	// Reading every case again is worth it only where the user may have meant the path.
	hidesPath := naming.Origin(name) == set.Origin
	if !naming.Exists(set.Origin) || !hidesPath && set.Settings.Format == "" {
		return nil
	}
	stored, err := archive.Settings(ctx, set)
	if err != nil {
		return err
	}
	var solutions []model.Solution
	if withSolutions {
		if solutions, err = archive.Solutions(ctx, set); err != nil {
			return err
		}
	}
	same := func(s *source) bool {
		problem := s.problems[0]
		if stored.Vetting == nil { // an older pzl did not read it
			problem.Settings.Vetting = nil
		}
		return sameJSON(problem.Settings.With(chosen), stored) &&
			(len(solutions) == 0 || len(solutionChanges(solutions, problem.Solutions())) == 0) &&
			(!hidesPath || s.hasDigest(ctx, set.SourceDigest))
	}
	unchanged, _ := stillReads(ctx, archive, set, nil, same) // what cannot be read has changed
	if unchanged {
		return nil
	}
	path := set.Origin
	if hidesPath {
		path = "./" + name
	}
	if set.Reading.Recipe != "" {
		path += " with option Generate"
	}
	warn(fmt.Sprintf("%s is the stored set, and its files have changed since; to import them first, give %s", name, path))
	return nil
}

// Reread is what the path of a stored set holds now. It has only Err if that cannot be read.
type Reread struct {
	Readable, SameTests bool
	Solutions           int
	Err                 error
}

// ReadAgain reads a set's path as its next import would, every test included. It stores and runs nothing.
func ReadAgain(ctx context.Context, archive *store.Store, set model.Revision, warn func(message string)) (now Reread) {
	now.SameTests, now.Err = stillReads(ctx, archive, set, warn, func(s *source) bool {
		now.Readable, now.Solutions = true, len(s.problems[0].Solutions())
		return s.hasDigest(ctx, set.SourceDigest)
	})
	return now
}

// stillReads reports whether the set's path opens as the same. Whether it was read with SkipBad is not remembered. Warn may be nil.
func stillReads(ctx context.Context, archive *store.Store, set model.Revision, warn func(string), same func(*source) bool) (bool, error) {
	for _, skipBad := range []bool{false, true} {
		s, err := openSource(ctx, archive, set, []string{set.Origin}, ImportOptions{Options: Options{SkipBad: skipBad, Warn: warn}}.withDefaults(), model.Choices{})
		if err != nil {
			return false, err
		}
		unchanged := same(s)
		if err := s.close(); err == nil && unchanged {
			return true, nil
		}
	}
	return false, nil
}

func (s *source) hasDigest(ctx context.Context, want string) bool {
	digest, err := s.digest(ctx)
	return err == nil && digest == want
}

// sameJSON compares as the store does, to which an empty list and none are the same.
func sameJSON[T model.Settings | model.Promise](a, b T) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
