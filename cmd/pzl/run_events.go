package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"pzl/engine/runner"
	"pzl/store"
)

// unfinishedRun is a run in progress, and how to finish it: a command, and a line on what that leaves undone, if anything.
type unfinishedRun struct {
	id     int64
	resume string
}

// events show the runner's messages and progress.
func (a *app) events() runner.Events {
	return runner.Events{Warn: a.Warn, Notify: a.Tell, Started: a.StartProgress, Progress: a.Progress, Scoring: a.LiveScore()}
}

// runEvents also keep track of the run in progress. ResumeWords, unless nil, adds to the command that would finish it.
func (a *app) runEvents(resumeWords func() []string, finished func(runner.Outcome) error) runner.Events {
	events := a.events()
	events.Started = func(start runner.Start) {
		words := []string{"run", "--resume", strconv.FormatInt(start.RunID, 10)}
		if resumeWords != nil {
			words = append(words, resumeWords()...)
		}
		resume := a.Command(words...)
		if start.MoreToCome {
			resume += "\nOther runs were to follow, which that does not make."
		}
		a.running.Store(&unfinishedRun{start.RunID, resume})
		if start.Engine.Builtin {
			// Such a run makes much garbage and keeps little, so collecting half as often is cheap in memory.
			debug.SetGCPercent(200)
		}
		a.StartProgress(start)
	}
	events.Finished = func(outcome runner.Outcome) error {
		a.StopProgress()
		a.running.Store(nil)
		return finished(outcome)
	}
	return events
}

// stopped adds to an error how to finish the run that it stopped.
func (a *app) stopped(err error) error {
	a.StopProgress()
	if run := a.running.Load(); err != nil && run != nil && !errors.Is(err, store.ErrMoved) {
		return fmt.Errorf("%w\nRun %d has stopped; finish it with: %s", err, run.id, run.resume)
	}
	return err
}

func (a *app) sayInterrupted() {
	message := "pzl: interrupted"
	if run := a.running.Load(); run != nil {
		message += "; what was done is recorded. Finish the run with:\n  " + run.resume
	}
	fmt.Fprintln(os.Stderr, message)
}
