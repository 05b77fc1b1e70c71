//go:build !amd64 && !arm64

package launcher

import "syscall"

func startConfined(request, []string, Pass) (pid, pidFile int, err error) {
	return 0, -1, syscall.ENOSYS
}

func freeStarter() starter { return forkExec }
