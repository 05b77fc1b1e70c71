package runner

import (
	"context"
	"errors"
	"time"

	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

// ErrOutOfDate is how Watch reports work that it has cancelled, because a file was saved meanwhile.
var ErrOutOfDate = errors.New("a file has changed")

// Watch calls Run, and again whenever the files of an engine, or of a checker or interactor that Run reads, get other content.
//
// Each time, ended is given what Run returned: no error, ErrOutOfDate, or an input error that another save may mend,
// such as a compile error. Any other error ends the watch, as does one of ended's own. When ctx ends, Watch returns
// the error of the Run in progress, or nil if it was waiting.
func Watch(ctx context.Context, archive *store.Store, options Options, ended func([]Outcome, error) error) error {
	options.Control = options.withDefaults()
	files, err := findWatched(ctx, archive, &options)
	if err != nil {
		return err
	}
	if create := options.Import.Create; create != nil {
		options.Import.Create = func(ctx context.Context) (_ *store.Store, err error) {
			archive, err = create(ctx)
			return archive, err
		}
	}
	options.Cluster = atOneAddress(options.Cluster)
	// Until the options have led as far as a compiler, an error is more likely theirs than a file's.
	sound := false
	started := options.Started
	options.Started = func(start Start) {
		sound = true
		files.follow(ctx, archive, start.Engine)
		started(start)
	}
	round := func(current context.Context) error {
		outcomes, err := Run(current, archive, options)
		options.again = true
		_, notCompiled := errors.AsType[*program.CompileError](err)
		sound = sound || notCompiled || err == nil
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return err
		case current.Err() != nil:
			err = ErrOutOfDate
		case !sound || !model.IsInput(err):
			return err
		}
		return ended(outcomes, files.explain(err))
	}
	for err == nil && ctx.Err() == nil {
		err = untilChanged(ctx, files, round)
	}
	return err
}

// untilChanged gives work a context that ends at the next change. Unless work fails, it then waits for that.
func untilChanged(ctx context.Context, files *watched, work func(context.Context) error) error {
	current, cancel := context.WithCancel(ctx)
	defer cancel()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer cancel()
		awaitChange(current, files)
	}()
	err := work(current)
	if err != nil {
		cancel()
	}
	<-stopped
	return err
}

// awaitChange polls, since the system's notices do not cross a network or a container's mount.
// Looking gets a twentieth of one core, so that it does not disturb the times of a run.
func awaitChange(ctx context.Context, files *watched) {
	const shortestPause, longestPause = 50 * time.Millisecond, time.Second
	for pause := shortestPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		if files.changed() {
			return
		}
		pause = min(max(20*time.Since(began), shortestPause), longestPause)
	}
}

// atOneAddress has every run listen where the first did, since that is where the workers come back to.
func atOneAddress(asked *Cluster) *Cluster {
	if asked == nil {
		return nil
	}
	c := *asked
	c.Listening = func(address string, worker Access) {
		c.Listen, c.Listening = address, nil
		if asked.Listening != nil {
			asked.Listening(address, worker)
		}
	}
	return &c
}
