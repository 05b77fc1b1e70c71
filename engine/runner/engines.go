package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pzl/engine/registry"
	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// candidate is an engine version that may not be in the archive yet. A file gets
// its version only once it has built, so that a typing error uses up no number.
type candidate struct {
	label   string // for messages, until it has a version
	builtin *registry.Engine
	program *model.Program
	// gitCommit is where the file's repository stood when it was read.
	gitCommit string

	known   *model.EngineVersion
	pending model.NewEngine
}

func goEngine(e registry.Engine) candidate {
	return candidate{label: e.Label(), builtin: &e, pending: model.NewEngine{Name: e.Name, Version: strconv.Itoa(e.Version)}}
}

// storedEngine is the entry for a version in the archive.
func storedEngine(ctx context.Context, archive *store.Store, version model.EngineVersion) (candidate, error) {
	if version.Builtin {
		builtin, ok := registry.FindEngine(version.Label())
		if !ok {
			return candidate{}, model.Inputf("this pzl has no built-in %s; upgrade it", version.Label())
		}
		return goEngine(builtin), nil
	}
	kept, err := archive.Program(ctx, version)
	return candidate{label: version.Label(), program: kept, gitCommit: version.GitCommit, known: &version}, err
}

// FindVersion looks up a kept program by name@version, or what a bare name means.
func FindVersion(ctx context.Context, archive *store.Store, name string) (_ model.EngineVersion, err error) {
	var versions []model.EngineVersion
	if archive != nil {
		if versions, err = archive.Engines(ctx); err != nil {
			return model.EngineVersion{}, err
		}
	}
	versions = slices.DeleteFunc(versions, func(version model.EngineVersion) bool { return version.Builtin })
	if version, ok := model.FindVersion(versions, name); ok {
		return version, nil
	}
	var labels []string
	for _, version := range slices.Backward(versions) {
		labels = append(labels, version.Label())
	}
	for _, builtin := range registry.Engines() {
		labels = append(labels, builtin.Label())
	}
	return model.EngineVersion{}, model.Unknown("engine", name, labels)
}

// resolveEngine reads one of Options.Engines: a name, name@version, a file, git:REV:PATH, or NAME= before either of those two.
// Of fence, only what concerns the sandbox is set.
func resolveEngine(ctx context.Context, archive *store.Store, argument string, fence program.Options, warn func(string)) (candidate, error) {
	if naming.AlwaysPath(argument) {
		return fileEngine(ctx, archive, "", argument, fence)
	}
	if builtin, ok := registry.FindEngine(argument); ok {
		return goEngine(builtin), nil
	}
	version, err := FindVersion(ctx, archive, argument)
	if err == nil {
		entry, err := storedEngine(ctx, archive, version)
		if err == nil && naming.Origin(argument) == version.Origin && naming.Exists(argument) {
			if file, err := fileEngine(ctx, archive, version.Name, argument, fence); err != nil || !program.Unchanged(file.program, entry.program) {
				warn(fmt.Sprintf("%s is the kept version %s; the file has changed since, and ./%[1]s would run that", argument, version.Label()))
			}
		}
		return entry, err
	}
	if !errors.Is(err, model.ErrUnknown) {
		return candidate{}, err
	}
	if strings.HasPrefix(argument, commitPrefix) {
		return fileEngine(ctx, archive, "", argument, fence)
	}
	if name, file, named := strings.Cut(argument, "="); named && !naming.Exists(argument) {
		return fileEngine(ctx, archive, name, file, fence)
	}
	if first, _, spaced := strings.Cut(argument, " "); spaced && !naming.Exists(argument) {
		if _, err := exec.LookPath(first); err == nil {
			return candidate{}, model.Inputf("%q is neither an engine nor a file; to run a command, first name it: pzl engine add NAME -- %[1]s", argument)
		}
	}
	if naming.MeantAsPath(argument) || program.IsSource(argument) {
		return fileEngine(ctx, archive, "", argument, fence)
	}
	return candidate{}, err
}

// fileEngine reads a program under the label NAME[@VERSION], or under a name taken from its path if the label is empty.
// With no options, it gets those of the last version that the same engine had from the same file.
// The file may be git:REV:PATH.
func fileEngine(ctx context.Context, archive *store.Store, label, file string, options program.Options) (candidate, error) {
	if strings.HasPrefix(file, commitPrefix) && !naming.Exists(file) {
		return commitEngine(ctx, archive, label, file, options)
	}
	pending, err := newEngine(label, file)
	if err != nil {
		return candidate{}, err
	}
	if pending, options, err = inherit(ctx, archive, pending, options); err != nil {
		return candidate{}, err
	}
	if pending.Program, err = program.Load(file, options); err != nil {
		return candidate{}, err
	}
	pending.GitCommit = gitCommitUnder(options.Sandbox, file)
	return candidate{label: file, program: pending.Program, gitCommit: pending.GitCommit, pending: pending}, nil
}

// newEngine names an engine by its label or, if that is empty, after its file.
func newEngine(label, file string) (pending model.NewEngine, err error) {
	pending.Origin = naming.Origin(file)
	if label != "" {
		pending.Name, pending.Version, err = splitLabel(label)
		pending.Names = []string{pending.Name}
		return pending, err
	}
	for _, name := range naming.Candidates(file) {
		if !isReserved(name) {
			pending.Names = append(pending.Names, strings.ReplaceAll(name, "@", "_"))
		}
	}
	if len(pending.Names) == 0 {
		pending.Names = []string{"my/" + filepath.Base(file)}
	}
	return pending, nil
}

// inherit gives an engine the name that its file had last time, and that version's options unless there are new ones.
func inherit(ctx context.Context, archive *store.Store, pending model.NewEngine, options program.Options) (model.NewEngine, program.Options, error) {
	name, last, err := lastKept(ctx, archive, pending)
	if last != nil {
		pending.Names = []string{name}
		if options.Build == nil && options.Exec == nil && options.Args == nil {
			options.Build, options.Exec, options.Args = last.Build, last.Exec, last.Args
		}
	}
	return pending, options, err
}

// commandEngine describes a bare command under the label NAME[@VERSION].
func commandEngine(label string, argv []string, sandbox model.Sandbox) (entry candidate, err error) {
	pending := model.NewEngine{GitCommit: gitCommitUnder(sandbox, ".")}
	if pending.Name, pending.Version, err = splitLabel(label); err != nil {
		return entry, err
	}
	pending.Program, err = program.Command(argv)
	return candidate{label: label, program: pending.Program, gitCommit: pending.GitCommit, pending: pending}, err
}

func splitLabel(label string) (name, version string, err error) {
	name, version, versioned := strings.Cut(label, "@")
	if strings.TrimSpace(name) == "" || versioned && strings.TrimSpace(version) == "" || strings.Contains(version, "@") || naming.AlwaysPath(name) {
		return "", "", model.Inputf("%q is not an engine's name; write NAME or NAME@VERSION, such as sol or sol@2", label)
	}
	if isReserved(name) {
		return "", "", model.Inputf("the name %s is reserved for the built-in kind; choose another, such as my-%[1]s", name)
	}
	return name, version, nil
}

func isReserved(name string) bool {
	_, err := registry.Find(name)
	_, isEngine := registry.FindEngine(name)
	return err == nil || isEngine
}

// lastKept finds the version that the same file last had under one of the pending names. Its program is nil if there is none.
func lastKept(ctx context.Context, archive *store.Store, pending model.NewEngine) (name string, kept *model.Program, err error) {
	if archive == nil {
		return "", nil, nil
	}
	versions, err := archive.Engines(ctx)
	versions = slices.DeleteFunc(versions, func(version model.EngineVersion) bool {
		return version.Origin != pending.Origin || !slices.Contains(pending.Names, version.Name)
	})
	if len(versions) == 0 {
		return "", nil, err
	}
	last, _ := model.FindVersion(versions, versions[len(versions)-1].Name)
	kept, err = archive.Program(ctx, last)
	return last.Name, kept, err
}

// name is the engine's name in the archive, or empty if it has none yet.
func (c candidate) name(ctx context.Context, archive *store.Store) (string, error) {
	if c.known != nil {
		return c.known.Name, nil
	}
	name, _, err := lastKept(ctx, archive, c.pending)
	return cmp.Or(c.pending.Name, name), err
}

// keep makes sure that the engine is in the archive, and says so if it is a new version of a file.
func (c candidate) keep(ctx context.Context, archive *store.Store, notify func(string)) (model.EngineVersion, error) {
	if c.known != nil {
		return *c.known, nil
	}
	version, added, err := archive.AddEngine(ctx, c.pending)
	if added && !version.Builtin {
		notify(fmt.Sprintf("Kept %s as %s", c.label, version.Label()))
	}
	return version, err
}

// taskFor is the job of running the engine on a set. The limits override the set's.
func (c candidate) taskFor(ctx context.Context, archive *store.Store, set model.Revision, limits model.Limits, sandbox model.Sandbox) (judge.Task, error) {
	if c.builtin != nil && c.builtin.Kind != set.Kind {
		return judge.Task{}, model.Inputf("%s solves %s cases, and %s is a %s set", c.label, c.builtin.Kind, set.SetName, set.Kind)
	}
	settings, err := archive.Settings(ctx, set)
	if err == nil {
		err = c.checkKept(set, sandbox)
	}
	if err != nil {
		return judge.Task{}, err
	}
	settings.Limits = limits.Or(settings.Limits)
	return c.taskUnder(ctx, set.Kind, settings, sandbox)
}

func (c candidate) taskUnder(ctx context.Context, kind string, settings model.Settings, sandbox model.Sandbox) (task judge.Task, err error) {
	settings.Limits, settings.Vetting = settings.Limits.WithDefaults(), nil
	task = judge.Task{Kind: kind, Engine: c.label, Program: c.program, Settings: settings, Sandbox: sandbox}
	if c.builtin != nil {
		task.Builtin = c.label
	}
	if program.IncludedFor(c.program, settings) == nil { // it may not build without those
		err = program.Settle(ctx, c.program, sandbox)
	}
	return task, err
}

// isAtFault tells a solution that cannot be built from a checker or set that stops them all.
func (c candidate) isAtFault(err error) bool {
	if compile, ok := errors.AsType[*program.CompileError](err); ok {
		return c.program != nil && compile.File == path.Base(c.program.Main)
	}
	return errors.Is(err, program.ErrUnavailable)
}

// noteFailure passes on the error of a build. If that is a file's own fault, the file's name no longer vouches for its last version.
func (c candidate) noteFailure(ctx context.Context, archive *store.Store, err error) error {
	if archive == nil || c.pending.Program == nil || !c.isAtFault(err) {
		return err
	}
	return cmp.Or(archive.Supersede(ctx, c.pending), err)
}
