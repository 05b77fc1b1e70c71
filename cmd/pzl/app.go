package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/term"

	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store"
)

const defaultArchive = "pzl.db"

// app is what every command shares: the streams and the archive.
type app struct {
	stdout *checkedWriter
	stderr *sharedWriter

	dbFlag  string
	archive *store.Store
	// resumeCommand is what finishes the run in progress, if there is one.
	resumeCommand atomic.Pointer[string]
}

func newApp() *app {
	return &app{stdout: &checkedWriter{to: os.Stdout}, stderr: &sharedWriter{to: os.Stderr}}
}

// checkedWriter remembers a failed write, so that output lost to a full disk fails the command.
type checkedWriter struct {
	to   io.Writer
	err  error
	used bool
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.err, w.used = cmp.Or(w.err, err), w.used || n > 0
	return n, err
}

// sharedWriter takes messages from any goroutine. A progress bar stands behind it while one is shown.
type sharedWriter struct {
	mutex sync.Mutex
	to    io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.to.Write(p)
}

func (w *sharedWriter) redirect(to io.Writer) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.to = to
}

// open opens the archive once; it is closed when the command ends.
func (a *app) open(ctx context.Context, options store.Options) (_ *store.Store, err error) {
	if a.archive == nil {
		options.Notify = a.tell
		if a.archive, err = store.Open(ctx, a.archivePath(), options); err != nil {
			return nil, err
		}
	}
	return a.archive, nil
}

// openIfThere is open that gives nil where there is no archive yet.
func (a *app) openIfThere(ctx context.Context, options store.Options) (*store.Store, error) {
	archive, err := a.open(ctx, options)
	if errors.Is(err, store.ErrNoArchive) {
		return nil, nil
	}
	return archive, err
}

func (a *app) archivePath() string { return cmp.Or(a.dbFlag, os.Getenv("PZL_DB"), defaultArchive) }

// say prints one line of a result. Whatever is formatted into it stays text.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, safetext.Line(fmt.Sprintf(format, args...)))
}

// tell prints a line that is not part of the result.
func (a *app) tell(message string) { fmt.Fprintln(a.stderr, safetext.Block(ui.WithFlags(message))) }

func (a *app) warn(message string) { a.tell("warning: " + message) }

// command words a command line for the user to paste, on the same archive.
func (a *app) command(words ...string) string {
	if a.dbFlag != "" {
		words = append(words, "--db", a.dbFlag)
	}
	quoted := []string{"pzl"}
	for _, word := range words {
		quoted = append(quoted, safetext.Shell(word))
	}
	return strings.Join(quoted, " ")
}

func (a *app) sayInterrupted() {
	message := "pzl: interrupted"
	if command := a.resumeCommand.Load(); command != nil {
		message += "; what was done is recorded. Finish the run with:\n  " + *command
	}
	fmt.Fprintln(os.Stderr, message)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func useColour() bool { return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" }

func terminalWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
