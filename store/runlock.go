package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"pzl/store/model"
)

// A live run holds an operating-system lock on a file beside the archive. The
// system drops it however the process ends, so others can tell at once.
// Locks are taken only inside a write transaction, which keeps takers from racing.

func (s *Store) lockPath(runID int64) string { return fmt.Sprintf("%s-run-%d.lock", s.path, runID) }

// checkStopped returns nil only if it is certain that no process holds the run.
func (s *Store) checkStopped(runID int64) error {
	probe := flock.New(s.lockPath(runID), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	switch free, err := probe.TryRLock(); {
	case free || errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot tell whether run %d is still running: %w", runID, err)
	default:
		return stillRunning(runID)
	}
}

// isDead is false for a run whose lock cannot be looked at, which so keeps the status that it wrote.
func (s *Store) isDead(runID int64) bool { return s.checkStopped(runID) == nil }

func (s *Store) lockRun(ctx context.Context, runID int64) (*flock.Flock, error) {
	// Another process's probe may hold the lock for an instant.
	briefly, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	for {
		lock := flock.New(s.lockPath(runID), flock.SetPermissions(0o644))
		if _, err := lock.TryLockContext(briefly, retryInterval); errors.Is(err, context.DeadlineExceeded) {
			return nil, stillRunning(runID)
		} else if err != nil {
			return nil, err
		}
		// The last holder may have removed the file just after we opened it.
		if _, err := os.Stat(lock.Path()); err == nil {
			return lock, nil
		}
		if err := lock.Close(); err != nil {
			return nil, err
		}
	}
}

func unlockRun(lock *flock.Flock) error {
	if os.Remove(lock.Path()) == nil {
		return lock.Close()
	}
	return errors.Join(lock.Close(), os.Remove(lock.Path())) // Windows removes only a closed file
}

func stillRunning(runID int64) error {
	return model.Inputf("run %d is still running in another process; wait for it, or stop it with Ctrl-C there", runID)
}

// markDeadRuns writes down what the locks show, so that the views show it too.
func (s *Store) markDeadRuns(ctx context.Context) error {
	var running []int64
	if err := s.reader.SelectContext(ctx, &running, "SELECT id FROM runs WHERE status = 'running'"); err != nil {
		return err
	}
	for _, id := range running {
		if !s.isDead(id) {
			continue
		}
		err := s.changeRun(ctx, id, func(t tx) error {
			if !s.isDead(id) { // resumed meanwhile
				return nil
			}
			_ = os.Remove(s.lockPath(id)) // a copy of the archive has none
			return t.exec(ctx, "UPDATE runs SET status = 'interrupted' WHERE id = ? AND status = 'running'", id)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
