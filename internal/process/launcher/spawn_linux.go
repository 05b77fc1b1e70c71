//go:build amd64 || arm64

package launcher

import (
	"errors"
	"syscall"
	"unsafe"
)

// step is a system call's number, four arguments and, unless zero, the only result after which the child goes on.
type step [6]uintptr

const wantedResult = 5

// spawn makes a child that takes steps until one fails, and then leaves the error in failure and exits. It returns the
// child's id, or a negated error. The child borrows this process's memory, so it may run no Go code.
//
// syscall.ForkExec has no step for Landlock. A thread that restricted itself before it would share the program's
// domain, where the program could kill it, and starting pzl once more would triple the cost of a small case.
func spawn(flags uintptr, pidFile *int32, steps *step, failure *uintptr) int

const (
	sysLandlockAddRule, sysLandlockRestrictSelf = 445, 446
	landlockPathBeneath                         = 1
	landlockReadFile, landlockReadDir           = 1 << 2, 1 << 3
	openPath                                    = 0x200000
	cloneWithPidFile                            = 0x1000
)

// child holds all that the steps point to, where the collector keeps it and no stack moves it.
var child struct {
	dir, ownProc *byte
	argv, env    []*byte
	envIsUsual   bool // the last request had no variables
	fileSize     syscall.Rlimit
	ownProcRule  struct{ access, file uint64 }
	steps        []step
	pidFile      int32
	failure      uintptr
}

func address[T byte | *byte | uint64](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// freeStarter spares each program the sixty calls in which syscall.ForkExec resets signal handlers, as exec does anyway.
func freeStarter() starter {
	// Under an emulator, a child may get a copy of the memory, and could not say why it failed.
	child.steps = append(child.steps[:0], step{syscall.SYS_CHDIR, 0})
	pid, pidFile, err := takeSteps()
	if !errors.Is(err, syscall.EFAULT) {
		if err == nil {
			discardChild(pid, pidFile)
		}
		return forkExec
	}
	// Go has raised its own limit on open files. It tells nobody the user's, but puts that back before any exec.
	_ = syscall.Exec("", nil, nil)
	return func(r request, env []string) (pid, pidFile int, err error) {
		if err := prepare(r, env, Pass{}); err != nil {
			return 0, -1, err
		}
		return execute(r)
	}
}

// startConfined is a starter for a request with a ruleset.
func startConfined(r request, env []string, pass Pass) (pid, pidFile int, err error) {
	c := &child
	c.ownProc, err = syscall.BytePtrFromString("/proc/self")
	if err := errors.Join(err, prepare(r, env, pass)); err != nil {
		return 0, -1, err
	}
	c.fileSize = syscall.Rlimit{Cur: r.sizes.File, Max: r.sizes.File}
	if allowed := (syscall.Rlimit{}); syscall.Getrlimit(syscall.RLIMIT_FSIZE, &allowed) == nil && allowed.Cur < r.sizes.File {
		c.fileSize = syscall.Rlimit{Cur: allowed.Cur, Max: allowed.Cur}
	}
	c.ownProcRule.access = landlockReadFile | landlockReadDir
	ruleset := r.files[3]
	c.steps = append(c.steps,
		step{syscall.SYS_PRLIMIT64, 0, syscall.RLIMIT_FSIZE, address(&c.fileSize.Cur)},
		// Only the child can name its own folder of /proc. That opens as file 0, which is the one in the rule.
		step{syscall.SYS_CLOSE, 0},
		step{syscall.SYS_OPENAT, 0, address(c.ownProc), openPath},
		step{sysLandlockAddRule, ruleset, landlockPathBeneath, address(&c.ownProcRule.access)},
		step{sysLandlockRestrictSelf, ruleset},
	)
	return execute(r)
}

// prepare lays out a request, and the steps with which every program begins.
func prepare(r request, env []string, pass Pass) error {
	c := &child
	var errs [3]error
	c.dir, errs[0] = syscall.BytePtrFromString(r.dir)
	c.argv, errs[1] = syscall.SlicePtrFromStrings(r.argv)
	if !c.envIsUsual || len(r.variables) > 0 {
		c.env, errs[2] = syscall.SlicePtrFromStrings(env)
		c.envIsUsual = len(r.variables) == 0 && errs[2] == nil
		garbage += sizeOf(env)
	}
	c.steps = append(c.steps[:0],
		step{syscall.SYS_SETPGID, 0, 0, uintptr(pass[0]), uintptr(pass[1])},
		step{syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL)},
		step{syscall.SYS_GETPPID, wantedResult: uintptr(syscall.Getpid())}, // or the launcher died too soon for that signal
		step{syscall.SYS_CHDIR, address(c.dir)},
	)
	return errors.Join(errs[:]...)
}

// execute adds the steps with which every program ends, and starts it.
func execute(r request) (pid, pidFile int, err error) {
	c := &child
	c.steps = append(c.steps,
		step{syscall.SYS_DUP3, r.files[0], 0},
		step{syscall.SYS_DUP3, r.files[1], 1},
		step{syscall.SYS_DUP3, r.files[2], 2},
		step{syscall.SYS_EXECVE, address(c.argv[0]), address(&c.argv[0]), address(&c.env[0])},
	)
	return takeSteps()
}

func takeSteps() (pid, pidFile int, err error) {
	c := &child
	c.pidFile, c.failure = -1, 0
	pid = spawn(syscall.CLONE_VM|syscall.CLONE_VFORK|cloneWithPidFile|uintptr(syscall.SIGCHLD), &c.pidFile, &c.steps[0], &c.failure)
	switch {
	case pid < 0:
		return 0, -1, syscall.Errno(-pid)
	case c.failure != 0:
		discardChild(pid, int(c.pidFile))
		return 0, -1, syscall.Errno(c.failure)
	}
	return pid, int(c.pidFile), nil
}

func discardChild(pid, pidFile int) {
	_, _ = syscall.Wait4(pid, nil, 0, nil) // at worst the next sweep reaps it
	_ = syscall.Close(pidFile)
}
