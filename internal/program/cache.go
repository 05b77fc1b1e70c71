package program

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"pzl/internal/process"
)

func cacheDir() (string, error) {
	if dir := os.Getenv("PZL_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "pzl"), err
}

// cached returns the folder of a build, calling build to fill it if it is new.
// Where the cache cannot be used, the folder is temporary and the caller's to remove.
//
// A build happens in its final place, under a lock, because build scripts may write their own path into what they make.
func cached(ctx context.Context, key string, build func(root string) error) (root, temporary string, err error) {
	cache, err := cacheDir()
	if err != nil {
		return uncached(build)
	}
	root = filepath.Join(cache, "builds", key[:32])
	mark := filepath.Join(root, "built")
	finished := func() bool {
		_, err := os.Stat(mark)
		return err == nil
	}
	if finished() {
		return root, "", nil
	}
	if os.MkdirAll(filepath.Dir(root), 0o700) != nil {
		return uncached(build)
	}
	lock := flock.New(root + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return "", "", ctx.Err()
		}
		return uncached(build)
	}
	defer lock.Close()
	if finished() {
		return root, "", nil
	}
	if process.RemoveAll(root) != nil || os.Mkdir(root, 0o700) != nil {
		return uncached(build)
	}
	if err := build(root); err != nil {
		_ = process.RemoveAll(root) // without its mark, the next build starts it again anyway
		return "", "", err
	}
	return root, "", os.WriteFile(mark, nil, 0o600)
}

func uncached(build func(root string) error) (root, temporary string, err error) {
	if root, err = process.TempDir("pzl-build-"); err != nil {
		return "", "", err
	}
	if err := build(root); err != nil {
		return "", "", errors.Join(err, process.RemoveAll(root))
	}
	return root, root, nil
}
