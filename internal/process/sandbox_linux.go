package process

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"pzl/internal/process/launcher"
	"pzl/internal/text/naming"
	"pzl/store/model"
)

// The versions of Landlock that first had what the sandbox needs.
const landlockWithTruncate, landlockWithSignals = 3, 6

// confinedOnce spares later checks. A failure is not remembered, since it may pass.
var confinedOnce atomic.Bool

func canConfine() error {
	if confinedOnce.Load() {
		return nil
	}
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch {
	case errno != 0:
		return cannotConfine(fmt.Sprintf("the kernel offers no Landlock (%v), which keeps a program from other files", errno))
	case version < landlockWithTruncate:
		return cannotConfine("the kernel's Landlock cannot keep a program from emptying files or signalling other processes, as that of Linux 6.12 can")
	case version < landlockWithSignals:
		return cannotConfine("the kernel's Landlock cannot keep a program from signalling other processes, as that of Linux 6.12 can")
	case !hasProc():
		return cannotConfine("without /proc, pzl cannot bound a program's processes and files")
	}
	trial, err := newSlot(&confiner{})
	if err != nil {
		return err
	}
	confinedOnce.Store(true)
	return trial.close()
}

// Readable lists the files and folders that every program in a sandbox may read, without links.
func Readable(sandbox model.Sandbox) []string {
	return slices.Concat(systemPaths(), findToolchains().paths, Resolved(sandbox).Read)
}

// confiner is what all the confined processes of a runner have in common.
type confiner struct {
	toolchains toolchains
	common     []grant
}

func newConfiner(sandbox model.Sandbox) (*confiner, error) {
	if err := CheckSandbox(sandbox); err != nil {
		return nil, err
	}
	c := &confiner{toolchains: findToolchains()}
	for _, path := range slices.Concat(systemPaths(), c.toolchains.paths, sandbox.Read) {
		if g, err := newGrant(path, toRead); err == nil { // no machine has them all
			c.common = append(c.common, g)
		}
	}
	if g, err := newGrant(os.DevNull, toRead|toWrite|unix.LANDLOCK_ACCESS_FS_IOCTL_DEV); err == nil {
		c.common = append(c.common, g)
	}
	return c, nil
}

// environment is all that a confined program inherits.
func (c *confiner) environment(scratch string) []string {
	return []string{"PATH=" + c.toolchains.searchPath, "HOME=" + scratch, "TMPDIR=" + scratch, "LANG=C.UTF-8",
		"USER=pzl", "LOGNAME=pzl"} // or a runtime would look for the name in /etc/passwd
}

// close may be called on nil.
func (c *confiner) close() {
	if c == nil {
		return
	}
	for _, g := range c.common {
		g.close()
	}
}

// confine puts the filter on a slot's new launcher, and answers its questions for as long as the launcher lives.
func (s *slot) confine() error {
	confinement, err := newConfinement(s.launcher.Pid)
	if err != nil {
		return err
	}
	listener, err := launcher.Confine(s.socket, confinement)
	if errno, refused := errors.AsType[unix.Errno](err); refused {
		return cannotConfine(fmt.Sprintf("the kernel refuses a supervised seccomp filter (%v), which keeps a program from the network", errno))
	} else if err != nil {
		return fmt.Errorf("confining pzl's launcher: %w", err)
	}
	s.supervisor = &supervisor{listener: listener}
	go s.supervisor.serve()
	return nil
}

// confine returns the ruleset for a process that is about to start, and begins to watch its bounds.
func (p *launchedProcess) confine(c *confiner) (ruleset, error) {
	own := slices.Clone(p.Writable)
	if p.Dir != "" && !slices.ContainsFunc(own, func(dir string) bool { return naming.Holds(dir, p.Dir) }) {
		own = append(own, p.Dir)
	}
	p.bounds = newBounds(p.execution, p.launcherID, own, p.slot.scratch)
	p.slot.supervisor.current.Store(&supervised{writable: p.bounds.folders, standIn: p.StandIn})
	readable := p.Readable
	if p.StandIn != nil {
		readable = append(slices.Clone(readable), p.StandIn.Argv[0])
	}
	writing := uint64(toWrite | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO) // as a tester in a shell does
	if p.Building {                                                // whose files pzl opens by name, and would wait at a named pipe for ever
		writing, p.Env = toWrite, slices.Concat(c.toolchains.variables, p.Env)
	}
	grants := c.common
	if p.Stdin.Large != nil && p.files.Stdin == nil { // or /dev/stdin would not open
		grants = append(slices.Clone(grants), grant{int(p.standard.input.Fd()), unix.LANDLOCK_ACCESS_FS_READ_FILE})
	}
	rules, err := newRuleset(grants, readable, p.bounds.folders, writing)
	if err != nil {
		return rules, fmt.Errorf("confining %s: %w", p.Argv[0], err)
	}
	return rules, nil
}
