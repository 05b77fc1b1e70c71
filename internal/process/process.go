// Package process starts a program, holds it to its limits and says how it ended. It knows nothing of
// cases, kinds, builds or the archive. Unless its Runner has a sandbox, the program has the user's own rights.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"pzl/store/model"
)

// Spec is one process to run.
type Spec struct {
	Argv   []string // the first is an absolute path
	Env    []string // NAME=VALUE, each name once, laid over Environment or the sandbox's own
	Stdin  model.Content
	Limits model.Limits // unset ones take their defaults
	Dir    string       // where it runs; empty for a clean scratch folder
	// MergeStderr sends stderr to the output too, in the order it was written.
	MergeStderr bool
	// StderrKept is how many bytes of the end of stderr are kept; 0 for a few thousand.
	StderrKept int
	// OutputFile, unless empty, is the path of a file that stands for the output, under the same limit.
	OutputFile string
	// OutOfMemory, in the stderr of a program that failed, means that its runtime hit the memory limit.
	OutOfMemory string

	// The rest matters only in a sandbox, where a process may otherwise use just Dir, its scratch folder and the system.
	Readable, Writable []string
	Building           bool     // it gets the room and the variables that a compiler needs
	StandIn            *StandIn // one that it may start
}

// Files are open files, such as ends of pipes, for a program to use. They stay the caller's to close, once Wait
// has returned. Until then the other end of a pipe sees nothing of the program's end, which so is known first here.
type Files struct {
	Stdin  *os.File // nil for a copy of Spec.Stdin
	Stdout *os.File // nil to gather the output, under its limit
	// Partner, unless nil, is at the other end. The time for which it works is not this program's wall time.
	Partner Process
}

// Process is a program that has been started.
type Process interface {
	// Wait holds the program to its limits until it and all that it started have ended. Call it once, without delay.
	// What the program does is never an error: that is a *StartError, that of Start's context, or pzl's own.
	Wait() (Outcome, error)
	// Stop has the program killed, unless it has ended. Any goroutine may call it.
	Stop()
	// IsWorking reports whether it will get any further by itself, and Worked for how long it has been running or ready to. Any goroutine may ask.
	// A system that cannot tell says that it is idle.
	IsWorking() bool
	Worked() time.Duration
}

// Outcome is as much of a result as a process can tell. The verdict is TLE, MLE, OLE or RE, WA for a missing
// OutputFile, or 0 for a clean exit within the limits. The file of a large output is the caller's to remove.
type Outcome struct {
	model.Result
	Blocked bool // the verdict is a wall time-out, at which it was waiting for something other than a core
	starved bool // the verdict is a wall time-out that waiting for a core can explain
}

// StartError is a program that the system refused to start.
type StartError struct {
	Path string
	Err  error

	confined bool
}

func (e *StartError) Error() string {
	if _, err := os.Stat(e.Path); err == nil && errors.Is(e.Err, fs.ErrNotExist) {
		return fmt.Sprintf("cannot start %s: its interpreter or loader is not installed", e.Path)
	}
	if e.confined && errors.Is(e.Err, fs.ErrPermission) {
		return fmt.Sprintf("cannot start %s: %v; if the sandbox keeps it from the folder in which it is installed, give that as option Read", e.Path, e.Err)
	}
	return fmt.Sprintf("cannot start %s: %v", e.Path, e.Err)
}

// Runner runs processes. The zero value is ready, and is safe for concurrent use.
type Runner struct {
	// Sandbox confines every process of the runner. It must not change once one has started.
	Sandbox model.Sandbox

	launchers launcherPool
	cores     sync.RWMutex // shared by the scheduled attempts, except for one that has to be alone
}

// Start starts a program. That the system refused it may show only in Wait.
func (r *Runner) Start(ctx context.Context, spec Spec, files Files) (Process, error) {
	e, err := newExecution(ctx, spec, files)
	if err != nil {
		return nil, err
	}
	p, err := r.launchers.start(e, r.Sandbox)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return p, nil
}

// Run starts a program on its spec's input, and waits for it.
func (r *Runner) Run(ctx context.Context, spec Spec) (Outcome, error) {
	p, err := r.Start(ctx, spec, Files{})
	if err != nil {
		return Outcome{}, err
	}
	return p.Wait()
}

// Schedule makes an attempt beside any others. With retryStarved, one whose wall time ran out for want of a core is
// made again, with no other under way. So an attempt must prepare afresh every file that its processes can write.
func (r *Runner) Schedule(retryStarved bool, attempt func() (Outcome, error)) (Outcome, error) {
	r.cores.RLock()
	o, err := attempt()
	r.cores.RUnlock()
	if err != nil || !o.starved || !retryStarved {
		return o, err
	}
	r.cores.Lock()
	defer r.cores.Unlock()
	return attempt()
}

// Close ends the idle launchers and removes their scratch folders.
func (r *Runner) Close() error { return r.launchers.close() }
