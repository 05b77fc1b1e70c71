package process

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"pzl/internal/scratch"
)

// portableWarning says what a portableProcess cannot do.
const portableWarning = "the memory limit is not enforced here and memory is not measured; the stack keeps its usual size; " +
	"a program over the CPU time limit is stopped only at the wall time limit; and processes that it starts may outlive it"

// portableProcess is a Process made with what every system offers.
type portableProcess struct {
	*execution
	cmd   *exec.Cmd
	root  string   // holds its scratch folder and its input
	input *os.File // nil if the caller gave one
	began time.Time
	timer context.Context
	stop  context.CancelFunc
}

func startPortably(e *execution) (Process, error) {
	root, err := scratch.Dir("run")
	if err != nil {
		return nil, err
	}
	p := &portableProcess{execution: e, root: root, stop: func() {}}
	if err := p.start(); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (p *portableProcess) start() (err error) {
	home, input := filepath.Join(p.root, "scratch"), filepath.Join(p.root, "input")
	if err := errors.Join(os.Mkdir(home, 0o700), WriteFile(p.ctx, input, p.Stdin)); err != nil {
		return err
	}
	if p.files.Stdin == nil {
		p.input, err = os.Open(input)
		if err != nil {
			return err
		}
	}
	p.timer, p.stop = context.WithTimeout(p.ctx, p.Limits.Wall)
	cmd := exec.CommandContext(p.timer, p.Argv[0], p.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = cmp.Or(p.Dir, home), append(Environment(), p.Env...), ownGroup()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = cmp.Or(p.files.Stdin, p.input), &stopWhenOver{&p.stdout, p.stop}, &p.stderr
	if p.files.Stdout != nil {
		cmd.Stdout = p.files.Stdout
	}
	if p.MergeStderr {
		cmd.Stderr = cmd.Stdout
	}
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = 500 * time.Millisecond // a descendant may hold the pipes open
	p.cmd, p.began = cmd, time.Now()
	if err := cmd.Start(); err != nil {
		return &StartError{Path: p.Argv[0], Err: err}
	}
	return nil
}

func (p *portableProcess) Stop() { p.stop() }

func (*portableProcess) IsWorking() bool       { return false }
func (*portableProcess) Worked() time.Duration { return 0 }

func (p *portableProcess) Wait() (Outcome, error) {
	defer p.release()
	err := p.cmd.Wait()
	state := p.cmd.ProcessState
	if state == nil {
		return p.outcome(err)
	}
	p.overWall = errors.Is(p.timer.Err(), context.DeadlineExceeded)
	_ = killGroup(p.cmd.Process) // usually nothing is left
	p.cpu = state.UserTime() + state.SystemTime()
	p.process.Wall = time.Since(p.began)
	p.process.ExitCode, p.process.Signal = endingOf(state)
	return p.outcome(nil)
}

func (p *portableProcess) release() {
	p.stop()
	_ = p.input.Close()           // it was only read, and may be nil
	_ = scratch.RemoveAll(p.root) // at worst a temporary folder stays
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
