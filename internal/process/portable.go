package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// portableWarning says what executePortably cannot do.
const portableWarning = "the memory limit is not enforced here and memory is not measured; the stack keeps its usual size; " +
	"a program over the CPU time limit is stopped only at the wall time limit; and processes that it starts may outlive it"

// executePortably runs a program with what every system offers.
func executePortably(ctx context.Context, e *execution) error {
	root, err := TempDir("pzl-run-")
	if err != nil {
		return err
	}
	defer RemoveAll(root) //nolint:errcheck // at worst a temporary folder stays
	scratch, input := filepath.Join(root, "scratch"), filepath.Join(root, "input")
	if err := errors.Join(os.Mkdir(scratch, 0o700), WriteFile(ctx, input, e.Stdin)); err != nil {
		return err
	}
	stdin, err := os.Open(input)
	if err != nil {
		return err
	}
	defer stdin.Close()

	running, stop := context.WithTimeout(ctx, e.Limits.Wall)
	defer stop()
	cmd := exec.CommandContext(running, e.Argv[0], e.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = e.Dir, Environment(), ownGroup()
	if e.Dir == "" {
		cmd.Dir = scratch
	}
	var stdout io.Writer = &stopWhenOver{&e.stdout, stop}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &e.stderr
	if e.MergeStderr {
		cmd.Stderr = stdout
	}
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = 500 * time.Millisecond // a descendant may hold the pipes open
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return &StartError{e.Argv[0], err}
	}
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	}
	e.overWall = errors.Is(running.Err(), context.DeadlineExceeded)
	_ = killGroup(cmd.Process) // usually nothing is left
	e.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	e.process.Wall = time.Since(began)
	e.process.ExitCode, e.process.Signal = endingOf(cmd.ProcessState)
	return nil
}

type stopWhenOver struct {
	output *capture
	stop   func()
}

func (w *stopWhenOver) Write(p []byte) (int, error) {
	n, err := w.output.Write(p)
	if w.output.over() {
		w.stop()
	}
	return n, err
}
