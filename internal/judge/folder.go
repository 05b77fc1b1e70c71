package judge

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// specFor prepares one process of the solution. It gets a folder of its own if it is to find or leave files there.
func (j *Judge) specFor(ctx context.Context, file model.File, input model.Content, limits model.Limits) (spec process.Spec, cleanUp func(), err error) {
	spec = j.program.Spec
	spec.Argv, spec.Stdin, spec.Limits = slices.Concat(spec.Argv, file.Args), input, limits
	settings, files := j.task.Settings, slices.Concat(j.program.Included, file.Files)
	if settings.InputFile == "" && settings.OutputFile == "" && len(files) == 0 {
		return spec, func() {}, nil
	}
	if spec.Dir, err = scratch.Dir("case"); err != nil {
		return spec, nil, err
	}
	cleanUp = func() { _ = scratch.RemoveAll(spec.Dir) } // at worst a temporary folder stays
	err = program.WriteFiles(&model.Program{Files: files}, spec.Dir)
	if err == nil && settings.InputFile != "" {
		spec.Stdin, err = model.Content{}, process.WriteFile(ctx, filepath.Join(spec.Dir, settings.InputFile), input)
	}
	if settings.OutputFile != "" {
		spec.OutputFile = filepath.Join(spec.Dir, settings.OutputFile)
	}
	if err != nil {
		cleanUp()
		return spec, nil, fmt.Errorf("preparing a case's files: %w", err)
	}
	return spec, cleanUp, nil
}

// checkProtocol refuses settings that cannot go together, or that an archive from elsewhere could do harm with.
func (j *Judge) checkProtocol() error {
	s := j.task.Settings
	for _, name := range []string{s.InputFile, s.OutputFile} {
		if name != "" && (!filepath.IsLocal(name) || filepath.Base(name) != name) {
			return model.Inputf("the set's file name %q is not a plain name", name)
		}
	}
	interactive := s.Interactor.Method != model.CheckDefault
	switch {
	case !interactive && s.Passes < 2:
		return nil
	case j.task.Program == nil || !j.traits.Opaque:
		return model.Inputf("an interactive or multi-pass problem needs a generic set and a program of yours; import it with option Kind generic")
	case interactive && s.InputFile+s.OutputFile != "":
		return model.Inputf("an interactive solution uses its standard streams, so the set cannot have an input or output file too")
	case !interactive && s.Checker.Method != model.CheckKattis && s.Checker.Method != model.CheckMissing:
		return model.Inputf("a multi-pass problem needs its Kattis validator, which the checker %s has replaced", s.Checker.Method)
	case s.Interactor.Method == model.CheckTester && s.Passes > 1:
		return model.Inputf("a multi-pass problem needs its Kattis validator, which a tester has replaced")
	case s.Interactor.Method == model.CheckTester && j.task.Blessing:
		return model.Inputf("the set's tester gives scores and reads no answers, so there is nothing to bless")
	case j.task.Blessing && s.Interactor.Method != model.CheckTestlib:
		return model.Inputf("the set's validator judges without answers from a solution, so there is nothing to bless")
	}
	return nil
}
