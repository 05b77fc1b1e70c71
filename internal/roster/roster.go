// Package roster turns what a user types for an engine into something to run:
// a built-in, a version in the archive, or a file that is about to become one.
package roster

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// Entry is an engine version that may not be in the archive yet. A file gets
// its version only once it has built, so that a typing error uses up no number.
type Entry struct {
	Label   string // for messages, until it has a version
	Builtin int
	Kind    string // of a built-in
	About   string // of a built-in
	Program *model.Program
	// GitCommit is where the file's repository stood when it was read.
	GitCommit string

	known   *model.EngineVersion
	pending model.NewEngine
}

// Builtins lists the built-in versions of every kind.
func Builtins() (all []Entry) {
	for _, kind := range registry.All() {
		if puzzle, ok := kind.(engine.Puzzle); ok {
			for i, about := range puzzle.Traits().Versions {
				all = append(all, Entry{
					Label: fmt.Sprintf("%s@%d", kind.Name(), i+1), Builtin: i + 1, Kind: kind.Name(), About: about,
					pending: model.NewEngine{Name: kind.Name(), Version: strconv.Itoa(i + 1)},
				})
			}
		}
	}
	return all
}

// Builtin finds a built-in by its label, or a kind's newest by the kind's name.
func Builtin(name string) (Entry, bool) {
	for _, entry := range slices.Backward(Builtins()) {
		if entry.Label == name || entry.Kind == name {
			return entry, true
		}
	}
	return Entry{}, false
}

// Stored is the entry for a version in the archive.
func Stored(ctx context.Context, archive *store.Store, version model.EngineVersion) (Entry, error) {
	if version.Builtin {
		entry, ok := Builtin(version.Label())
		if !ok {
			return entry, model.Inputf("this pzl has no built-in %s; upgrade it", version.Label())
		}
		return entry, nil
	}
	kept, err := archive.Program(ctx, version)
	return Entry{Label: version.Label(), Program: kept, GitCommit: version.GitCommit, known: &version}, err
}

// Find looks up name@version in the archive, or what a bare name means.
func Find(ctx context.Context, archive *store.Store, name string) (model.EngineVersion, error) {
	versions, err := archive.Engines(ctx)
	if err != nil {
		return model.EngineVersion{}, err
	}
	versions = slices.DeleteFunc(versions, func(version model.EngineVersion) bool { return version.Builtin })
	if version, ok := model.FindVersion(versions, name); ok {
		return version, nil
	}
	var labels []string
	for _, version := range slices.Backward(versions) {
		labels = append(labels, version.Label())
	}
	for _, entry := range Builtins() {
		labels = append(labels, entry.Label)
	}
	return model.EngineVersion{}, model.Unknown("engine", name, labels)
}

// Resolve reads the value of --engine: a name, name@version, a file, git:REV:PATH, or NAME= before either of those two.
func Resolve(ctx context.Context, archive *store.Store, argument string, warn func(string)) (Entry, error) {
	if naming.AlwaysPath(argument) {
		return FromFile(ctx, archive, "", argument, program.Options{})
	}
	if entry, ok := Builtin(argument); ok {
		return entry, nil
	}
	version, err := Find(ctx, archive, argument)
	if err == nil {
		entry, err := Stored(ctx, archive, version)
		if err == nil && naming.Origin(argument) == version.Origin && naming.Exists(argument) {
			if file, err := FromFile(ctx, archive, version.Name, argument, program.Options{}); err != nil || !program.Unchanged(file.Program, entry.Program) {
				warn(fmt.Sprintf("%s is the kept version %s; the file has changed since, and ./%[1]s would run that", argument, version.Label()))
			}
		}
		return entry, err
	}
	if !errors.Is(err, model.ErrUnknown) {
		return Entry{}, err
	}
	if strings.HasPrefix(argument, commitPrefix) {
		return FromFile(ctx, archive, "", argument, program.Options{})
	}
	if name, file, named := strings.Cut(argument, "="); named && !naming.Exists(argument) {
		return FromFile(ctx, archive, name, file, program.Options{})
	}
	if first, _, spaced := strings.Cut(argument, " "); spaced && !naming.Exists(argument) {
		if _, err := exec.LookPath(first); err == nil {
			return Entry{}, model.Inputf("%q is neither an engine nor a file; to run a command, first name it: pzl engine add NAME -- %[1]s", argument)
		}
	}
	if naming.MeantAsPath(argument) || program.IsSource(argument) {
		return FromFile(ctx, archive, "", argument, program.Options{})
	}
	return Entry{}, err
}

// FromFile reads a program under the label NAME[@VERSION], or under a name taken from its path if the label is empty.
// With no options, it gets those of the last version that the same engine had from the same file.
// The file may be git:REV:PATH.
func FromFile(ctx context.Context, archive *store.Store, label, file string, options program.Options) (Entry, error) {
	if strings.HasPrefix(file, commitPrefix) && !naming.Exists(file) {
		return fromCommit(ctx, archive, label, file, options)
	}
	pending, err := newEngine(label, file)
	if err != nil {
		return Entry{}, err
	}
	if pending, options, err = inherit(ctx, archive, pending, options); err != nil {
		return Entry{}, err
	}
	if pending.Program, err = program.Load(file, options); err != nil {
		return Entry{}, err
	}
	pending.GitCommit = program.GitCommit(file)
	return Entry{Label: file, Program: pending.Program, GitCommit: pending.GitCommit, pending: pending}, nil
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
		if _, err := registry.Find(name); err != nil {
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
			options = program.Options{Build: last.Build, Exec: last.Exec, Args: last.Args}
		}
	}
	return pending, options, err
}

// FromCommand describes a bare command under the label NAME[@VERSION].
func FromCommand(label string, argv []string) (entry Entry, err error) {
	pending := model.NewEngine{GitCommit: program.GitCommit(".")}
	if pending.Name, pending.Version, err = splitLabel(label); err != nil {
		return entry, err
	}
	pending.Program, err = program.Command(argv)
	return Entry{Label: label, Program: pending.Program, GitCommit: pending.GitCommit, pending: pending}, err
}

func splitLabel(label string) (name, version string, err error) {
	name, version, versioned := strings.Cut(label, "@")
	if strings.TrimSpace(name) == "" || versioned && strings.TrimSpace(version) == "" || strings.Contains(version, "@") || naming.AlwaysPath(name) {
		return "", "", model.Inputf("%q is not an engine's name; write NAME or NAME@VERSION, such as sol or sol@2", label)
	}
	if _, err := registry.Find(name); err == nil {
		return "", "", model.Inputf("the name %s is reserved for the built-in kind; choose another, such as my-%[1]s", name)
	}
	return name, version, nil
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

// Keep puts the entry in the archive if it is not there, and reports whether it is a new version.
func (e Entry) Keep(ctx context.Context, archive *store.Store) (version model.EngineVersion, added bool, err error) {
	if e.known != nil {
		return *e.known, false, nil
	}
	return archive.AddEngine(ctx, e.pending)
}

// Task is the job of running the entry on a set. The limits override the set's.
func (e Entry) Task(ctx context.Context, archive *store.Store, set model.Revision, limits model.Limits, isolate bool) (judge.Task, error) {
	if e.Builtin != 0 && e.Kind != set.Kind {
		return judge.Task{}, model.Inputf("%s solves %s cases, and %s is a %s set", e.Label, e.Kind, set.SetName, set.Kind)
	}
	if err := program.Settle(ctx, e.Program); err != nil {
		return judge.Task{}, err
	}
	settings, err := archive.Settings(ctx, set)
	settings.Limits = limits.Or(settings.Limits).WithDefaults()
	return judge.Task{Kind: set.Kind, Engine: e.Label, Builtin: map[bool]string{true: e.Label}[e.Builtin != 0], Program: e.Program, Settings: settings, Isolate: isolate}, err
}
