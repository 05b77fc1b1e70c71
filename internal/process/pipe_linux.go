package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// Pipe is os.Pipe with the 1 MiB of room that judges give an interactive solution, where the system allows that.
func Pipe() (read, write *os.File, err error) {
	read, write, err = os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	if raw, err := write.SyscallConn(); err == nil { // Fd would make it blocking
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
	return read, write, nil
}
