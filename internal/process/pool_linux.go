package process

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"pzl/internal/process/launcher"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// ownExecutable is this very build, even after its file has been replaced.
const ownExecutable = "/proc/self/exe"

var hasProc = sync.OnceValue(func() bool {
	_, err := os.Stat(ownExecutable)
	return err == nil
})

// Warnings names the limits that this machine cannot enforce.
func Warnings(limits model.Limits) []string {
	if !hasProc() {
		return []string{"without /proc, " + portableWarning}
	}
	if stack := StackBytes(limits); stack < mebibytes(limits.WithDefaults().MemoryMB) {
		return []string{fmt.Sprintf("programs get a stack of %d MB, less than the memory limit, "+
			"because that is this shell's hard limit (ulimit -Hs)", stack>>20)}
	}
	return nil
}

// StackBytes is the stack that a program's main thread gets under these limits.
func StackBytes(limits model.Limits) int64 {
	allowed := syscall.Rlimit{Cur: 8 << 20, Max: 8 << 20}
	_ = syscall.Getrlimit(syscall.RLIMIT_STACK, &allowed) // on failure the usual size stands
	if !hasProc() {
		allowed.Max = allowed.Cur
	}
	return int64(min(uint64(mebibytes(limits.WithDefaults().MemoryMB)), allowed.Max))
}

// launcherPool holds the idle launchers. Each runs one program at a time.
type launcherPool struct {
	mutex    sync.Mutex
	idle     []*slot
	confiner *confiner // nil until a confined process starts
}

// slot is one launcher, with the scratch folder of its programs.
type slot struct {
	launcher   *os.Process
	socket     int
	scratch    string
	supervisor *supervisor // nil unless it is confined
	buffer     [64 << 10]byte
	files      fileSupply
}

func (p *launcherPool) start(e *execution, sandbox model.Sandbox) (Process, error) {
	confiner, err := p.confinerFor(sandbox)
	if err != nil {
		return nil, err
	}
	if confiner == nil && !hasProc() {
		return startPortably(e)
	}
	s, err := p.take(confiner)
	if err != nil {
		return nil, err
	}
	launched := &launchedProcess{execution: e, pool: p, slot: s}
	if err := launched.start(confiner); err != nil {
		launched.release()
		return nil, err
	}
	return launched, nil
}

// confinerFor is nil for a sandbox that is off.
func (p *launcherPool) confinerFor(sandbox model.Sandbox) (_ *confiner, err error) {
	if !sandbox.On {
		return nil, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.confiner == nil {
		p.confiner, err = newConfiner(sandbox)
	}
	return p.confiner, err
}

func (p *launcherPool) giveBack(s *slot, reusable bool) {
	if !reusable || s.clean() != nil {
		_ = s.close() // at worst a temporary folder stays
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, s)
}

func (p *launcherPool) take(c *confiner) (*slot, error) {
	for {
		p.mutex.Lock()
		last := len(p.idle) - 1
		if last < 0 {
			p.mutex.Unlock()
			return newSlot(c)
		}
		s := p.idle[last]
		p.idle = p.idle[:last]
		p.mutex.Unlock()
		// An idle launcher's socket has something to say only if the launcher was killed. A signal interrupts only a poll that found nothing.
		if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(s.socket), Events: unix.POLLIN}}, 0); n <= 0 {
			return s, nil
		}
		_ = s.close()
	}
}

func (p *launcherPool) close() (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, s := range p.idle {
		err = errors.Join(err, s.close())
	}
	p.confiner.close()
	p.idle, p.confiner = nil, nil
	return err
}

// newSlot is confined unless c is nil.
func newSlot(c *confiner) (*slot, error) {
	dir, err := scratch.Dir("run")
	if err != nil {
		return nil, err
	}
	s := &slot{scratch: dir}
	argv, env := []string{launcher.Name, dir}, Environment()
	if c != nil {
		argv, env = append(argv, launcher.Confined), c.environment(dir)
	}
	if err := s.start(argv, env); err != nil {
		_ = os.Remove(dir)
		return nil, fmt.Errorf("starting pzl's launcher: %w", err)
	}
	if err := s.awaitReady(c != nil); err != nil {
		_ = s.close() // the first failure is the one to report
		return nil, err
	}
	return s, nil
}

func (s *slot) awaitReady(confined bool) error {
	if confined {
		return s.confine()
	}
	if err := launcher.AwaitReady(s.socket); err != nil {
		return fmt.Errorf("starting pzl's launcher: %w", err)
	}
	return nil
}

func (s *slot) start(argv, env []string) error {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	theirs := os.NewFile(uintptr(ends[1]), "launcher")
	defer theirs.Close()
	s.socket = ends[0]
	// The launcher inherits loose timers, or Go's monitor thread would wake several times for each program.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(100*time.Millisecond), 0, 0, 0)
	defer unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) //nolint:errcheck // 0 restores the default, and cannot fail
	s.launcher, err = os.StartProcess(ownExecutable, argv, &os.ProcAttr{Dir: "/", Env: env, Files: []*os.File{theirs}, Sys: ownGroup()})
	if err != nil {
		_ = unix.Close(s.socket)
	}
	return err
}

// clean leaves the scratch folder as new. Most programs never touch it, and looking costs far less than making one.
func (s *slot) clean() error {
	if s.untouched() {
		return nil
	}
	if err := scratch.RemoveAll(s.scratch); err != nil {
		return err
	}
	return os.Mkdir(s.scratch, 0o700)
}

func (s *slot) untouched() bool {
	dir, err := unix.Open(s.scratch, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(dir)
	var info unix.Stat_t
	n, err := unix.ReadDirent(dir, s.buffer[:])
	if err != nil || unix.Fstat(dir, &info) != nil {
		return false
	}
	_, entries, _ := unix.ParseDirent(s.buffer[:n], 1, nil)
	return entries == 0 && info.Mode&0o777 == 0o700
}

// close hangs up, at which the launcher kills whatever still runs and exits.
func (s *slot) close() error {
	_ = unix.Close(s.socket)
	s.files.close()
	_, err := s.launcher.Wait()
	return errors.Join(err, scratch.RemoveAll(s.scratch))
}
