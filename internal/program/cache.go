package program

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pzl/internal/scratch"

	"github.com/gofrs/flock"
)

// CacheDir is where builds are kept.
func CacheDir() (string, error) {
	if dir := os.Getenv("PZL_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "pzl"), err
}

// receipt marks a finished build, and tells whether it is still what was built.
type receipt struct {
	Digest  string  `json:"digest"`
	Reading reading `json:"reading"`
}

// cached returns a build, calling build to fill its folder if the cache has none that is intact.
//
// A build happens in its final place, under a lock, because it may compile its own path into what it makes.
func cached(ctx context.Context, key string, build func(root string) (reading, error)) (*image, error) {
	cache, err := CacheDir()
	if err != nil {
		return uncached(build)
	}
	root := filepath.Join(cache, "builds", key[:32])
	if made := intact(root); made != nil {
		return made, nil
	}
	if os.MkdirAll(filepath.Dir(root), 0o700) != nil {
		return uncached(build)
	}
	lock := flock.New(root + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return uncached(build)
	}
	defer lock.Close()
	if made := intact(root); made != nil {
		return made, nil
	}
	if scratch.RemoveAll(root) != nil || os.Mkdir(root, 0o700) != nil {
		return uncached(build)
	}
	made, err := buildIn(root, build)
	if err != nil {
		_ = scratch.RemoveAll(root) // without its receipt, the next build starts it again anyway
		return nil, err
	}
	encoded, err := json.Marshal(receipt{Digest: made.digest(), Reading: made.reading})
	if err != nil {
		return nil, err
	}
	return made, os.WriteFile(root+".json", encoded, 0o600)
}

// intact is the build at root, or nil if it is unfinished or altered, or if a file that it read has changed.
func intact(root string) *image {
	var r receipt
	encoded, err := os.ReadFile(root + ".json")
	if err != nil || json.Unmarshal(encoded, &r) != nil || firstChanged(r.Reading.Outside) != "" {
		return nil
	}
	made, err := readImage(root, r.Reading)
	if err != nil || made.digest() != r.Digest {
		return nil
	}
	return made
}

func buildIn(root string, build func(root string) (reading, error)) (*image, error) {
	read, err := build(root)
	if err != nil {
		return nil, err
	}
	return readImage(root, read)
}

func uncached(build func(root string) (reading, error)) (*image, error) {
	root, err := scratch.Dir("build")
	if err != nil {
		return nil, err
	}
	made, err := buildIn(root, build)
	if err != nil {
		return nil, errors.Join(err, scratch.RemoveAll(root))
	}
	made.temporary = true
	return made, nil
}

// beyondNewest lists the folders in parent, apart from so many that were modified last.
func beyondNewest(parent string, kept int) (old []string) {
	entries, _ := os.ReadDir(parent) // they can wait for the next build
	var dirs []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() {
			dirs = append(dirs, info)
		}
	}
	slices.SortFunc(dirs, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, dir := range dirs[min(kept, len(dirs)):] {
		old = append(old, filepath.Join(parent, dir.Name()))
	}
	return old
}
