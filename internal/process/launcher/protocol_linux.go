package launcher

import (
	"errors"
	"io"
	"slices"
	"syscall"
	"time"
	"unsafe"
)

// Name is the argv[0] that makes the executable a launcher. Its first argument is
// a scratch folder that it removes on exit, and its standard input is a socket.
const Name = "pzl-launcher"

// header starts a request. It travels with the program's three standard files and, if it is confined, its Landlock ruleset.
// It is followed by the folder, the variables and the arguments, each ended by a zero byte.
type header struct {
	length    int64
	variables int
	sizes     Sizes
}

// Sizes are limits in bytes.
type Sizes struct {
	Stack uint64
	File  uint64 // only for a confined program
}

// Reply tells how a program ended. None of its processes is left by then.
type Reply struct {
	StartError syscall.Errno
	Status     syscall.WaitStatus
	CPU        time.Duration // of all its processes
	Wall       time.Duration
	MemoryKB   int64 // the peak of its largest process
	Last       bool  // the launcher takes no further request
}

// bytesOf is a message's wire form. Both ends are the same executable, so they agree on the layout.
func bytesOf[T header | Reply | Confinement](message *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(message)), unsafe.Sizeof(*message))
}

// AwaitReady returns when a new launcher that is not confined can take a program. Until then, its children are its own trials.
func AwaitReady(socket int) error {
	_, err := Wait(socket)
	return err
}

// Start asks the launcher on a socket to run a program. Shutting the socket for writing stops the program.
func Start(socket int, dir string, argv, variables []string, sizes Sizes, files []int) error {
	texts := append([]byte(dir), 0)
	for _, word := range slices.Concat(variables, argv) {
		texts = append(append(texts, word...), 0)
	}
	message := append(bytesOf(&header{length: int64(len(texts)), variables: len(variables), sizes: sizes}), texts...)
	return send(socket, message, syscall.UnixRights(files...))
}

// Replied waits a few milliseconds, cheaply, and reports whether the reply to Start has come.
func Replied(socket int) bool { return await(socket, -1, false) }

// Wait reads the reply to Start.
func Wait(socket int) (reply Reply, err error) {
	err = readFull(socket, bytesOf(&reply))
	return reply, err
}

func send(socket int, message, rights []byte) error {
	for len(message) > 0 {
		n, err := syscall.SendmsgN(socket, message, rights, nil, syscall.MSG_NOSIGNAL)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return err
		}
		message, rights = message[n:], nil
	}
	return nil
}

func readFull(socket int, into []byte) error {
	for len(into) > 0 {
		n, err := syscall.Read(socket, into)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return err
		case n == 0:
			return io.ErrUnexpectedEOF
		default:
			into = into[n:]
		}
	}
	return nil
}

type request struct {
	dir       string
	variables []string // NAME=VALUE
	argv      []string
	sizes     Sizes
	files     []uintptr
}

// receiveWithFiles fills a message, and returns the files that came with it.
func receiveWithFiles(socket int, into []byte) ([]int, error) {
	var control [64]byte
	n, controlLength, _, _, err := syscall.Recvmsg(socket, into, control[:], syscall.MSG_CMSG_CLOEXEC)
	if errors.Is(err, syscall.EINTR) {
		return receiveWithFiles(socket, into)
	}
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:controlLength])
	if err != nil || n != len(into) {
		return nil, io.ErrUnexpectedEOF
	}
	if len(messages) == 0 {
		return nil, nil
	}
	return syscall.ParseUnixRights(&messages[0])
}

// body and words serve every request in turn, since the launcher retires once it has allocated enough.
var (
	body  []byte
	words []string
)

// receive returns a request whose texts hold until the next call.
func receive(socket, fileCount int) (r request, err error) {
	var h header
	await(socket, -1, true)
	files, err := receiveWithFiles(socket, bytesOf(&h))
	if err != nil || len(files) != fileCount {
		return r, io.ErrUnexpectedEOF
	}
	if int64(cap(body)) < h.length {
		body = make([]byte, h.length)
		garbage += len(body)
	}
	body, words = body[:h.length], words[:0]
	if err := readFull(socket, body); err != nil {
		return r, err
	}
	start := 0
	for i, b := range body {
		if b == 0 {
			words, start = append(words, unsafe.String(&body[start], i-start)), i+1
		}
	}
	opened := make([]uintptr, len(files))
	for i, file := range files {
		opened[i] = uintptr(file)
	}
	return request{words[0], words[1 : 1+h.variables], words[1+h.variables:], h.sizes, opened}, nil
}
