// Package console prints what the library returns, for people and for programs. It parses no flag, and changes no archive.
package console

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"pzl/internal/program"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store/model"
)

// Console is the standard streams of one command.
type Console struct {
	// DB is the --db flag, which commands for the user to paste repeat.
	DB string

	stdout *checkedWriter
	stderr *sharedWriter
	bar    *progressBar
}

// New writes to the process's own streams.
func New() *Console {
	return &Console{stdout: &checkedWriter{to: os.Stdout}, stderr: &sharedWriter{to: os.Stderr}}
}

// Write adds to the result as it is.
func (out *Console) Write(p []byte) (int, error) { return out.stdout.Write(p) }

// Wrote reports whether there has been any result, and the first failure to write it.
func (out *Console) Wrote() (bool, error) { return out.stdout.used, out.stdout.err }

// Error prints an error.
func (out *Console) Error(err error) {
	prefix := "pzl: "
	if _, isList := errors.AsType[*model.FaultList](err); isList {
		prefix = "" // each line starts with file:line, which editors follow
	}
	if compile, ok := errors.AsType[*program.CompileError](err); ok && compile.Output != "" { // it quotes the user's source
		fmt.Fprintln(out.stderr, safetext.Block(prefix+strings.Replace(err.Error(), compile.Advice, ui.WithFlags(compile.Advice), 1)))
		return
	}
	out.Tell(prefix + err.Error())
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

// Say prints one line of a result. Whatever is formatted into it stays text.
func (out *Console) Say(format string, args ...any) {
	fmt.Fprintln(out, safetext.Line(fmt.Sprintf(format, args...)))
}

// Tell prints a line that is not part of the result.
func (out *Console) Tell(message string) {
	fmt.Fprintln(out.stderr, safetext.Block(ui.WithFlags(message)))
}

// Warn prints a warning.
func (out *Console) Warn(message string) { out.Tell("warning: " + message) }

// Command words a command line for the user to paste, on the same archive.
func (out *Console) Command(words ...string) string {
	if out.DB != "" {
		words = append(words, "--db", out.DB)
	}
	quoted := []string{"pzl"}
	for _, word := range words {
		quoted = append(quoted, safetext.Shell(word))
	}
	return strings.Join(quoted, " ")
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

// sayFacts prints topics and texts in two columns, passing over those with no text.
func (out *Console) sayFacts(facts []ui.Fact) {
	width := 0
	for _, fact := range facts {
		width = max(width, len(fact.Topic))
	}
	for _, fact := range facts {
		topic := fact.Topic
		for line := range strings.Lines(fact.Text) {
			out.Say("  %-*s  %s", width, topic, strings.TrimRight(line, "\r\n"))
			topic = ""
		}
	}
}

// sayBlock prints text of many lines.
func (out *Console) sayBlock(text string) {
	fmt.Fprintln(out, safetext.Block(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")))
}
