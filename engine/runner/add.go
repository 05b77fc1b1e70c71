package runner

import (
	"context"
	"errors"

	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

// EngineOptions describe a program to keep as an engine version.
type EngineOptions struct {
	Label string // NAME or NAME@VERSION
	// File is a source, an executable, a folder or git:REV:PATH. Without one, Args is a command, which is fingerprinted but not kept.
	File        string
	Args        []string
	Build, Exec []string      // in place of its language's commands
	Sandbox     model.Sandbox // for its build
	Warn        func(message string)
	// Create makes the archive where nil is given for one. It is called only once the program has built.
	Create func(context.Context) (*store.Store, error)
}

// AddEngine builds a program and keeps it, and reports whether it is a new version.
func AddEngine(ctx context.Context, archive *store.Store, options EngineOptions) (_ model.EngineVersion, added bool, err error) {
	if err := process.CheckSandbox(options.Sandbox); err != nil {
		return model.EngineVersion{}, false, err
	}
	var c candidate
	if options.File == "" {
		c, err = commandEngine(options.Label, options.Args, options.Sandbox)
	} else {
		c, err = fileEngine(ctx, nil, options.Label, options.File, program.Options{Build: options.Build, Exec: options.Exec, Args: options.Args, Sandbox: options.Sandbox})
	}
	if err != nil {
		return model.EngineVersion{}, false, err
	}
	warn := orIgnore(options.Warn)
	c.warnOfLeftOut(warn)
	err = program.Try(ctx, c.program, options.Sandbox, warn)
	switch {
	case errors.Is(err, program.ErrUnavailable):
		warn(err.Error())
	case err != nil:
		return model.EngineVersion{}, false, c.noteFailure(ctx, archive, err)
	}
	if archive == nil {
		if options.Create == nil {
			return model.EngineVersion{}, false, model.Inputf("%w", store.ErrNoArchive)
		}
		if archive, err = options.Create(ctx); err != nil {
			return model.EngineVersion{}, false, err
		}
	}
	return archive.AddEngine(ctx, c.pending)
}
