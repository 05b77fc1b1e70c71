package process

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"pzl/internal/scratch"
	"pzl/store/model"
)

// stream is a pipe from the program. pzl keeps the writing end too: the launcher's reply marks the end.
type stream struct {
	readEnd, writeEnd int
	into              io.Writer
}

func newStream(into io.Writer) (stream, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return stream{}, fmt.Errorf("making a pipe: %w", err)
	}
	_, _ = unix.FcntlInt(uintptr(ends[0]), unix.F_SETFL, unix.O_NONBLOCK) // cannot fail on a new pipe
	return stream{ends[0], ends[1], into}, nil
}

// read moves what is waiting, and reports whether it filled the buffer.
func (s stream) read(buffer []byte) bool {
	n, _ := unix.Read(s.readEnd, buffer) // the only failure is an empty pipe
	if n > 0 {
		_, _ = s.into.Write(buffer[:n]) // neither capture nor errorStream fails
	}
	return n == len(buffer)
}

// drain empties the pipe of a program that has ended. It is bounded, in case a writer could not be killed.
func (s stream) drain(buffer []byte) {
	for range 1024 {
		if !s.read(buffer) {
			return
		}
	}
}

// close does nothing to the zero stream.
func (s stream) close() {
	if s.into == nil {
		return
	}
	_ = unix.Close(s.readEnd)
	_ = unix.Close(s.writeEnd)
}

// openInput copies an input to a file with no name. As at a judge, the program may seek in it or map it.
func openInput(ctx context.Context, input model.Content) (*os.File, error) {
	f, err := namelessFile(input.Large == nil)
	if err != nil {
		return nil, err
	}
	if input.Large == nil {
		_, err = f.WriteAt(input.Bytes, 0)
	} else {
		err = copyContent(ctx, f, input)
		if err == nil {
			_, err = f.Seek(0, io.SeekStart)
		}
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

func namelessFile(inMemory bool) (*os.File, error) {
	if inMemory {
		if fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC); err == nil {
			return os.NewFile(uintptr(fd), "input"), nil
		}
	}
	f, err := scratch.File("input")
	if err == nil {
		_ = os.Remove(f.Name()) // at worst a temporary file stays
	}
	return f, err
}
