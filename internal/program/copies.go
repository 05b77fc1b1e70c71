package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"pzl/internal/scratch"

	"github.com/gofrs/flock"
)

// longAgo is the time of every copied file, so that a write shows however coarse the clock is.
var longAgo = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// copies lends each running process a copy of a build. File modes would not protect a shared one from root.
// Most programs never touch theirs, and looking costs far less than copying.
type copies struct {
	image *image
	mutex sync.Mutex
	dir   string
	lock  *flock.Flock // tells other pzl processes that dir is in use
	idle  []*buildCopy
}

type buildCopy struct {
	root   string
	stamps map[string]stamp
}

func (c *copies) take() (*buildCopy, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		own := c.idle[last]
		c.idle = c.idle[:last]
		return own, nil
	}
	own, err := c.make()
	if err != nil {
		return nil, fmt.Errorf("copying a build: %w", err)
	}
	return own, nil
}

func (c *copies) giveBack(own *buildCopy) {
	for file, was := range own.stamps {
		if stampOf(file) != was {
			_ = scratch.RemoveAll(own.root) // close reports what stays
			return
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.idle = append(c.idle, own)
}

func (c *copies) make() (own *buildCopy, err error) {
	if c.dir == "" && c.openInCache() != nil {
		if c.dir, err = scratch.Dir("copies"); err != nil {
			return nil, err
		}
	}
	own = &buildCopy{stamps: map[string]stamp{}}
	if own.root, err = os.MkdirTemp(c.dir, ""); err != nil {
		return nil, err
	}
	for _, entry := range c.image.entries {
		if err := entry.write(filepath.Join(own.root, entry.name), c.image.root, own.root); err != nil {
			return nil, err
		}
	}
	for _, entry := range c.image.entries {
		if entry.mode.Type() == fs.ModeSymlink {
			continue // replacing it changes its folder
		}
		file := filepath.Join(own.root, entry.name)
		if err := os.Chtimes(file, longAgo, longAgo); err != nil {
			return nil, err
		}
		own.stamps[file] = stampOf(file)
	}
	return own, nil
}

// openInCache puts the copies beside the builds, since the temporary folder may not allow executables.
func (c *copies) openInCache() error {
	cache, err := CacheDir()
	if err != nil {
		return err
	}
	parent := filepath.Join(cache, "running")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	removeAbandoned(parent)
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return errors.Join(err, scratch.RemoveAll(dir))
	}
	c.dir, c.lock = dir, lock
	return nil
}

// removeAbandoned clears what killed pzl processes left. A young folder may be about to be locked.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent) // they can wait for the next run
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock := flock.New(filepath.Join(parent, entry.Name(), "lock"))
		free, _ := lock.TryLock()
		_ = lock.Close()
		if free {
			_ = scratch.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}

func (c *copies) close() error {
	err := c.image.close()
	if c.lock != nil {
		err = errors.Join(err, c.lock.Close())
	}
	return errors.Join(err, scratch.RemoveAll(c.dir))
}
