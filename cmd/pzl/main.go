// Command pzl keeps judge-format puzzles, the programs that solve them and every result in one SQLite file.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"pzl/store/model"
)

// The exit codes.
const (
	exitOK          = 0
	exitFailed      = 1 // a case failed, a regression was found, or the archive is damaged
	exitBadInput    = 2
	exitSystem      = 3
	exitInterrupted = 130
)

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A command that cannot stop, as inside one long SQL step, is ended after this. The archive is safe either way.
const interruptDeadline = 900 * time.Millisecond

func main() { os.Exit(run()) }

func run() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // asking for it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	a := newApp()
	finished := make(chan error, 1)
	go func() { finished <- a.execute(ctx, os.Args[1:]) }()

	var err error
	select {
	case err = <-finished:
	case <-ctx.Done():
		select {
		case err = <-finished:
		case <-time.After(interruptDeadline):
			err = ctx.Err()
		}
	}
	if err != nil && ctx.Err() != nil {
		a.sayInterrupted()
		return exitInterrupted
	}
	return a.explain(err)
}

// explain prints an error and returns its exit code.
func (a *app) explain(err error) int {
	if err == nil {
		return exitOK
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	a.Error(err)
	if model.IsInput(err) {
		return exitBadInput
	}
	return exitSystem
}
