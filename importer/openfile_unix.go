//go:build unix

package importer

import (
	"errors"
	"os"
	"syscall"
)

// openRegular is os.Open without the five calls in which that offers the file to the poller, which takes no regular one.
func openRegular(name string) (*os.File, error) {
	for {
		fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, err
		}
	}
}
