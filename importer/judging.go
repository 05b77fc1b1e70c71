package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

// Judging is how a set's outputs are to be judged. A zero field leaves the set as it is.
type Judging struct {
	// Checker is default, tokens [FLAG...], lines, exact, a stock testlib name such as rcmp6,
	// or testlib:FILE, kattis:FILE, boca:FILE or scorer:FILE.
	Checker   string
	Objective model.Objective
	AllowZero *bool // whether a scorer's "Score = 0" is a valid output
	Limits    model.Limits
}

// choices loads the checker. The objective is the set's so far, which tells what a bare checker file is.
func (j Judging) choices(objective model.Objective) (model.Choices, error) {
	choices := model.Choices{Objective: j.Objective, AllowZero: j.AllowZero, Limits: j.Limits}
	if j.Objective != "" && j.Objective != model.Exact && !j.Objective.Scored() {
		return choices, model.Unknown("objective", string(j.Objective), []string{string(model.Exact), string(model.Maximise), string(model.Minimise)})
	}
	if err := j.Limits.Check(); err != nil || j.Checker == "" {
		return choices, err
	}
	chosen, err := checker.Parse(j.Checker, cmp.Or(j.Objective, objective))
	choices.Checker = &chosen
	if err == nil && chosen.Program != nil {
		choices.CheckerFile, err = checker.File(j.Checker)
	}
	return choices, err
}

// EditOptions steer Edit.
type EditOptions struct {
	Name    string // the set's new name; empty to keep it
	Judging Judging
}

// Edit changes a stored set without reading its files. Other judging makes a new revision, which it reports.
func Edit(ctx context.Context, archive *store.Store, set model.Revision, options EditOptions) (_ model.Revision, revised bool, _ error) {
	choices, err := options.Judging.choices(set.Settings.Objective)
	if err != nil {
		return set, false, err
	}
	return archive.Edit(ctx, set, options.Name, choices)
}

// choose lays the request's choices over the set's, whose checker file is read again. The set is zero if it is new.
func (s *source) choose(ctx context.Context, archive *store.Store, known model.Revision) (model.Choices, error) {
	if known.ID == 0 {
		return s.chosen, nil
	}
	earlier, err := archive.Choices(ctx, known)
	chosen := s.chosen.Or(earlier)
	if err != nil || s.chosen.Checker != nil {
		return chosen, err
	}
	switch edited, err := editedChecker(earlier); {
	case errors.Is(err, errGone):
		s.Warn(fmt.Sprintf("%s: the checker %s is gone, so the kept copy is used; option Checker names another", known.SetName, earlier.CheckerFile))
	case err != nil:
		return chosen, fmt.Errorf("the checker of %s: %w", known.SetName, err)
	case edited != nil:
		s.Notify(fmt.Sprintf("%s: the checker %s has changed, and was read again", known.SetName, earlier.CheckerFile))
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
