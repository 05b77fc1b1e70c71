//go:build unix

package process

import (
	"cmp"
	"net"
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

// HasStandIn says that open files can be handed from one process to another, which a StandIn needs.
const HasStandIn = true

// receiveStreams fails if the stand-in was killed before it could send them.
func receiveStreams(conn *net.UnixConn) (in, out *os.File, ok bool) {
	control := make([]byte, syscall.CmsgSpace(2*4))
	_, length, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, nil, false
	}
	messages, err := syscall.ParseSocketControlMessage(control[:length])
	if err != nil || len(messages) != 1 {
		return nil, nil, false
	}
	files, err := syscall.ParseUnixRights(&messages[0])
	if err != nil || len(files) != 2 {
		return nil, nil, false
	}
	return os.NewFile(uintptr(files[0]), "from the tester"), os.NewFile(uintptr(files[1]), "to the tester"), true
}

// ThreadTime is the CPU time of the calling thread. Lock the goroutine to its thread between two readings.
func ThreadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // cannot fail for this clock
	return time.Duration(now.Nano())
}
