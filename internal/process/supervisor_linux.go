package process

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// supervisor makes, for the programs of one launcher, the few system calls that are harmless only on their own files.
// It never lets a call go on, since another thread could change the arguments once they have been checked.
type supervisor struct {
	listener int
	current  atomic.Pointer[supervised]
}

// supervised is what the running program may have done for it.
type supervised struct {
	writable []string
	standIn  *StandIn
}

// call, callAnswer and fileAnswer are the kernel's seccomp_notif, seccomp_notif_resp and seccomp_notif_addfd.
type (
	call struct {
		id        uint64
		thread, _ uint32
		number, _ uint32
		_         uint64
		argument  [6]uint64
	}
	callAnswer struct {
		id    uint64
		_     int64
		errno int32
		_     uint32
	}
	fileAnswer struct {
		id                uint64
		flags, file, _, _ uint32
	}
)

func tell[T call | callAnswer | fileAnswer](listener int, request uintptr, message *T) unix.Errno {
	for {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), request, uintptr(unsafe.Pointer(message)))
		if errno != unix.EINTR {
			return errno
		}
	}
}

// serve returns once the launcher and all its programs have gone.
func (s *supervisor) serve() {
	defer unix.Close(s.listener)
	for {
		waiting := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}}
		_, err := unix.Poll(waiting, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if waiting[0].Revents&unix.POLLIN == 0 {
			return
		}
		var c call
		if tell(s.listener, unix.SECCOMP_IOCTL_NOTIF_RECV, &c) == 0 { // or else the caller was interrupted
			s.answer(&c)
		}
	}
}

func (s *supervisor) answer(c *call) {
	var err error
	if program := s.current.Load(); c.number == unix.SYS_SOCKET {
		err = s.connectStandIn(c, program.standIn)
		if err == nil {
			return
		}
	} else {
		err = c.setAttribute(program.writable)
	}
	errno, known := errors.AsType[unix.Errno](err)
	if err != nil && !known {
		errno = unix.EACCES
	}
	_ = tell(s.listener, unix.SECCOMP_IOCTL_NOTIF_SEND, &callAnswer{id: c.id, errno: -int32(errno)}) // the caller may have been killed
}

// connectStandIn answers with the one socket that a tester's child may have.
func (s *supervisor) connectStandIn(c *call, standIn *StandIn) error {
	if standIn == nil {
		return unix.EACCES
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ends[1])
	if err := standIn.admit(os.NewFile(uintptr(ends[0]), "stand-in")); err != nil {
		return err
	}
	if errno := tell(s.listener, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &fileAnswer{id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, file: uint32(ends[1])}); errno != 0 {
		return errno
	}
	return nil
}

// admit takes over pzl's end of a confined command's socket, in place of a connection to the listener.
func (s *StandIn) admit(end *os.File) error {
	defer end.Close()
	conn, err := net.FileConn(end)
	if unixConn, ok := conn.(*net.UnixConn); ok {
		s.admitted.Go(func() { s.greet(unixConn) })
	}
	return err
}

// setAttribute sets a file's mode or times, if it lies in one of the folders.
func (c *call) setAttribute(writable []string) error {
	folder, path, value := int32(c.argument[0]), c.argument[1], c.argument[2]
	switch c.number {
	case unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT:
	case unix.SYS_FCHMOD:
		path, value = 0, c.argument[1]
	default: // the older chmod
		folder, path, value = unix.AT_FDCWD, c.argument[0], c.argument[1]
	}
	file, err := c.open(folder, path)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	// From here on it is this very file, wherever its name may come to lead.
	opened := fmt.Sprint("/proc/self/fd/", file)
	place, err := os.Readlink(opened)
	if err != nil || !slices.ContainsFunc(writable, func(dir string) bool { return isBelow(realPath(dir), place) }) {
		return unix.EACCES
	}
	if c.number == unix.SYS_UTIMENSAT {
		return c.setTimes(opened, value)
	}
	mode := uint32(value)&0o777 | 0o400 // pzl has to measure it, read it and remove it
	if info, err := os.Stat(opened); err == nil && info.IsDir() {
		mode |= 0o700
	}
	return unix.Chmod(opened, mode)
}

func (c *call) setTimes(file string, address uint64) error {
	times := [2]unix.Timespec{{Nsec: unix.UTIME_NOW}, {Nsec: unix.UTIME_NOW}}
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&times)), unsafe.Sizeof(times))
	if address != 0 && c.read(address, raw) < len(raw) {
		return unix.EFAULT
	}
	return unix.UtimesNano(file, times[:])
}

// open finds a file as the caller would. With no address of a path, it is the open file itself.
func (c *call) open(folder int32, address uint64) (int, error) {
	own := fmt.Sprint("/proc/", c.thread)
	path := fmt.Sprint(own, "/fd/", folder)
	if folder == unix.AT_FDCWD {
		path = own + "/cwd"
	}
	if address != 0 {
		buffer := make([]byte, unix.PathMax)
		name, _, ended := bytes.Cut(buffer[:c.read(address, buffer)], []byte{0})
		// The C library sets the mode of what may be a link through this folder.
		switch rest, isOwn := bytes.CutPrefix(name, []byte("/proc/self/")); {
		case !ended:
			return -1, unix.EFAULT
		case isOwn:
			path = own + "/" + string(rest)
		case filepath.IsAbs(string(name)):
			path = string(name)
		case len(name) > 0:
			path += "/" + string(name)
		}
	}
	return unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
}

// read returns how much of the caller's memory it could copy.
func (c *call) read(address uint64, into []byte) int {
	memory, err := os.Open(fmt.Sprint("/proc/", c.thread, "/mem"))
	if err != nil {
		return 0
	}
	defer memory.Close()
	n, _ := memory.ReadAt(into, int64(address)) // a short text may end just before the memory does
	return n
}

// isBelow is true of the folder itself too.
func isBelow(dir, path string) bool {
	way, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(way)
}
