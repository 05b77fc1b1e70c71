package process

import (
	"fmt"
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

// ReadingEnd opens another reading end of a pipe, which spares its writer SIGPIPE. It is nil where that cannot be done.
func ReadingEnd(write *os.File) *os.File {
	if info, err := write.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return nil
	}
	read, _ := os.OpenFile(fmt.Sprintf("/proc/self/fd/%d", write.Fd()), os.O_RDONLY|unix.O_NONBLOCK, 0) // nil on failure
	return read
}
