package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

// Judging is how a set's outputs are to be judged. A zero field leaves the set as it is.
type Judging struct {
	// Checker is default, tokens [FLAG...], lines, exact, a stock testlib name such as rcmp6,
	// or testlib:FILE, kattis:FILE, cms:FILE, boca:FILE or scorer:FILE; or own, which goes back to the package's.
	Checker string
	// Interactor is kattis:FILE, testlib:FILE, tester:FILE, none, or own.
	Interactor string
	// InputFile and OutputFile are the names that a solution opens, or "-" for its standard stream.
	InputFile, OutputFile string
	Objective             model.Objective
	AllowZero             *bool    // whether a scorer's or tester's "Score = 0" is a valid output
	FullMarks             *float64 // the score of a plain acceptance; 0 for not known
	Limits                model.Limits
	RankBy                model.RankBy
	// Features names the first tokens of each input, such as "N M", or is "none". A token named _ is passed over.
	Features string
	// Validators check inputs, in place of a package's own. Each is kattis:FILE or testlib:FILE, with any arguments.
	// An empty list, or "none", drops those that were given before.
	Validators *[]string
}

// Choices loads the programs that the judging names. The objective is the set's so far, which tells what a bare checker file is.
func (j Judging) Choices(objective model.Objective) (model.Choices, error) {
	choices := model.Choices{Objective: j.Objective, AllowZero: j.AllowZero, FullMarks: j.FullMarks, Limits: j.Limits, RankBy: j.RankBy}
	if j.Objective != "" && j.Objective != model.Exact && !j.Objective.Scored() {
		return choices, model.Unknown("objective", string(j.Objective), []string{string(model.Exact), string(model.Maximise), string(model.Minimise)})
	}
	if full := *cmp.Or(j.FullMarks, new(0.0)); full < 0 || math.IsNaN(full) || math.IsInf(full, 0) {
		return choices, model.Inputf("found full marks of %g, expected a number that is 0 or more", full)
	}
	var inputErr, outputErr, featuresErr error
	if j.Features != "" {
		choices.Features, featuresErr = featureNames(j.Features)
	}
	if j.InputFile != "" {
		choices.InputFile = new(string)
		*choices.InputFile, inputErr = plainFileName(j.InputFile)
	}
	if j.OutputFile != "" {
		choices.OutputFile = new(string)
		*choices.OutputFile, outputErr = plainFileName(j.OutputFile)
	}
	err := cmp.Or(j.Limits.Check(), j.RankBy.Check(), inputErr, outputErr, featuresErr)
	choices.OwnChecker, choices.OwnInteractor = j.Checker == "own", j.Interactor == "own"
	if err == nil && j.Checker != "" && !choices.OwnChecker {
		choices.Checker, choices.CheckerFile, err = loadChoice(j.Checker, func(spec string) (model.Checker, error) {
			return checker.Parse(spec, cmp.Or(j.Objective, objective))
		})
	}
	if err == nil && j.Interactor != "" && !choices.OwnInteractor {
		choices.Interactor, choices.InteractorFile, err = loadChoice(j.Interactor, checker.ParseInteractor)
	}
	if err == nil && j.Validators != nil {
		choices.Validators, err = loadValidators(*j.Validators)
	}
	return choices, err
}

func loadValidators(specs []string) (*[]model.ChosenValidator, error) {
	chosen := []model.ChosenValidator{}
	if len(specs) == 1 && strings.EqualFold(strings.TrimSpace(specs[0]), "none") {
		return &chosen, nil
	}
	for _, spec := range specs {
		validator, err := checker.ParseValidator(spec)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, validator)
	}
	return &chosen, nil
}

func loadChoice(spec string, parse func(string) (model.Checker, error)) (_ *model.Checker, file string, err error) {
	chosen, err := parse(spec)
	if err == nil && chosen.Program != nil {
		file, err = checker.File(spec)
	}
	return &chosen, file, err
}

// chosenProgram is a checker, interactor or validator that the user gave as a file.
type chosenProgram struct {
	role, option string
	kept         **model.Program
	file         string
}

func chosenPrograms(c model.Choices) (programs []chosenProgram) {
	if c.Checker != nil && c.CheckerFile != "" {
		programs = append(programs, chosenProgram{"checker", "option Checker", &c.Checker.Program, c.CheckerFile})
	}
	if c.Interactor != nil && c.InteractorFile != "" {
		programs = append(programs, chosenProgram{"interactor", "option Interactor", &c.Interactor.Program, c.InteractorFile})
	}
	for i := 0; c.Validators != nil && i < len(*c.Validators); i++ {
		validator := &(*c.Validators)[i]
		programs = append(programs, chosenProgram{"validator", "option Validators", &validator.Program, validator.File})
	}
	return programs
}

// EditOptions steer Edit.
type EditOptions struct {
	Name    string // the set's new name; empty to keep it
	Judging Judging
}

// Edit changes a stored set without reading its files. Other judging makes a new revision, which it reports.
func Edit(ctx context.Context, archive *store.Store, set model.Revision, options EditOptions) (_ model.Revision, revised bool, _ error) {
	choices, err := options.Judging.Choices(set.Settings.Objective)
	if err != nil {
		return set, false, err
	}
	return archive.Edit(ctx, set, options.Name, choices)
}

// choose lays the request's choices over the set's, whose programs are read again. The set is zero if it is new.
func (s *source) choose(ctx context.Context, archive *store.Store, known model.Revision) (model.Choices, error) {
	if known.ID == 0 {
		return s.chosen, nil
	}
	earlier, err := archive.Choices(ctx, known)
	chosen := s.chosen.Or(earlier)
	if err != nil {
		return chosen, err
	}
	justRead := chosenPrograms(s.chosen)
	for _, p := range chosenPrograms(chosen) {
		if slices.Contains(justRead, p) {
			continue
		}
		switch edited, err := p.edited(); {
		case errors.Is(err, errGone):
			s.Warn(fmt.Sprintf("%s: the %s %s is gone, so the kept copy is used; %s names another", known.SetName, p.role, p.file, p.option))
		case err != nil:
			return chosen, fmt.Errorf("the %s of %s: %w", p.role, known.SetName, err)
		case edited != nil:
			s.Notify(fmt.Sprintf("%s: the %s %s has changed, and was read again", known.SetName, p.role, p.file))
			*p.kept = edited
		}
	}
	return chosen, nil
}

var errGone = errors.New("the file is gone")

// edited is the program as its file now has it, or nil if that is the kept one.
func (p chosenProgram) edited() (*model.Program, error) {
	if _, err := os.Stat(p.file); errors.Is(err, fs.ErrNotExist) {
		return nil, errGone
	}
	kept := *p.kept
	now, err := program.Load(p.file, program.Options{Args: kept.Args})
	if err != nil || now.Digest() == kept.Digest() {
		return nil, err
	}
	return now, nil
}
