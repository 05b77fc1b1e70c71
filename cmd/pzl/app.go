package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync/atomic"

	"pzl/internal/ui"
	"pzl/internal/ui/console"
	"pzl/store"
	"pzl/store/model"
)

const defaultArchive = "pzl.db"

// app is what every command shares: the streams and the archive.
type app struct {
	*console.Console
	archive *store.Store
	running atomic.Pointer[unfinishedRun] // nil between runs
}

func newApp() *app { return &app{Console: console.New()} }

// open opens the archive once; it is closed when the command ends.
func (a *app) open(ctx context.Context, options store.Options) (_ *store.Store, err error) {
	if a.archive == nil {
		options.Notify = a.Tell
		if a.archive, err = store.Open(ctx, a.archivePath(), options); err != nil {
			return nil, ui.WithArchiveAdvice(err)
		}
	}
	return a.archive, nil
}

func (a *app) create(ctx context.Context) (*store.Store, error) {
	return a.open(ctx, store.Options{Create: true})
}

// openIfThere is open that gives nil where there is no archive yet.
func (a *app) openIfThere(ctx context.Context, options store.Options) (*store.Store, error) {
	archive, err := a.open(ctx, options)
	if errors.Is(err, store.ErrNoArchive) {
		return nil, nil
	}
	return archive, err
}

func (a *app) archivePath() string { return cmp.Or(a.DB, os.Getenv("PZL_DB"), defaultArchive) }

func (a *app) findRun(ctx context.Context, number string, options store.Options) (model.Run, error) {
	id, err := parseRunID(number)
	if err != nil {
		return model.Run{}, err
	}
	archive, err := a.open(ctx, options)
	if err != nil {
		return model.Run{}, err
	}
	return archive.Run(ctx, id)
}

func (a *app) findSet(ctx context.Context, name string, options store.Options) (model.Revision, error) {
	archive, err := a.open(ctx, options)
	if err != nil {
		return model.Revision{}, err
	}
	return archive.Set(ctx, name)
}
