package main

import (
	"context"
	"errors"
	"fmt"

	"pzl/engine/runner"
)

// runOrWatch gives no outcomes under --watch. There each round prints what one `pzl run` would, and a failed case ends nothing.
func (a *app) runOrWatch(ctx context.Context, f *runFlags) ([]runner.Outcome, error) {
	if !f.watch {
		return runner.Run(ctx, a.archive, f.Options)
	}
	return nil, runner.Watch(ctx, a.archive, f.Options, func(outcomes []runner.Outcome, err error) error {
		a.StopProgress()
		// The next save makes another run, so nobody is told to finish this one.
		stopped := a.running.Swap(nil)
		switch {
		case errors.Is(err, runner.ErrOutOfDate):
			if stopped != nil {
				a.Tell(fmt.Sprintf("Run %d is out of date, and was stopped.", stopped.id))
			}
			return nil
		case err != nil:
			a.Error(err)
		default:
			if err := a.endRuns(ctx, outcomes, nil, f); err != nil && !errors.Is(err, exitStatus(exitFailed)) {
				return err
			}
		}
		a.Tell("Watching for changes; Ctrl-C stops it.")
		_, err = a.Wrote()
		return err
	})
}
