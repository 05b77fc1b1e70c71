package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"pzl/internal/process/launcher"
	"pzl/store/model"
)

const (
	// tick is how often a running program's use is read, and ctx looked at.
	tick = 20 * time.Millisecond
	// suspension is a silence that means pzl itself was stopped, as by Ctrl-Z. It is not the program's wall time.
	suspension = 2 * time.Second
	// leastGrace lets an interpreter get through its start on a busy machine, to show whether the program then blocks.
	leastGrace = 2 * time.Second
)

// running counts the programs that this process has under way.
var running atomic.Int32

// execute runs one program, and reports whether the launcher will take another.
func (s *slot) execute(ctx context.Context, e *execution, dir string) (reusable bool, err error) {
	eager := 2*int(running.Add(1)) <= runtime.GOMAXPROCS(0)
	defer running.Add(-1)
	stdin, err := openInput(ctx, e.Stdin)
	if err != nil {
		return false, fmt.Errorf("preparing a program's input: %w", err)
	}
	defer stdin.Close()
	stdout, err := newStream(&e.stdout)
	if err != nil {
		return false, err
	}
	defer stdout.close()
	stderr, err := newStream(&e.stderr)
	if err != nil {
		return false, err
	}
	defer stderr.close()
	files := [3]int{int(stdin.Fd()), stdout.writeEnd, stderr.writeEnd}
	if e.MergeStderr {
		files[2] = stdout.writeEnd
	}
	if err := launcher.Start(s.socket, dir, e.Argv, uint64(mebibytes(e.Limits.MemoryMB)), files, eager); err != nil {
		return false, fmt.Errorf("pzl's launcher has gone: %w", err)
	}
	usage := meter{root: s.launcher.Pid}
	defer usage.unwaited.close()
	stopped, err := s.watch(ctx, e, &usage, stdout, stderr, eager)
	if err != nil {
		return false, err
	}
	reply, err := launcher.Wait(s.socket)
	if err != nil {
		return false, fmt.Errorf("pzl's launcher was killed while it ran %s: %w", e.Argv[0], err)
	}
	if reply.StartError != 0 {
		return false, &StartError{e.Argv[0], reply.StartError}
	}
	stdout.drain(s.buffer[:])
	stderr.drain(s.buffer[:])
	e.cpu = max(e.cpu, reply.CPU, usage.unwaited.total())
	e.process.Wall = reply.Wall
	e.process.MemoryKB = max(e.process.MemoryKB, reply.MemoryKB)
	e.process.ExitCode, e.process.Signal = decode(reply.Status)
	return !reply.Last && !stopped, nil
}

// watch takes the program's output and reads its use until it ends or has to be stopped.
func (s *slot) watch(ctx context.Context, e *execution, usage *meter, stdout, stderr stream, eager bool) (stopped bool, err error) {
	files := []unix.PollFd{
		{Fd: int32(s.socket), Events: unix.POLLIN},
		{Fd: int32(stdout.readEnd), Events: unix.POLLIN},
		{Fd: int32(stderr.readEnd), Events: unix.POLLIN},
	}
	now := time.Now()
	deadline, lastReading, nextReading := now.Add(e.Limits.Wall), now, now.Add(min(tick, e.Limits.Wall))
	// A quick program's output fits in the pipes, so at first only its end is worth waking for.
	if launcher.Replied(s.socket, eager) {
		return false, nil
	}
	for {
		wait := nextReading.Sub(now)
		if _, err := unix.Ppoll(files, new(unix.NsecToTimespec(int64(wait))), nil); err != nil && !errors.Is(err, unix.EINTR) {
			return false, fmt.Errorf("waiting for a program: %w", err)
		}
		if files[0].Revents != 0 {
			return false, nil
		}
		if files[1].Revents != 0 {
			stdout.read(s.buffer[:])
		}
		if files[2].Revents != 0 {
			stderr.read(s.buffer[:])
		}
		before := now
		if now = time.Now(); now.Sub(before) > suspension {
			deadline, lastReading = deadline.Add(now.Sub(before)), lastReading.Add(now.Sub(before))
		}
		timeIsUp := false
		if !now.Before(nextReading) {
			usage.read(e, now.Sub(lastReading))
			lastReading, nextReading = now, now.Add(usage.interval())
			if !now.Before(deadline) {
				late := now.Sub(deadline)
				e.overWall, e.starvedFor = true, usage.threads.starvedFor(e, late)
				// It gets back what it waited. If it does not end even then, load was not the cause, and it need not run again.
				timeIsUp = e.starvedFor == 0 || usage.threads.runnable && late > max(e.Limits.Wall, leastGrace)
			} else if deadline.Before(nextReading) {
				nextReading = deadline
			}
		}
		if timeIsUp || e.overOwnLimit() || ctx.Err() != nil {
			return true, unix.Shutdown(s.socket, unix.SHUT_WR)
		}
	}
}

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
		_, _ = s.into.Write(buffer[:n]) // neither capture nor tail fails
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

func (s stream) close() {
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
	} else if err = copyContent(ctx, f, input); err == nil {
		_, err = f.Seek(0, io.SeekStart)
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
	f, err := os.CreateTemp("", "pzl-input-")
	if err == nil {
		_ = os.Remove(f.Name()) // at worst a temporary file stays
	}
	return f, err
}
