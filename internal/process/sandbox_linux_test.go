package process

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"pzl/internal/process/sandboxtest"
	"pzl/store/model"
)

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func dial(network string) func(string) error {
	return func(address string) error {
		conn, err := net.Dial(network, address)
		if err == nil {
			_, err = conn.Write([]byte("hello"))
		}
		return err
	}
}

func readable(path string) error {
	_, err := os.Open(path)
	return err
}

// attempts are harmless, and are only ever aimed at what the test has made.
var attempts = map[string]func(target string) error{
	"read": readable,
	"list": func(dir string) error {
		_, err := os.ReadDir(dir)
		return err
	},
	"write":     func(file string) error { return os.WriteFile(file, []byte("changed"), 0o600) },
	"truncate":  func(file string) error { return os.Truncate(file, 1) },
	"remove":    os.Remove,
	"hard link": func(file string) error { return os.Link(file, "link") },
	"soft link": func(file string) error { return os.Symlink(file, "link") },
	"mode":      func(file string) error { return os.Chmod(file, 0o640) },
	"mode of an open file": func(file string) error {
		f, err := os.Open(file)
		if err != nil {
			panic(err)
		}
		return f.Chmod(0o640)
	},
	"times": func(file string) error { return os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0)) },
	"owner": func(file string) error { return os.Chown(file, os.Getuid(), os.Getgid()) },
	"tcp":   dial("tcp"), "udp": dial("udp"), "unix": dial("unix"),
	"datagram from a pair": func(address string) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("hello"), 0, &unix.SockaddrUnix{Name: address})
	},
	"listen": func(address string) error {
		_, err := net.Listen("tcp", address)
		return err
	},
	"signal":        func(pid string) error { return unix.Kill(number(pid), unix.SIGCONT) },
	"signal parent": func(string) error { return unix.Kill(os.Getppid(), 0) },
	"trace":         func(pid string) error { return unix.PtraceSeize(number(pid)) },
	"limit": func(pid string) error {
		return unix.Prlimit(number(pid), unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
	},
	"priority": func(pid string) error { return unix.Setpriority(unix.PRIO_PROCESS, number(pid), 19) },
	"shared memory": func(id string) error {
		_, err := unix.SysvShmAttach(number(id), 0, 0)
		return err
	},
	"nameless files": func(string) error {
		for range 3 {
			f, err := os.CreateTemp(".", "")
			if err != nil {
				return err
			}
			defer f.Close()
			if err := errors.Join(os.Remove(f.Name()), f.Truncate(100<<20)); err != nil {
				return err
			}
		}
		_, err := io.ReadAll(os.Stdin)
		return err
	},
	"threads": func(count string) error {
		started := make(chan bool)
		for range number(count) {
			go func() {
				runtime.LockOSThread()
				started <- true
				select {}
			}()
			<-started
		}
		_, err := io.ReadAll(os.Stdin)
		return err
	},
}

// refused is the exit code of an attempt that failed for want of permission.
const refused = 13

func attempt(name, target string) {
	err := attempts[name](target)
	if err == nil {
		syscall.Exit(0)
	}
	fmt.Fprintln(os.Stderr, err)
	if errors.Is(err, os.ErrPermission) || errors.Is(err, unix.EXDEV) {
		syscall.Exit(refused)
	}
	syscall.Exit(1)
}

func attempting(t *testing.T, name, target string) Spec {
	self := must(os.Executable())(t)
	return Spec{Argv: []string{self, "attempt", name, target}, Readable: []string{self}, Limits: model.Limits{Wall: time.Minute}}
}

func must[T comparable](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func confinedRunner(t *testing.T, read ...string) *Runner {
	sandboxtest.Need(t)
	r := newRunner(t)
	r.Sandbox = model.Sandbox{On: true, Read: read}
	return r
}

func newFile(t *testing.T, dir string) string {
	f, err := os.CreateTemp(dir, "")
	if err == nil {
		_, err = f.WriteString("42\n")
	}
	if err = errors.Join(err, f.Close()); err != nil {
		t.Fatal(err)
	}
	return f.Name()
}

// bystander is a process of the test's own that any process of the user may trace.
func bystander(t *testing.T) string {
	cmd := exec.CommandContext(t.Context(), "sleep", "600")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return strconv.Itoa(cmd.Process.Pid)
}

func TestConfinedIsRefusedWhatFreeMayDo(t *testing.T) {
	dir, offered := t.TempDir(), t.TempDir()
	free, confined, pid := newRunner(t), confinedRunner(t, offered), bystander(t)
	short := must(os.MkdirTemp("", ""))(t) // a socket's path has to be
	defer os.RemoveAll(short)
	listen := func(network, address string) string {
		l := must(net.Listen(network, address))(t)
		t.Cleanup(func() { _ = l.Close() })
		return l.Addr().String()
	}
	receive := func(network, address string) string {
		c := must(net.ListenPacket(network, address))(t)
		t.Cleanup(func() { _ = c.Close() })
		return c.LocalAddr().String()
	}
	memory := must(unix.SysvShmGet(unix.IPC_PRIVATE, 4096, unix.IPC_CREAT|0o600))(t)
	defer unix.SysvShmCtl(memory, unix.IPC_RMID, nil) //nolint:errcheck // it is there
	cases := [][2]string{
		{"read", newFile(t, dir)}, {"list", dir}, {"write", newFile(t, dir)}, {"write", filepath.Join(dir, "new")}, {"write", newFile(t, offered)},
		{"truncate", newFile(t, offered)}, {"remove", newFile(t, dir)}, {"hard link", newFile(t, dir)}, {"soft link", newFile(t, dir)},
		{"mode", newFile(t, dir)}, {"mode of an open file", newFile(t, offered)}, {"times", newFile(t, dir)}, {"owner", newFile(t, dir)},
		{"tcp", listen("tcp", "127.0.0.1:0")}, {"udp", receive("udp", "127.0.0.1:0")}, {"listen", "127.0.0.1:0"},
		{"unix", listen("unix", filepath.Join(short, "stream"))}, {"unix", listen("unix", "@"+short)},
		{"datagram from a pair", receive("unixgram", filepath.Join(short, "datagrams"))},
		{"signal", pid}, {"signal parent", ""}, {"limit", pid}, {"priority", pid}, {"shared memory", strconv.Itoa(memory)},
		{"read", "/proc/" + pid + "/environ"}, {"read", "/proc/" + pid + "/cmdline"}, {"list", "/proc/" + pid + "/fd"},
	}
	// Yama keeps even a free program from these.
	if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) == 0 || scope[0] == '0' {
		cases = append(cases, [2]string{"trace", pid}, [2]string{"read", "/proc/" + pid + "/mem"})
	}
	for _, c := range cases {
		spec := attempting(t, c[0], c[1])
		if o := mustRun(t, confined, spec); o.Process.ExitCode != refused {
			t.Errorf("confined, %q ended with %q: %s", c, o.Message, o.Process.Stderr)
		}
		if o := mustRun(t, free, spec); o.Verdict != 0 {
			t.Errorf("free, %q ended with %q: %s", c, o.Message, o.Process.Stderr)
		}
	}
}

func TestConfinedMayUseWhatIsItsOwn(t *testing.T) {
	offered := t.TempDir()
	spec := shell(`set -e; mkdir -p a/b; printf '#!/bin/sh\necho own' > a/b/x; mv a/b/x x; chmod +x x; ./x; touch -d 2001-02-03 x; date -r x +%Y
		cat "$0" /dev/stdin; echo gone > /dev/null; echo temporary > "$TMPDIR/t"; cat ~/t; sleep 60 & kill $!; read -r name < /proc/self/comm
		timeout 0.01 sleep 60 || true`)
	spec.Argv = append(spec.Argv, newFile(t, offered))
	large := newFile(t, t.TempDir())
	r := confinedRunner(t, offered)
	for _, spec.Stdin = range []model.Content{{Bytes: []byte("42\n")}, {Large: &model.Large{Path: large, Size: 3}}} {
		for _, spec.Dir = range []string{"", t.TempDir()} {
			if o := mustRun(t, r, spec); o.Verdict != 0 || string(o.Output.Bytes) != "own\n2001\n42\n42\ntemporary\n" {
				t.Errorf("it printed %q and ended with %q: %s", o.Output.Bytes, o.Message, o.Process.Stderr)
			}
		}
	}
}

// A launcher is used again, and what one program was granted must not pass to the next.
func TestConfinedGrantsEndWithTheProgram(t *testing.T) {
	r, dir := confinedRunner(t), t.TempDir()
	file := newFile(t, dir)
	for _, name := range []string{"read", "write", "mode"} {
		spec := attempting(t, name, file)
		granted := spec
		granted.Writable = []string{dir}
		if with, without := mustRun(t, r, granted), mustRun(t, r, spec); with.Verdict != 0 || without.Process.ExitCode != refused {
			t.Errorf("%s ended with %q, and then with %q", name, with.Message, without.Message)
		}
	}
}

func TestConfinedHasAFixedEnvironmentAndNoPowers(t *testing.T) {
	t.Setenv("PRIVATE", "yes")
	r := confinedRunner(t)
	spec := Spec{Argv: []string{"/usr/bin/env"}, Env: []string{"T=5"}}
	var names []string
	for line := range strings.Lines(string(mustRun(t, r, spec).Output.Bytes)) {
		name, _, _ := strings.Cut(line, "=")
		names = append(names, name)
	}
	slices.Sort(names)
	if strings.Join(names, " ") != "HOME LANG LOGNAME PATH T TMPDIR USER" {
		t.Errorf("confined, it has %v", names)
	}
	if got := mustRun(t, newRunner(t), spec).Output.Bytes; !strings.Contains(string(got), "PRIVATE=yes") {
		t.Error("free, it lacks the user's variable")
	}
	status := string(mustRun(t, r, shell("exec cat /proc/self/status")).Output.Bytes)
	if !strings.Contains(status, "CapPrm:\t0000000000000000\n") || !strings.Contains(status, "NoNewPrivs:\t1\n") {
		t.Errorf("it has powers, or can gain them:\n%s", status)
	}
}

// Each program here makes a fixed amount, and then waits for the end of its input. Confined, that never comes, so it is
// stopped however late pzl looks. The files are sparse.
func TestConfinedIsBounded(t *testing.T) {
	over := strconv.Itoa(max(leastTasks, tasksPerCore*runtime.NumCPU()) + 20)
	for name, c := range map[string]struct {
		spec    Spec
		verdict model.Verdict
		message string
	}{
		"processes":      {shell(`exec 3<&0; for i in $(seq ` + over + `); do read -r line <&3 & done; wait`), model.RE, "processes and threads"},
		"threads":        {attempting(t, "threads", over), model.RE, "processes and threads"},
		"one file":       {shell(`exec truncate -s 300M a`), model.OLE, "256 MB of files"},
		"several files":  {shell(`truncate -s 100M a b c; cat`), model.OLE, "256 MB of files"},
		"nameless files": {attempting(t, "nameless files", ""), model.OLE, "256 MB of files"},
	} {
		t.Run(name, func(t *testing.T) {
			c.spec.Limits.Wall = time.Minute
			endless, _ := pipe(t)
			p, err := confinedRunner(t).Start(t.Context(), c.spec, Files{Stdin: endless})
			if err != nil {
				t.Fatal(err)
			}
			if o, err := p.Wait(); err != nil || o.Verdict != c.verdict || !strings.Contains(o.Message, c.message) {
				t.Errorf("confined, it ended with %v, %q, %v", o.Verdict, o.Message, err)
			}
			if o := mustRun(t, newRunner(t), c.spec); o.Verdict != 0 {
				t.Errorf("free, it ended with %q: %s", o.Message, o.Process.Stderr)
			}
		})
	}
}

func TestConfinedIsNotChargedForTheFilesThatItIsGiven(t *testing.T) {
	spec := shell("sleep 0.1")
	spec.Dir, spec.Limits.Wall = t.TempDir(), time.Minute
	if err := os.Truncate(newFile(t, spec.Dir), 300<<20); err != nil {
		t.Fatal(err)
	}
	if o := mustRun(t, confinedRunner(t), spec); o.Verdict != 0 {
		t.Error(o.Message)
	}
}

func TestConfinedLeavesNothingBehind(t *testing.T) {
	o := mustRun(t, confinedRunner(t), shell(`setsid sleep 60 > /dev/null & echo $!`))
	if pid := number(strings.TrimSpace(string(o.Output.Bytes))); pid == 0 || !errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		t.Errorf("its child %q is still there", o.Output.Bytes)
	}
}

func TestConfinedReadsAToolchainAtHomeAndNothingBesideIt(t *testing.T) {
	home := t.TempDir()
	for name, text := range map[string]string{"ruby/bin/ruby": "#!/bin/sh\ncat ${0%/*}/../lib/x", "ruby/lib/x": "library", "ruby/credentials": "",
		".local/bin/php": "", ".local/share/notes": "", "bin/node": "", "bin/private": "", "share/notes": ""} {
		file := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", fmt.Sprintf("%s/ruby/bin:%[1]s/.local/bin:%[1]s/bin:/usr/bin:/bin", home))
	r := confinedRunner(t)
	if o := mustRun(t, r, shell("ruby")); string(o.Output.Bytes) != "library" {
		t.Errorf("the tool printed %q: %s", o.Output.Bytes, o.Process.Stderr)
	}
	for _, name := range []string{"ruby/credentials", ".local/share/notes", "bin/private", "share/notes"} {
		if o := mustRun(t, r, attempting(t, "read", filepath.Join(home, name))); o.Process.ExitCode != refused {
			t.Errorf("reading %s ended with %q", name, o.Message)
		}
	}
}

func TestAFolderIsNotTheSystemsForStartingWithLib(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"lib", "lib64", "library"} {
		if err := os.Mkdir(filepath.Join(root, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if got := matching(root, systemPatterns); !slices.Equal(got, []string{root + "/lib", root + "/lib64"}) {
		t.Errorf("programs may read %v", got)
	}
}

func TestSandboxAsAnOrdinaryUser(t *testing.T) { sandboxtest.AsOrdinaryUser(t, "^TestConfined", "") }
