package cluster

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// hideToken keeps the token from whoever reads /proc/PID/environ, which shows the
// environment that the process started with, whatever has been unset since.
func hideToken() {
	blankInitialToken()
	// This also closes the process's memory to others of the same user.
	_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}

// blankInitialToken hides the token from root's programs too. The Go runtime works from a copy of these bytes.
func blankInitialToken() {
	// proc_pid_stat(5): env_start is field 50, and field 3 is the first after the command's name.
	const envStart = 50 - 3
	stat, _ := os.ReadFile("/proc/self/stat") // without /proc there is nothing to hide
	environ, _ := os.ReadFile("/proc/self/environ")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= envStart {
		return
	}
	address, err := strconv.ParseInt(string(fields[envStart]), 10, 64)
	if err != nil || address == 0 {
		return
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer memory.Close()
	for entry := range bytes.SplitSeq(environ, []byte{0}) {
		if bytes.HasPrefix(entry, []byte(TokenVariable+"=")) {
			_, _ = memory.WriteAt(make([]byte, len(entry)), address)
		}
		address += int64(len(entry)) + 1
	}
}
