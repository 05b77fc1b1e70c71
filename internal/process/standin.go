package process

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"pzl/internal/process/standin"
	"pzl/internal/scratch"
)

// maxSocketPath is what fits in a socket's address on every system.
const maxSocketPath = 100

// StandIn is a command for a program that insists on starting its partner itself. It may be started once.
type StandIn struct {
	Argv []string
	// Started is closed once the command runs. In and Out are then its standard input and output, and the caller's to use.
	Started chan struct{}
	In, Out *os.File

	dir      string
	listener *net.UnixListener
	conn     *net.UnixConn
	again    atomic.Bool
	stopped  chan struct{}
	greeting sync.Mutex // in a sandbox, connections do not come through the listener
}

// NewStandIn waits, in the background, for its command to be started. The caller closes it.
func NewStandIn() (*StandIn, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding pzl's own executable: %w", err)
	}
	dir, err := scratch.Dir("tester")
	if err != nil {
		return nil, err
	}
	s := &StandIn{Argv: []string{self, standin.Flag, dir}, Started: make(chan struct{}), dir: dir, stopped: make(chan struct{})}
	if s.listener, err = listenIn(dir); err != nil {
		_ = scratch.RemoveAll(dir) // at worst a temporary folder stays
		return nil, fmt.Errorf("making a socket in %s: %w", dir, err)
	}
	go s.accept()
	return s, nil
}

func listenIn(dir string) (*net.UnixListener, error) {
	address := filepath.Join(dir, standin.Socket)
	if len(address) > maxSocketPath {
		folder, err := os.Open(dir)
		if err != nil {
			return nil, err
		}
		defer folder.Close()
		address = fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), standin.Socket)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
	if err == nil {
		listener.SetUnlinkOnClose(false) // by then the address may lead elsewhere
	}
	return listener, err
}

func (s *StandIn) accept() {
	defer close(s.stopped)
	for {
		conn, err := s.listener.AcceptUnix()
		if err != nil {
			return
		}
		s.greet(conn)
	}
}

func (s *StandIn) greet(conn *net.UnixConn) {
	s.greeting.Lock()
	defer s.greeting.Unlock()
	if s.conn != nil {
		s.again.Store(true)
	} else if in, out, ok := receiveStreams(conn); ok {
		s.conn, s.In, s.Out = conn, in, out
		close(s.Started)
		return
	}
	_ = conn.Close() // at which that command fails
}

// StartedAgain reports whether the command was started a second time, and refused.
func (s *StandIn) StartedAgain() bool { return s.again.Load() }

// Exit has the started command end, with exit code 0 or 1.
func (s *StandIn) Exit(success bool) {
	code := []byte{1}
	if success {
		code[0] = 0
	}
	_, _ = s.conn.Write(code) // it may have been killed
}

// Close frees the socket and the streams.
func (s *StandIn) Close() {
	_ = s.listener.Close()
	<-s.stopped
	s.greeting.Lock()
	defer s.greeting.Unlock()
	if s.conn != nil {
		_, _, _ = s.conn.Close(), s.In.Close(), s.Out.Close()
	}
	_ = scratch.RemoveAll(s.dir) // at worst a temporary folder stays
}
