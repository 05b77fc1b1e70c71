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

// standardFiles are the input and the pipes of one program. None serves twice: the program
// could have changed its flags, or passed it to a server that outlives it.
type standardFiles struct {
	input          *os.File
	stdout, stderr stream
}

func newStandardFiles() (f *standardFiles, err error) {
	f = &standardFiles{}
	f.stdout, err = newStream()
	if err == nil {
		f.stderr, err = newStream()
	}
	if err == nil {
		f.input, err = namelessFile(true)
	}
	if err != nil {
		f.close()
		return nil, fmt.Errorf("preparing a program's input and output: %w", err)
	}
	return f, nil
}

// areSmall asks the system, since a program can write to its input.
func (f *standardFiles) areSmall() bool {
	const blockSize = 512
	var input unix.Stat_t
	return unix.Fstat(int(f.input.Fd()), &input) == nil && input.Blocks*blockSize <= model.MaxInMemory
}

// close does nothing to nil.
func (f *standardFiles) close() {
	if f != nil {
		_ = f.input.Close() // it has no name, and may be nil or closed
		f.stdout.close()
		f.stderr.close()
	}
}

// stream is a pipe from the program. pzl keeps the writing end too: the launcher's reply marks the end.
type stream struct{ readEnd, writeEnd int }

func newStream() (stream, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return stream{}, fmt.Errorf("making a pipe: %w", err)
	}
	_, _ = unix.FcntlInt(uintptr(ends[0]), unix.F_SETFL, unix.O_NONBLOCK) // cannot fail on a new pipe
	return stream{ends[0], ends[1]}, nil
}

// read moves what is waiting, and reports whether it filled the buffer.
func (s stream) read(into io.Writer, buffer []byte) bool {
	n, _ := unix.Read(s.readEnd, buffer) // the only failure is an empty pipe
	if n > 0 {
		_, _ = into.Write(buffer[:n]) // neither capture nor errorStream fails
	}
	return n == len(buffer)
}

// drain empties the pipe of a program that has ended. It is bounded, in case a writer could not be killed.
func (s stream) drain(into io.Writer, buffer []byte) {
	for range 1024 {
		if !s.read(into, buffer) {
			return
		}
	}
}

// close does nothing to the zero stream.
func (s stream) close() {
	if s == (stream{}) {
		return
	}
	_ = unix.Close(s.readEnd)
	_ = unix.Close(s.writeEnd)
}

// setInput copies an input to a file with no name. As at a judge, the program may seek in it or map it.
func (f *standardFiles) setInput(ctx context.Context, input model.Content) (err error) {
	if input.Large == nil {
		_, err = f.input.WriteAt(input.Bytes, 0)
		return err
	}
	_ = f.input.Close() // it is empty
	f.input, err = namelessFile(false)
	if err == nil {
		err = copyContent(ctx, f.input, input)
	}
	if err == nil {
		_, err = f.input.Seek(0, io.SeekStart)
	}
	return err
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
