package launcher

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"
	"unsafe"
)

const (
	socket = 0

	// garbageAllowed is how much the launcher allocates before it retires. A new
	// launcher is cheap, and a heap that grew would show in the programs' peak memory.
	garbageAllowed = 384 << 10

	// maxKills bounds the rounds of killing, for a process that may not be killed, such as sudo's.
	maxKills = 2000

	// usualTimerSlack is the kernel's default, which programs must get though the launcher starts with more.
	usualTimerSlack = 50 * time.Microsecond

	prSetChildSubreaper = 36
)

// garbage is about how much the launcher has allocated.
var garbage int

func init() {
	if len(os.Args) >= 2 && os.Args[0] == Name {
		serve(slices.Contains(os.Args[2:], Confined))
		_ = os.RemoveAll(os.Args[1]) // pzl does this too, unless it was killed
		syscall.Exit(0)
	}
}

// serve runs on the main thread, as init does, which matters: Pdeathsig follows the thread.
func serve(confined bool) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, prSetChildSubreaper, 1, 0)
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(usualTimerSlack), 0)
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) // lowering a limit cannot fail
	// Whatever pzl's own parent left open is none of the programs' business.
	for _, file := range numberedEntries("/proc/self/fd") {
		syscall.CloseOnExec(file)
	}
	env := syscall.Environ()
	own := newFootprint()
	var start starter
	fileCount := 3
	if confined {
		pass, err := acceptConfinement()
		if err != nil {
			return
		}
		start, fileCount = func(r request, env []string) (int, int, error) { return startConfined(r, env, pass) }, 4
	} else {
		start = freeStarter()
		if send(socket, bytesOf(&Reply{}), nil) != nil {
			return
		}
	}
	for runs := 0; ; runs++ {
		r, err := receive(socket, fileCount)
		if err != nil {
			return
		}
		// Rare paths, such as growing the stack, bring pages back. Shedding before every run would be slow.
		if runs < 2 || runs%16 == 0 {
			own.shed()
		}
		reply, pidFile := run(r, overlay(env, r.variables), start)
		garbage += 512 + sizeOf(r.argv) + len(r.dir) + sizeOf(r.variables)
		if len(r.variables) > 0 {
			garbage += 16 * len(env)
		}
		reply.Last = reply.Last || garbage > garbageAllowed
		if send(socket, bytesOf(&reply), nil) != nil || reply.Last {
			return
		}
		if pidFile >= 0 {
			_ = syscall.Close(pidFile) // only now, since pzl was waiting
			if runs == 0 {
				muteChildSignal()
			}
		}
	}
}

// muteChildSignal takes Go's handler away. It serves only to wake a launcher that has no file to tell it of a program's end.
func muteChildSignal() {
	var byDefault [4]uint64
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGCHLD), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
}

func allowStack(size uint64) {
	var stack syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &stack) == nil {
		stack.Cur = min(size, stack.Max)
		_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &stack) // within the hard limit, so it cannot fail
	}
}

// sizeOf is about what it takes to hand some words to the system.
func sizeOf(words []string) (size int) {
	for _, word := range words {
		size += len(word) + 16
	}
	return size
}

// overlay drops the entries that the variables replace, since programs differ on which of two counts.
func overlay(env, variables []string) []string {
	if len(variables) == 0 {
		return env
	}
	kept := append(make([]string, 0, len(env)+len(variables)), variables...)
	for _, entry := range env {
		if !slices.ContainsFunc(variables, func(v string) bool { return nameOf(v) == nameOf(entry) }) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func nameOf(entry string) string {
	for i := range len(entry) {
		if entry[i] == '=' {
			return entry[:i]
		}
	}
	return entry
}

// starter starts a program in a group of its own. The file that tells when it ends is -1 if the kernel gives none.
type starter func(r request, env []string) (pid, pidFile int, err error)

func forkExec(r request, env []string) (pid, pidFile int, err error) {
	garbage += 512 + sizeOf(env)
	pidFile = -1
	pid, err = syscall.ForkExec(r.argv[0], r.argv, &syscall.ProcAttr{Dir: r.dir, Env: env, Files: r.files,
		Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, PidFD: &pidFile}})
	return pid, pidFile, err
}

func run(r request, env []string, start starter) (reply Reply, pidFile int) {
	allowStack(r.sizes.Stack)
	began := time.Now()
	pid, pidFile, err := start(r, env)
	// A child that pzl forked while writing the executable holds it open for a moment.
	for tries := 0; errors.Is(err, syscall.ETXTBSY) && tries < 500; tries++ {
		pause()
		began = time.Now()
		pid, pidFile, err = start(r, env)
	}
	for _, file := range r.files {
		_ = syscall.Close(int(file))
	}
	if err != nil {
		reply.StartError, _ = errors.AsType[syscall.Errno](err)
		return reply, -1
	}
	// A kernel before 5.3 gives no file that tells when the child ends, and has to be asked again and again.
	for ended, kills := false, 0; !ended; {
		if hungUp := await(socket, pidFile, pidFile >= 0); hungUp {
			reply.Last = true
			_ = syscall.Kill(-pid, syscall.SIGKILL)
			killDescendants()
			pause()
			kills++
		}
		ended = reply.reap(pid, &reply.Status) != 0 || kills == maxKills
	}
	reply.Wall = time.Since(began)
	reply.sweep()
	return reply, pidFile
}

// reap collects one ended child and counts what it used. It returns 0 if the children are all running, -1 if there is none.
func (r *Reply) reap(pid int, status *syscall.WaitStatus) int {
	var usage syscall.Rusage
	reaped, _ := syscall.Wait4(pid, status, syscall.WNOHANG|syscall.WALL, &usage)
	if reaped > 0 {
		r.CPU += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		r.MemoryKB = max(r.MemoryKB, int64(usage.Maxrss)) //nolint:unconvert // int32 on some machines
	}
	return reaped
}

// sweep ends what the program left behind.
func (r *Reply) sweep() {
	for rounds := 0; rounds < maxKills; {
		reaped := r.reap(-1, nil)
		switch {
		case reaped < 0:
			return
		case reaped == 0:
			r.Last = true
			killDescendants()
			pause()
			rounds++
		}
	}
}

// pause sleeps on this thread, the only one whose timers are exact.
func pause() { _ = syscall.Nanosleep(new(syscall.NsecToTimespec(int64(time.Millisecond))), nil) }

// killDescendants ends whole groups, since processes may multiply faster than they can be listed. No group of
// theirs has a stranger in it: the launcher leads its own session. The next round finds those that this one left.
func killDescendants() {
	const enough = 256
	own, last := syscall.Getpgrp(), 0
	for _, pid := range descendants(os.Getpid(), enough) {
		if group, err := syscall.Getpgid(pid); err == nil && group > 1 && group != own && group != last {
			_, last = syscall.Kill(-group, syscall.SIGKILL), group
		}
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended already
	}
}
