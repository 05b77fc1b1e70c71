// Package process runs one program under limits and says how it ended.
// It is no sandbox: the program has the user's own rights.
package process

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"pzl/store/model"
)

// Spec is one process to run.
type Spec struct {
	Argv   []string // the first is an absolute path
	Stdin  model.Content
	Limits model.Limits // unset ones take their defaults
	Dir    string       // where it runs; empty for a clean scratch folder
	// MergeStderr sends stderr to the output too, in the order it was written.
	MergeStderr bool
	// OutOfMemory, in the stderr of a program that failed, means that its runtime hit the memory limit.
	OutOfMemory string
	// RetryStarved runs it again, with nothing else of its Runner's running, if its wall time ran out for want of a core.
	RetryStarved bool
}

// Outcome is how a process ended.
type Outcome struct {
	Verdict model.Verdict // TLE, MLE, OLE or RE; 0 for a clean exit within the limits
	Message string        // the reason for the verdict
	CPU     time.Duration
	Process model.Process
	// Output is what it printed. The file of a large one is the caller's to remove.
	Output  model.Content
	starved bool // the verdict is a wall time-out that waiting for a core can explain
}

// StartError is a program that the system refused to start.
type StartError struct {
	Path string
	Err  error
}

func (e *StartError) Error() string {
	if _, err := os.Stat(e.Path); err == nil && errors.Is(e.Err, fs.ErrNotExist) {
		return fmt.Sprintf("cannot start %s: its interpreter or loader is not installed", e.Path)
	}
	return fmt.Sprintf("cannot start %s: %v", e.Path, e.Err)
}

// Runner runs processes. The zero value is ready, and is safe for concurrent use.
type Runner struct {
	launchers launcherPool
	cores     sync.RWMutex // shared by the running processes, except for one that has to be alone
}

// Run returns once the program and all that it started have ended. What the
// program does is never an error: that is a *StartError, ctx's, or pzl's own.
func (r *Runner) Run(ctx context.Context, spec Spec) (Outcome, error) {
	r.cores.RLock()
	o, err := runWith(ctx, r.launchers.execute, spec)
	r.cores.RUnlock()
	if err != nil || !o.starved || !spec.RetryStarved {
		return o, err
	}
	r.cores.Lock()
	defer r.cores.Unlock()
	return runWith(ctx, r.launchers.execute, spec)
}

// Close ends the idle launchers and removes their scratch folders.
func (r *Runner) Close() error { return r.launchers.close() }

// execution is a process in progress: what it is asked, and what is known of it so far.
type execution struct {
	Spec
	stdout   capture
	stderr   tail
	cpu      time.Duration
	process  model.Process
	overWall bool
	// starvedFor is how long it waited for a core, if that can explain overWall.
	starvedFor time.Duration
}

func runWith(ctx context.Context, execute func(context.Context, *execution) error, spec Spec) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if strings.ContainsRune(strings.Join(spec.Argv, ""), 0) {
		return Outcome{}, &StartError{spec.Argv[0], errors.New("an argument holds a zero byte")}
	}
	spec.Limits = spec.Limits.WithDefaults()
	e := &execution{Spec: spec, stdout: capture{limit: mebibytes(spec.Limits.OutputMB)}}
	err := execute(ctx, e)
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		e.stdout.discard()
		return Outcome{}, err
	}
	e.process.Stderr = e.stderr.bytes()
	o := Outcome{CPU: e.cpu, Process: e.process}
	o.Verdict, o.Message = e.verdict()
	o.starved = e.starvedFor > 0 && !e.overOwnLimit()
	if o.starved {
		o.Message += fmt.Sprintf("; the machine was busy, and it waited %v for a core", e.starvedFor.Round(time.Millisecond))
	}
	o.Output, err = e.stdout.finish(o.Verdict == model.OLE || o.Verdict == model.TLE)
	return o, err
}

// mebibytes converts a limit to bytes. An absurd one is as good as none, and must not overflow.
func mebibytes(n int64) int64 { return min(n, 1<<30) << 20 }

func (e *execution) overMemory() bool { return e.process.MemoryKB<<10 > mebibytes(e.Limits.MemoryMB) }

// overOwnLimit leaves out wall time, which others can use up.
func (e *execution) overOwnLimit() bool {
	return e.stdout.over() || e.overMemory() || e.cpu > e.Limits.Time
}

var signalMeanings = map[string]string{
	"SIGSEGV": " (invalid memory access)",
	"SIGBUS":  " (invalid memory access)",
	"SIGFPE":  " (arithmetic error, such as division by zero)",
	"SIGABRT": " (failed assertion or uncaught exception)",
}

func (e *execution) verdict() (model.Verdict, string) {
	p, limits := e.process, e.Limits
	failed := p.Signal != "" || p.ExitCode != 0
	switch {
	case e.stdout.over():
		return model.OLE, fmt.Sprintf("printed more than the output limit of %d MB", limits.OutputMB)
	case e.overMemory():
		return model.MLE, fmt.Sprintf("used more than the memory limit of %d MB", limits.MemoryMB)
	case e.cpu > limits.Time:
		return model.TLE, fmt.Sprintf("used more than the CPU time limit of %v", limits.Time)
	case e.overWall:
		return model.TLE, fmt.Sprintf("still running at the wall time limit of %v, after %v of CPU time", limits.Wall, e.cpu.Round(time.Millisecond))
	case failed && e.OutOfMemory != "" && strings.Contains(string(p.Stderr), e.OutOfMemory):
		return model.MLE, fmt.Sprintf("ran out of heap under the memory limit of %d MB", limits.MemoryMB)
	case p.Signal != "":
		return model.RE, "killed by " + p.Signal + signalMeanings[p.Signal]
	case failed:
		return model.RE, fmt.Sprintf("exit code %d", p.ExitCode)
	}
	return 0, ""
}

// TempDir makes a private folder and returns its absolute path, which holds in a child's folder too.
func TempDir(pattern string) (string, error) {
	dir, err := os.MkdirTemp("", pattern)
	if err != nil {
		return "", fmt.Errorf("making a scratch folder: %w", err)
	}
	return filepath.Abs(dir)
}

// RemoveAll is os.RemoveAll for a folder in which a program may have changed permissions.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal below reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
