//go:build unix

package standin

import (
	"errors"
	"os"
	"syscall"
)

func init() {
	if len(os.Args) == 3 && os.Args[1] == Flag {
		code, err := serve(os.Args[2])
		if err != nil {
			_, _ = os.Stderr.WriteString("pzl's stand-in for the solution: " + err.Error() + "\n")
		}
		syscall.Exit(code)
	}
}

func connect(dir string) (socket int, err error) {
	socket, err = syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if errors.Is(err, syscall.EACCES) {
		return syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, Protocol)
	}
	if err == nil {
		err = syscall.Chdir(dir) // a whole path may be too long for an address
	}
	if err == nil {
		err = syscall.Connect(socket, &syscall.SockaddrUnix{Name: Socket})
	}
	return socket, err
}

// serve returns the exit code that pzl sends, or 1 if it sends none.
func serve(dir string) (int, error) {
	socket, err := connect(dir)
	if err == nil {
		err = syscall.Sendmsg(socket, []byte{0}, syscall.UnixRights(0, 1), nil, 0)
	}
	if err != nil {
		return 1, err
	}
	_, _ = syscall.Close(0), syscall.Close(1) // so that pzl alone decides when the tester sees their end
	code := []byte{1}
	for {
		if _, err := syscall.Read(socket, code); !errors.Is(err, syscall.EINTR) {
			return int(code[0]), err
		}
	}
}
