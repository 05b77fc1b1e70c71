// Package demo holds the examples that `pzl demo` imports.
package demo

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"pzl/importer"
	"pzl/internal/scratch"
	"pzl/internal/text/naming"
	"pzl/store"
)

// The examples come from `pzl gen`, with the answers of each kind's first version.
//
//go:embed examples
var examples embed.FS

// The scored set is last, since the demo ends by comparing its versions.
var files = []string{"crush.in", "queen.in", "tetris.in", "games.in"}

// Import puts each example in the archive as a set of its own.
func Import(ctx context.Context, archive *store.Store, warn func(string)) (sets []importer.Imported, err error) {
	dir, err := scratch.Dir("demo")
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
		// The temporary folder differs each time, and a second demo should find the same sets.
		imported, err := importer.Import(ctx, archive, []string{filepath.Join(dir, file)}, importer.ImportOptions{
			Set: "demo-" + naming.Stem(file), Origin: "demo:" + file, Options: importer.Options{Warn: warn},
		})
		if err != nil {
			return nil, err
		}
		sets = append(sets, imported)
	}
	return sets, nil
}
