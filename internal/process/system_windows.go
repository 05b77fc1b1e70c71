package process

import (
	"net"
	"os"
	"syscall"
	"time"
)

// ownGroup keeps a console's Ctrl-C from reaching the child, where it would pass for a crash.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(p *os.Process) error { return p.Kill() }

func endingOf(state *os.ProcessState) (code int, signal string) { return state.ExitCode(), "" }

// HasStandIn says that open files can be handed from one process to another, which a StandIn needs.
const HasStandIn = false

func receiveStreams(*net.UnixConn) (in, out *os.File, ok bool) { return nil, nil, false }

var started = time.Now()

// ThreadTime stands in for the thread's CPU time, which Windows counts in steps of 16 ms, with wall time.
func ThreadTime() time.Duration { return time.Since(started) }
