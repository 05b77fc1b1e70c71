//go:build amd64 || arm64

package launcher

import (
	"errors"
	"syscall"
	"unsafe"
)

// step is a system call's number and its arguments.
type step [5]uintptr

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
	fileSize     syscall.Rlimit
	ownProcRule  struct{ access, file uint64 }
	steps        []step
	pidFile      int32
	failure      uintptr
}

func address[T byte | *byte | uint64](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// startConfined is syscall.ForkExec for a request with a ruleset.
func startConfined(r request, env []string, pass Pass) (pid, pidFile int, err error) {
	c := &child
	var errs [4]error
	c.dir, errs[0] = syscall.BytePtrFromString(r.dir)
	c.ownProc, errs[1] = syscall.BytePtrFromString("/proc/self")
	c.argv, errs[2] = syscall.SlicePtrFromStrings(r.argv)
	c.env, errs[3] = syscall.SlicePtrFromStrings(env)
	if err := errors.Join(errs[:]...); err != nil {
		return 0, -1, err
	}
	c.fileSize = syscall.Rlimit{Cur: r.sizes.File, Max: r.sizes.File}
	if allowed := (syscall.Rlimit{}); syscall.Getrlimit(syscall.RLIMIT_FSIZE, &allowed) == nil && allowed.Cur < r.sizes.File {
		c.fileSize = syscall.Rlimit{Cur: allowed.Cur, Max: allowed.Cur}
	}
	c.ownProcRule.access, c.failure = landlockReadFile|landlockReadDir, 0
	ruleset := r.files[3]
	c.steps = append(c.steps[:0],
		step{syscall.SYS_SETPGID, 0, 0, uintptr(pass[0]), uintptr(pass[1])},
		step{syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL)},
		step{syscall.SYS_PRLIMIT64, 0, syscall.RLIMIT_FSIZE, address(&c.fileSize.Cur)},
		step{syscall.SYS_CHDIR, address(c.dir)},
		// Only the child can name its own folder of /proc. That opens as file 0, which is the one in the rule.
		step{syscall.SYS_CLOSE, 0},
		step{syscall.SYS_OPENAT, 0, address(c.ownProc), openPath},
		step{sysLandlockAddRule, ruleset, landlockPathBeneath, address(&c.ownProcRule.access)},
		step{sysLandlockRestrictSelf, ruleset},
		step{syscall.SYS_DUP3, r.files[0], 0},
		step{syscall.SYS_DUP3, r.files[1], 1},
		step{syscall.SYS_DUP3, r.files[2], 2},
		step{syscall.SYS_EXECVE, address(c.argv[0]), address(&c.argv[0]), address(&c.env[0])},
	)
	pid = spawn(syscall.CLONE_VM|syscall.CLONE_VFORK|cloneWithPidFile|uintptr(syscall.SIGCHLD), &c.pidFile, &c.steps[0], &c.failure)
	switch {
	case pid < 0:
		return 0, -1, syscall.Errno(-pid)
	case c.failure != 0:
		_, _ = syscall.Wait4(pid, nil, 0, nil) // at worst the next sweep reaps it
		_ = syscall.Close(int(c.pidFile))
		return 0, -1, syscall.Errno(c.failure)
	}
	return pid, int(c.pidFile), nil
}
