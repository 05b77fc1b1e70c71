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

	"pzl/internal/text/naming"
)

// supervisor makes, for the programs of one launcher, the few system calls that are harmless only on their own files.
// It lets no call with a path go on, since another thread could change that once it has been checked.
type supervisor struct {
	listener int
	current  atomic.Pointer[supervised]
}

// supervised is what the running program may have done for it.
type supervised struct {
	writable        []string
	standIn         *StandIn
	groups, sockets int // how many groups of processes it has made, and how many sockets it has asked for
}

// A second socket is how pzl learns that a tester has started the solution twice.
const mostGroups, mostSockets = 1024, 2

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
		value int64
		errno int32
		flags uint32
	}
	fileAnswer struct {
		id                    uint64
		_, file, _, fileFlags uint32
	}
)

func tell[T call | callAnswer | fileAnswer](listener int, request uintptr, message *T) (int64, unix.Errno) {
	for {
		result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), request, uintptr(unsafe.Pointer(message)))
		if errno != unix.EINTR {
			return int64(result), errno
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
		if _, errno := tell(s.listener, unix.SECCOMP_IOCTL_NOTIF_RECV, &c); errno == 0 { // or else the caller was interrupted
			s.answer(&c)
		}
	}
}

func (s *supervisor) answer(c *call) {
	var err error
	program, answer := s.current.Load(), callAnswer{id: c.id}
	switch c.number {
	case unix.SYS_SOCKET:
		answer.value, err = s.connectStandIn(c, program)
	case unix.SYS_SETPGID, unix.SYS_SETSID:
		program.groups++
		if program.groups > mostGroups {
			err = unix.EPERM
		} else {
			answer.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
	default:
		err = c.setAttribute(program.writable)
	}
	errno, known := errors.AsType[unix.Errno](err)
	if err != nil && !known {
		errno = unix.EACCES
	}
	answer.errno = -int32(errno)
	_, _ = tell(s.listener, unix.SECCOMP_IOCTL_NOTIF_SEND, &answer) // the caller may have been killed
}

// connectStandIn gives the caller the one socket that a tester's child may have, and returns its number there.
func (s *supervisor) connectStandIn(c *call, program *supervised) (int64, error) {
	program.sockets++
	if program.standIn == nil || program.sockets > mostSockets {
		return 0, unix.EACCES
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(ends[1])
	if err := program.standIn.admit(os.NewFile(uintptr(ends[0]), "stand-in")); err != nil {
		return 0, err
	}
	socket, errno := tell(s.listener, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &fileAnswer{id: c.id, file: uint32(ends[1]), fileFlags: unix.O_CLOEXEC})
	if errno != 0 {
		return 0, errno
	}
	return socket, nil
}

// admit takes over pzl's end of a confined command's socket, in place of a connection to the listener.
func (s *StandIn) admit(end *os.File) error {
	defer end.Close()
	conn, err := net.FileConn(end)
	if unixConn, ok := conn.(*net.UnixConn); ok {
		go s.greet(unixConn)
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
	if err != nil || !slices.ContainsFunc(writable, func(dir string) bool { return naming.Holds(naming.Origin(dir), place) }) {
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
