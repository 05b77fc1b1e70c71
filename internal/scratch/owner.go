package scratch

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// marker names the user, machine and container within which a process id means one process.
var marker = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid") // only Linux has these
	return fmt.Sprintf(".pzl-%08x-", crc32.ChecksumIEEE(fmt.Append(nil, host, namespace, os.Getuid())))
})

func ownMark() string { return marker() + strconv.Itoa(os.Getpid()) }

// isAbandoned also recognises the side files that SQLite names after a marked one.
func isAbandoned(name string) bool {
	_, rest, marked := strings.Cut(name, marker())
	digits, _, _ := strings.Cut(rest, "-")
	pid, err := strconv.Atoi(digits)
	return marked && err == nil && hasEnded(pid)
}

func hasEnded(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		const noSuchProcess = syscall.Errno(87) // ERROR_INVALID_PARAMETER
		return runtime.GOOS == "windows" && errors.Is(err, noSuchProcess)
	}
	defer process.Release() //nolint:errcheck // it only frees a handle
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
