package launcher

import (
	"errors"
	"io"
	"syscall"
	"unsafe"
)

// Confined is a second argument that has the launcher wait for Confine, and then start only confined programs.
const Confined = "confined"

// Pass is a secret by which a filter knows the launcher's own call of setpgid. It is that call's unused arguments.
type Pass [2]uint32

// Confinement is what a launcher puts on itself once, so that no program pays for it.
type Confinement struct {
	Seccomp uintptr // the number of that system call
	Pass    Pass
	Length  uint16
	Filter  [512]syscall.SockFilter
}

const (
	prSetNoNewPrivileges                 = 38
	capabilitiesVersion3                 = 0x20080522
	seccompSetFilter, seccompNewListener = 1, 1 << 3
	// seccompSpeculation spares programs a mitigation that some kernels tie to any filter, and that would change their times.
	seccompSpeculation = 1 << 2
	// seccompSteady keeps a signal from restarting a call that the supervisor is already making.
	seccompSteady = 1 << 5
	// usualOpenFiles and mostOpenFiles are the kernel's defaults. They also bound the memory in a program's pipes.
	usualOpenFiles, mostOpenFiles = 1024, 4096
)

// Confine confines a new launcher, and returns the file on which its filter asks about system calls.
func Confine(socket int, c *Confinement) (listener int, err error) {
	if err := send(socket, bytesOf(c), nil); err != nil {
		return -1, err
	}
	var reply Reply
	files, err := receiveWithFiles(socket, bytesOf(&reply))
	switch {
	case err != nil:
		return -1, err
	case reply.StartError != 0:
		return -1, reply.StartError
	case len(files) != 1:
		return -1, io.ErrUnexpectedEOF
	}
	return files[0], nil
}

// acceptConfinement answers Confine.
func acceptConfinement() (pass Pass, err error) {
	var c Confinement
	if err := readFull(socket, bytesOf(&c)); err != nil {
		return pass, err
	}
	listener, errno := c.apply()
	if errno != 0 {
		return pass, errors.Join(errno, send(socket, bytesOf(&Reply{StartError: errno}), nil))
	}
	defer syscall.Close(listener)
	return c.Pass, send(socket, bytesOf(&Reply{}), syscall.UnixRights(listener))
}

// apply takes root's powers from this thread, and so from all that it starts, for good.
func (c *Confinement) apply() (listener int, errno syscall.Errno) {
	var open syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &open) == nil {
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: min(usualOpenFiles, open.Max), Max: min(mostOpenFiles, open.Max)}) // lowering cannot fail
	}
	_, _, errno = syscall.RawSyscall6(syscall.SYS_PRCTL, prSetNoNewPrivileges, 1, 0, 0, 0, 0)
	if errno != 0 {
		return -1, errno
	}
	own, none := [2]uint32{capabilitiesVersion3}, [6]uint32{}
	_, _, errno = syscall.RawSyscall(syscall.SYS_CAPSET, uintptr(unsafe.Pointer(&own)), uintptr(unsafe.Pointer(&none)), 0)
	if errno != 0 {
		return -1, errno
	}
	program := syscall.SockFprog{Len: c.Length, Filter: &c.Filter[0]}
	file, _, errno := syscall.RawSyscall(c.Seccomp, seccompSetFilter, seccompNewListener|seccompSpeculation|seccompSteady, uintptr(unsafe.Pointer(&program)))
	return int(file), errno
}
