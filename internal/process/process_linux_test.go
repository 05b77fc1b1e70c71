package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pzl/store/model"
)

// TestMain lets the test binary stand in for pzl: it runs a script, and exits 130 if Ctrl-C made that an error.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "host" {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		_, err := new(Runner).Run(ctx, shell(os.Args[2]))
		stop()
		if errors.Is(err, context.Canceled) {
			syscall.Exit(130)
		}
		syscall.Exit(1)
	}
	if len(os.Args) == 4 && os.Args[1] == "attempt" {
		attempt(os.Args[2], os.Args[3])
	}
	m.Run()
}

func shell(script string) Spec { return Spec{Argv: []string{"/bin/sh", "-c", script}} }

func newRunner(t *testing.T) *Runner {
	r := &Runner{}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

func mustRun(t *testing.T, r *Runner, spec Spec) Outcome {
	t.Helper()
	o, err := r.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// family is a script that starts a sleeping child and a sleeping orphan in a
// session of its own. alive counts those of them that are there.
func family(t *testing.T) (script string, alive func() int) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is not installed")
	}
	file := filepath.Join(t.TempDir(), "pids")
	script = `sleep 60 & a=$!; b=$(setsid sleep 60 >/dev/null & echo $!); echo $a $b > '` + file + `'; `
	return script, func() (n int) {
		pids, err := os.ReadFile(file)
		if err != nil || len(pids) == 0 {
			return -1
		}
		for word := range strings.FieldsSeq(string(pids)) {
			if pid, _ := strconv.Atoi(word); syscall.Kill(pid, 0) == nil {
				n++
			}
		}
		return n
	}
}

func TestNoDescendantOutlivesItsProgram(t *testing.T) {
	for ending, verdict := range map[string]model.Verdict{"wait": model.TLE, "exit": 0, "kill -TERM 0": model.RE} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			script, alive := family(t)
			spec := shell(script + ending)
			if verdict == model.TLE {
				spec.Limits.Wall = time.Second
			}
			if o := mustRun(t, newRunner(t), spec); o.Verdict != verdict || alive() != 0 {
				t.Errorf("got %v %q with %d descendants left", o.Verdict, o.Message, alive())
			}
		})
	}
}

func TestNoDescendantOutlivesPzl(t *testing.T) {
	for sent, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		t.Run(sent.String(), func(t *testing.T) {
			t.Parallel()
			script, alive := family(t)
			temp := t.TempDir()
			host := exec.Command("/proc/self/exe", "host", script+"wait")
			host.Env, host.SysProcAttr = append(os.Environ(), "TMPDIR="+temp), &syscall.SysProcAttr{Setpgid: true}
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the descendants run", func() bool { return alive() == 2 })
			// A terminal signals the whole process group.
			if err := syscall.Kill(-host.Process.Pid, sent); err != nil {
				t.Fatal(err)
			}
			if err := host.Wait(); host.ProcessState.ExitCode() != code {
				t.Errorf("the host ended with %v", err)
			}
			eventually(t, "the descendants and the scratch folder are gone", func() bool {
				left, _ := os.ReadDir(temp)
				return alive() == 0 && len(left) == 0
			})
		})
	}
}

func TestEachProcessStartsAfresh(t *testing.T) {
	t.Setenv("PZL_TOKEN", "secret")
	r := newRunner(t)
	for _, mess := range []string{"touch .left", "mkdir -p a/b; chmod 0 a .", `rmdir "$(pwd)"`, ":"} {
		o := mustRun(t, r, shell(`ls -A; echo "[$PZL_TOKEN]"; ls /proc/self/fd; `+mess))
		if got := string(o.Output.Bytes); o.Verdict != 0 || got != "[]\n0\n1\n2\n3\n" {
			t.Errorf("before %q: %v, %q", mess, o.Message, got)
		}
	}
}

func TestProgramsGetTheUsualTimerSlack(t *testing.T) {
	if got := string(mustRun(t, newRunner(t), shell("cat /proc/self/timerslack_ns")).Output.Bytes); got != "50000\n" {
		t.Errorf("got %q", got)
	}
}

func TestStackFollowsTheMemoryLimit(t *testing.T) {
	r := newRunner(t)
	for _, megabytes := range []int64{64, 512} {
		spec := shell("ulimit -s")
		spec.Limits.MemoryMB = megabytes
		if warnings := Warnings(spec.Limits); warnings != nil {
			t.Skip(warnings)
		}
		if got := string(mustRun(t, r, spec).Output.Bytes); got != strconv.FormatInt(megabytes<<10, 10)+"\n" {
			t.Errorf("under %d MB the stack is %q KB", megabytes, got)
		}
	}
}

func TestLaunchersRetireUnnoticed(t *testing.T) {
	r, spec := newRunner(t), shell("echo $PPID")
	spec.Env = []string{"PADDING=" + strings.Repeat("x", 25<<10)}
	parents := map[string]bool{}
	for range 12 {
		parents[string(mustRun(t, r, spec).Output.Bytes)] = true
	}
	if len(parents) < 2 || len(parents) > 6 {
		t.Errorf("12 programs had %d launchers", len(parents))
	}
}

// A launcher makes a child of its own as it starts, with all of pzl's code in its memory.
func TestANewLauncherHasNothingToMeter(t *testing.T) {
	for range 30 {
		s, err := newSlot(nil)
		if err != nil {
			t.Fatal(err)
		}
		var e execution
		usage := meter{root: s.launcher.Pid}
		for began := time.Now(); time.Since(began) < tick; {
			usage.read(&e, 0)
		}
		if err := s.close(); err != nil || e.process.MemoryKB != 0 {
			t.Fatalf("read %d KB before any program ran; %v", e.process.MemoryKB, err)
		}
	}
}

func TestNoStandardFileServesTwice(t *testing.T) {
	r, seen := newRunner(t), map[string]bool{}
	for range 4 {
		spec := shell("stat -L -c %d:%i /proc/$$/fd/0 /proc/$$/fd/1 /proc/$$/fd/2")
		for file := range strings.FieldsSeq(string(mustRun(t, r, spec).Output.Bytes)) {
			seen[file] = true
		}
	}
	if len(seen) != 4*3 {
		t.Errorf("4 programs had the files %v", seen)
	}
}

func openFiles(t *testing.T) []string {
	files, err := filepath.Glob("/proc/self/fd/*")
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestARunnerKeepsFewFilesOpen(t *testing.T) {
	const jobs = 12
	mustRun(t, newRunner(t), shell("true")) // whatever is opened once
	r, before := newRunner(t), len(openFiles(t))
	var group sync.WaitGroup
	for range jobs {
		group.Go(func() {
			if _, err := r.Run(t.Context(), shell("sleep 0.2")); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if idle := len(openFiles(t)) - before; idle > 4*jobs {
		t.Errorf("%d idle launchers cost %d files", jobs, idle)
	}
	if err := r.Close(); err != nil || len(openFiles(t)) > before {
		t.Errorf("%d open files grew to %d; %v", before, len(openFiles(t)), err)
	}
}

func TestAnInputThatGrewIsFreedAtOnce(t *testing.T) {
	const size = 5_000_000
	if outcome := mustRun(t, newRunner(t), shell(fmt.Sprintf("head -c %d /dev/zero >&0", size))); outcome.Process.ExitCode != 0 {
		t.Fatalf("%+v", outcome)
	}
	for _, file := range openFiles(t) {
		if info, err := os.Stat(file); err == nil && info.Size() == size {
			t.Errorf("%s is still open", file)
		}
	}
}

func TestVariablesEndWithTheirProgram(t *testing.T) {
	r := newRunner(t)
	for _, value := range []string{"", "a", "b", "", ""} {
		spec := shell(`printf %s "$OWN"`)
		if value != "" {
			spec.Env = []string{"OWN=" + value}
		}
		if got := string(mustRun(t, r, spec).Output.Bytes); got != value {
			t.Errorf("got %q, want %q", got, value)
		}
	}
}

// Go raises its own limit on open files, and handles most signals.
func TestProgramsInheritWhatAnyChildWould(t *testing.T) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: limit.Cur / 2, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) //nolint:errcheck // it was allowed before
	spec := shell(`ulimit -n; exec grep -E 'Sig(Blk|Ign)' /proc/self/status`)
	want, err := exec.Command(spec.Argv[0], spec.Argv[1:]...).Output()
	if got := mustRun(t, newRunner(t), spec).Output.Bytes; err != nil || string(got) != string(want) {
		t.Errorf("got %q, want %q, %v", got, want, err)
	}
}

func TestStartError(t *testing.T) {
	_, err := newRunner(t).Run(t.Context(), Spec{Argv: []string{filepath.Join(t.TempDir(), "absent")}})
	if _, ok := errors.AsType[*StartError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestPortableExecution(t *testing.T) {
	for _, c := range []struct {
		script  string
		limits  model.Limits
		verdict model.Verdict
		said    string
	}{
		{"cat", model.Limits{}, 0, "input"},
		{"exit 10", model.Limits{}, model.RE, "exit code 10"},
		{"kill -SEGV $$", model.Limits{}, model.RE, "SIGSEGV"},
		{"sleep 60", model.Limits{Wall: 100 * time.Millisecond}, model.TLE, "wall time"},
		{"yes", model.Limits{OutputMB: 2}, model.OLE, "2 MB"},
	} {
		spec := shell(c.script)
		spec.Limits, spec.Stdin = c.limits, model.Content{Bytes: []byte("input")}
		o, err := mustStart(t, startPortably, spec, Files{}).Wait()
		if err != nil || o.Verdict != c.verdict || !strings.Contains(o.Message+string(o.Output.Bytes), c.said) {
			t.Errorf("%s: got %v %q, %v", c.script, o.Verdict, o.Message, err)
		}
	}
}

func mustStart(t *testing.T, start func(*execution) (Process, error), spec Spec, files Files) Process {
	t.Helper()
	e, err := newExecution(t.Context(), spec, files)
	if err != nil {
		t.Fatal(err)
	}
	p, err := start(e)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func pipe(t *testing.T) (readEnd, writeEnd *os.File) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = readEnd.Close(), writeEnd.Close() })
	return readEnd, writeEnd
}

// The asker ends after one reply. The other reads on, and cannot end until it is stopped or its input is closed.
func TestTwoProcessesTalk(t *testing.T) {
	runner := newRunner(t)
	launch := func(e *execution) (Process, error) { return runner.launchers.start(e, model.Sandbox{}) }
	for name, start := range map[string]func(*execution) (Process, error){"launcher": launch, "portable": startPortably} {
		for ending, want := range map[string]string{"stop": "killed by SIGKILL", "close": "exit code 5"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				questions, ask := pipe(t)
				replies, reply := pipe(t)
				asking, doubling := shell(`echo 21; read n; exit $n`), shell(`while read n; do echo $((2*n)); done; exit 5`)
				asking.Limits.Wall, doubling.Limits.Wall = time.Minute, time.Minute
				asker, doubler := mustStart(t, start, asking, Files{Stdin: replies, Stdout: ask}), mustStart(t, start, doubling, Files{Stdin: questions, Stdout: reply})
				ended := make(chan string)
				for _, p := range []Process{asker, doubler} {
					go func() {
						o, err := p.Wait()
						if err != nil {
							t.Error(err)
						}
						ended <- o.Message
					}()
				}
				first := <-ended
				asker.Stop() // too late to matter
				if ending == "stop" {
					doubler.Stop()
				} else {
					_ = ask.Close()
				}
				if second := <-ended; first != "exit code 42" || second != want {
					t.Errorf("they ended with %q and then %q", first, second)
				}
			})
		}
	}
}
