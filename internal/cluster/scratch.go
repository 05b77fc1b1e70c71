package cluster

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"pzl/internal/process"
)

const scratchPattern = "pzl-cluster-*"

// scratch is a temporary folder that may grow large. If its process is killed, the next one removes it.
type scratch struct {
	dir  string
	lock *flock.Flock
}

func newScratch() (*scratch, error) {
	// The mark is made once the lock is held, so a folder that is only just being set up is left alone.
	marks, _ := filepath.Glob(filepath.Join(os.TempDir(), scratchPattern, "used"))
	for _, mark := range marks {
		old := scratchAt(filepath.Dir(mark))
		if abandoned, _ := old.lock.TryLock(); abandoned {
			_ = old.Close() // the next process tries again
		}
	}
	dir, err := process.TempDir(scratchPattern)
	if err != nil {
		return nil, err
	}
	s := scratchAt(dir)
	if s.lock.Lock() == nil { // a file system without locks only loses the tidying
		err = os.WriteFile(filepath.Join(dir, "used"), nil, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func scratchAt(dir string) *scratch {
	return &scratch{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
}

func (s *scratch) Close() error { return errors.Join(s.lock.Close(), os.RemoveAll(s.dir)) }
