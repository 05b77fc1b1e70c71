//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

// lockOut takes the POSIX lock on all of a file. Every connection to a WAL database holds one on part of it, even when idle.
func lockOut(path string) (unlock func(), free bool, err error) {
	lock, command := syscall.Flock_t{Type: syscall.F_WRLCK}, syscall.F_SETLK
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, os.ErrPermission) { // then the lock can only be asked about
		file, err = os.Open(path)
		command = syscall.F_GETLK
	}
	if errors.Is(err, os.ErrNotExist) {
		return func() {}, true, nil
	} else if err != nil {
		return nil, false, err
	}
	err = syscall.FcntlFlock(file.Fd(), command, &lock)
	if err != nil && !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EACCES) {
		return nil, false, errors.Join(err, file.Close())
	}
	return func() { _ = file.Close() }, err == nil && (command == syscall.F_SETLK || lock.Type == syscall.F_UNLCK), nil
}
