// Package demo holds the examples that `pzl demo` imports.
package demo

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"pzl/internal/intake"
	"pzl/store"
	"pzl/store/model"
)

// The examples come from `pzl gen`, with the answers of each kind's first version.
//
//go:embed examples
var examples embed.FS

// The scored set is last, since the demo ends by comparing its versions.
var files = []string{"crush.in", "queen.in", "tetris.in", "games.in"}

// Import puts each example in the archive as a set of its own.
func Import(ctx context.Context, archive *store.Store, warn func(string)) (sets []intake.Imported, err error) {
	dir, err := os.MkdirTemp("", "pzl-demo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	bundled, err := fs.Sub(examples, "examples")
	if err == nil {
		err = os.CopyFS(dir, bundled)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		imported, err := importExample(ctx, archive, filepath.Join(dir, file), warn)
		if err != nil {
			return nil, err
		}
		sets = append(sets, imported)
	}
	return sets, nil
}

func importExample(ctx context.Context, archive *store.Store, path string, warn func(string)) (intake.Imported, error) {
	source, err := intake.Open(ctx, model.Revision{}, []string{path}, intake.Request{Warn: warn})
	if err != nil {
		return intake.Imported{}, err
	}
	defer source.Close()
	// The temporary folder differs each time, and a second demo should find the same sets.
	source.Names, source.Origin = []string{"demo-" + source.Names[0]}, "demo:"+filepath.Base(path)
	return source.Store(ctx, archive)
}
