package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pzl/engine/registry"
	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// watched is the programs that Run reads from files.
type watched struct {
	named       map[string]*program.Watcher // by origin
	engineFiles []string
	folder      string
	// inFolder grows while a run is in progress, so only changed may use it.
	inFolder map[string]*program.Watcher
}

// findWatched also rewords the paths among the options that the first run would turn into names.
func findWatched(ctx context.Context, archive *store.Store, options *Options) (*watched, error) {
	if options.Import.DryRun {
		return nil, model.Inputf("option DryRun runs nothing, so there is nothing to watch")
	}
	if info, err := os.Stat(options.Target); options.Target == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, model.Inputf("%s can be read only once; import it first, and watch the set by its name", options.Target)
	}
	w := &watched{named: map[string]*program.Watcher{}, folder: options.Folder, inFolder: map[string]*program.Watcher{}}
	options.Engines = slices.Clone(options.Engines)
	hint := "give option Engines a file or folder"
	for i, argument := range options.Engines {
		label, file, kept, err := engineFile(ctx, archive, argument)
		switch {
		case err != nil:
			return nil, err
		case strings.Contains(label, "@") && file != "":
			return nil, model.Inputf("%s can stand for only one content; leave its version out, and each save gets the next", label)
		case file != "":
			if w.named[naming.Origin(file)], err = watchEngine(ctx, archive, label, file); err != nil {
				return nil, err
			}
			w.engineFiles = append(w.engineFiles, file)
			if label == "" {
				options.Engines[i] = stayPath(file)
			}
		case kept.Origin != "":
			hint = argument + " is a kept version, which never changes; give its file, " + kept.Origin
		}
	}
	for _, file := range w.solutions() {
		var err error
		if w.inFolder[file], err = watchEngine(ctx, archive, "", file); err != nil {
			return nil, err
		}
	}
	if err := w.addJudges(ctx, archive, options); err != nil {
		return nil, err
	}
	if len(w.named) == 0 && w.folder == "" {
		return nil, model.Inputf("there is no file to watch: %s", hint)
	}
	return w, nil
}

// engineFile reads an argument as resolveEngine does, but loads nothing. The file is empty for what never changes.
func engineFile(ctx context.Context, archive *store.Store, argument string) (label, file string, kept model.EngineVersion, err error) {
	if naming.AlwaysPath(argument) {
		return "", argument, kept, nil
	}
	if _, isBuiltin := registry.FindEngine(argument); isBuiltin {
		return "", "", kept, nil
	}
	if archive != nil {
		kept, err = FindVersion(ctx, archive, argument)
		if !errors.Is(err, model.ErrUnknown) {
			return "", "", kept, err
		}
	}
	label, file, named := strings.Cut(argument, "=")
	if !named || naming.Exists(argument) || strings.HasPrefix(argument, commitPrefix) {
		label, file = "", argument
	}
	switch {
	case naming.Exists(file):
		return label, file, kept, nil
	case strings.HasPrefix(file, commitPrefix):
		return "", "", kept, nil
	}
	return "", "", kept, model.Inputf("cannot watch %s: no engine, file or folder is called that", file)
}

func watchEngine(ctx context.Context, archive *store.Store, label, file string) (*program.Watcher, error) {
	pending, err := newEngine(label, file)
	if err != nil {
		return nil, err
	}
	_, options, err := inherit(ctx, archive, pending, program.Options{})
	return program.NewWatcher(file, options), err
}

// stayPath spells a path so that it is not taken for the set or engine that gets named after it.
func stayPath(path string) string {
	if slices.Contains(naming.Candidates(path), filepath.ToSlash(path)) {
		return "./" + path
	}
	return path
}

// addJudges watches the checker and the interactor that the options give or, for a path, that its set was given before.
func (w *watched) addJudges(ctx context.Context, archive *store.Store, options *Options) error {
	var chosen model.Choices
	if isPath(ctx, archive, *options) {
		options.Target = stayPath(options.Target)
		var err error
		if chosen, err = choicesFor(ctx, archive, *options); err != nil {
			return err
		}
	}
	judging := options.Import.Judging
	for _, judge := range []struct{ given, file string }{{judging.Checker, chosen.CheckerFile}, {judging.Interactor, chosen.InteractorFile}} {
		if judge.given != "" {
			judge.file, _ = checker.File(judge.given) // Run says what is wrong with it
		}
		if naming.Exists(judge.file) {
			w.named[naming.Origin(judge.file)] = program.NewWatcher(judge.file, program.Options{})
		}
	}
	return nil
}

// isPath reports whether findOrImport would import the target.
func isPath(ctx context.Context, archive *store.Store, options Options) bool {
	if !naming.Exists(options.Target) {
		return false
	}
	if archive == nil || naming.AlwaysPath(options.Target) || readingOption(options.Import) != "" {
		return true
	}
	_, err := archive.Set(ctx, options.Target)
	return err != nil
}

// choicesFor finds what was chosen for the set that importing the target would revise.
func choicesFor(ctx context.Context, archive *store.Store, options Options) (_ model.Choices, err error) {
	var set model.Revision
	switch importing := options.Import; {
	case archive == nil:
	case importing.Set != "" && importing.Origin == "":
		set, err = archive.Set(ctx, importing.Set)
	default:
		set, _, err = archive.SetFrom(ctx, cmp.Or(importing.Origin, naming.Origin(options.Target)))
	}
	switch {
	case errors.Is(err, model.ErrUnknown):
		return model.Choices{}, nil
	case err != nil || set.ID == 0:
		return model.Choices{}, err
	}
	return archive.Choices(ctx, set)
}

// solutions lists the folder's files, without what has been built from them by hand.
func (w *watched) solutions() []string {
	if w.folder == "" {
		return nil
	}
	sources, executables, _ := listFolder(w.folder) // Run says what is wrong with it
	return append(sources, slices.DeleteFunc(executables, func(file string) bool {
		return slices.ContainsFunc(sources, func(source string) bool { return naming.Stem(source) == naming.Stem(file) })
	})...)
}

// changed asks every watcher, so that files which are saved together make one run.
func (w *watched) changed() (changed bool) {
	for _, file := range w.solutions() {
		if w.inFolder[file] == nil {
			w.inFolder[file] = program.WatchNew(file)
		}
	}
	for _, watchers := range []map[string]*program.Watcher{w.named, w.inFolder} {
		for _, watcher := range watchers {
			changed = watcher.Changed() || changed
		}
	}
	return changed
}

// explain names an engine's file that has gone, which Run has then taken for an unknown name.
func (w *watched) explain(err error) error {
	for _, file := range w.engineFiles {
		if errors.Is(err, model.ErrUnknown) && !naming.Exists(file) {
			return model.Inputf("%s is gone", file)
		}
	}
	return err
}

// follow adds what the compiler has read for a version.
func (w *watched) follow(ctx context.Context, archive *store.Store, version model.EngineVersion) {
	if watcher := w.named[version.Origin]; watcher != nil {
		if kept, err := archive.Program(ctx, version); err == nil { // an archive that cannot be read fails the run
			watcher.Follow(kept)
		}
	}
}
