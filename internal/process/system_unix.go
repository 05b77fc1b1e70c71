//go:build unix

package process

import (
	"cmp"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ownGroup keeps a terminal's Ctrl-C from reaching the child, where it would pass for a crash.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

func endingOf(state *os.ProcessState) (code int, signal string) {
	status, _ := state.Sys().(syscall.WaitStatus)
	return decode(status)
}

func decode(status syscall.WaitStatus) (code int, signal string) {
	if status.Signaled() {
		return 0, cmp.Or(unix.SignalName(status.Signal()), status.Signal().String())
	}
	return status.ExitStatus(), ""
}

// ThreadTime is the CPU time of the calling thread. Lock the goroutine to its thread between two readings.
func ThreadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // cannot fail for this clock
	return time.Duration(now.Nano())
}
