package intake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

// choose lays the request's choices over the set's, whose checker file is read again. The set is zero if it is new.
func (s *Source) choose(ctx context.Context, archive *store.Store, known model.Revision) (model.Choices, error) {
	if known.ID == 0 {
		return s.request.Chosen, nil
	}
	earlier, err := archive.Choices(ctx, known)
	chosen := s.request.Chosen.Or(earlier)
	if err != nil || s.request.Chosen.Checker != nil {
		return chosen, err
	}
	switch edited, err := editedChecker(earlier); {
	case errors.Is(err, errGone):
		s.request.Warn(fmt.Sprintf("%s: the checker %s is gone, so the kept copy is used; option Checker names another", known.SetName, earlier.CheckerFile))
	case err != nil:
		return chosen, fmt.Errorf("the checker of %s: %w", known.SetName, err)
	case edited != nil:
		s.request.Tell(fmt.Sprintf("%s: the checker %s has changed, and was read again", known.SetName, earlier.CheckerFile))
		chosen.Checker = edited
	}
	return chosen, nil
}

var errGone = errors.New("the file is gone")

// editedChecker is the chosen checker as its file now has it, or nil if that is the kept one or there is no file to read.
func editedChecker(chosen model.Choices) (*model.Checker, error) {
	if chosen.CheckerFile == "" || chosen.Checker == nil {
		return nil, nil
	}
	if _, err := os.Stat(chosen.CheckerFile); errors.Is(err, fs.ErrNotExist) {
		return nil, errGone
	}
	now, err := program.Load(chosen.CheckerFile, program.Options{})
	if err != nil || now.Digest() == chosen.Checker.Program.Digest() {
		return nil, err
	}
	edited := *chosen.Checker
	edited.Program = now
	return &edited, nil
}
