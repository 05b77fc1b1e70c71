package runner

import (
	"context"
	"errors"
	"fmt"

	"pzl/engine/registry"
	"pzl/importer"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// findOrImport finds the set that the target names, or imports the path that it is. It also returns the archive, which that may create.
func findOrImport(ctx context.Context, archive *store.Store, options Options) (*store.Store, model.Revision, error) {
	target, reading := options.Target, readingOption(options.Import)
	if options.Import.DryRun {
		return nil, model.Revision{}, model.Inputf("option DryRun stores no set, so there is none to run")
	}
	if !naming.AlwaysPath(target) && (reading == "" || !naming.Exists(target)) {
		set, err := model.Revision{}, model.Inputf("%w", store.ErrNoArchive)
		if archive != nil {
			set, err = archive.Set(ctx, target)
		}
		switch {
		case err == nil && reading != "":
			return nil, set, model.Inputf("option %s is for reading files, and %s is a stored set; give its path instead", reading, target)
		case err == nil:
			set, err = reviseStored(ctx, archive, set, options)
			return archive, set, err
		case !errors.Is(err, model.ErrUnknown) && !errors.Is(err, store.ErrNoArchive):
			return nil, set, err
		case !naming.MeantAsPath(target):
			return nil, set, fmt.Errorf("no file or folder is called %q, and %w", target, err)
		}
	}
	importing := options.Import
	importing.SolutionsIfAny = len(options.Engines) == 0 && options.Folder == ""
	if options.Sandbox.On {
		importing.Sandbox = options.Sandbox
	}
	if importing.Warn == nil {
		importing.Warn = options.Warn
	}
	if importing.Notify == nil {
		importing.Notify = options.Notify
	}
	if create := importing.Create; create != nil {
		importing.Create = func(ctx context.Context) (_ *store.Store, err error) {
			archive, err = create(ctx)
			return archive, err
		}
	}
	imported, err := importer.Import(ctx, archive, []string{target}, importing)
	if err == nil {
		options.Imported(imported)
		options.Chosen(imported.Set)
	}
	return archive, imported.Set, err
}

// readingOption names the first option that is set and concerns files, and so makes no sense for a stored set.
func readingOption(o importer.ImportOptions) string {
	for _, option := range []struct {
		name string
		set  bool
	}{
		{"Set", o.Set != ""}, {"Kind", o.Kind != ""}, {"Answers", o.Answers != ""}, {"Order", o.Order != ""}, {"InputGlob", o.InputGlob != ""},
		{"AnswerGlob", o.AnswerGlob != ""}, {"SkipBad", o.SkipBad}, {"Solutions", o.Solutions}, {"Generate", o.Generate},
	} {
		if option.set {
			return option.name
		}
	}
	return ""
}

// reviseStored gives a stored set the judging that was asked for, and warns if its files have changed.
func reviseStored(ctx context.Context, archive *store.Store, set model.Revision, options Options) (model.Revision, error) {
	if judging := options.Import.Judging; judging != (importer.Judging{}) {
		edited, changed, err := importer.Edit(ctx, archive, set, importer.EditOptions{Judging: judging})
		if err != nil {
			return set, err
		}
		set = edited
		if changed {
			options.Edited(set)
		}
	}
	options.Chosen(set)
	runsSolutions := len(options.Engines) == 0 && options.Folder == ""
	return set, importer.WarnIfStale(ctx, archive, set, runsSolutions, options.Warn)
}

// chooseEngines returns the engines that were named one by one, and those of a folder or a package, which need not all build.
func (s *session) chooseEngines(ctx context.Context) (named, others []candidate, err error) {
	fence := fenceFor(s.set, s.Sandbox)
	for _, argument := range s.Engines {
		c, err := resolveEngine(ctx, s.archive, argument, fence, s.Warn)
		if err != nil {
			return nil, nil, err
		}
		c.warnOfLeftOut(s.Warn)
		named = append(named, c)
	}
	switch {
	case s.Folder != "":
		var unreadable []Outcome
		others, unreadable, err = enginesInFolder(ctx, s.archive, s.Folder, fence)
		if err == nil && !s.again {
			s.mentionSandbox()
		}
		for _, c := range others {
			c.warnOfLeftOut(s.Warn)
		}
		for i := 0; i < len(unreadable) && err == nil; i++ {
			err = s.finish(unreadable[i])
		}
	case len(named) > 0:
	case len(s.solutions) > 0:
		others = make([]candidate, len(s.solutions))
		for i := 0; i < len(others) && err == nil; i++ {
			others[i], err = storedEngine(ctx, s.archive, s.solutions[i].Engine)
		}
	default:
		builtin, ok := registry.FindEngine(s.set.Kind)
		if !ok {
			return nil, nil, &NoEngineError{s.set}
		}
		others = []candidate{goEngine(builtin)}
	}
	return named, others, err
}

// NoEngineError is the input error of running, with no engine named, a set that has none of its own.
type NoEngineError struct{ Set model.Revision }

func (e *NoEngineError) Error() string { return e.Unwrap().Error() }

func (e *NoEngineError) Unwrap() error {
	return model.Inputf("%s is a %s set, which has no built-in engine; name your program", e.Set.SetName, e.Set.Kind)
}
