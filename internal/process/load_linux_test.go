package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"pzl/store/model"
)

// onOneCore is a script that has to share one core with every other such script.
func onOneCore(t *testing.T, script string) Spec {
	taskset, err := exec.LookPath("taskset")
	var allowed unix.CPUSet
	if err != nil || unix.SchedGetaffinity(0, &allowed) != nil || runtime.NumCPU() < 2 {
		t.Skip("this needs taskset and two cores")
	}
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		t.Skip(err)
	}
	core := 0
	for !allowed.IsSet(core) {
		core++
	}
	return Spec{Argv: []string{taskset, "-c", strconv.Itoa(core), "/bin/sh", "-c", script}}
}

// work is a script that uses 300 ms of CPU time.
const work = `while read ran _ < /proc/$$/schedstat && [ $ran -lt 300000000 ]; do :; done`

func runMany(t *testing.T, n int, spec Spec) []Outcome {
	r, outcomes := newRunner(t), make([]Outcome, n)
	var group sync.WaitGroup
	for i := range outcomes {
		group.Go(func() {
			var err error
			outcomes[i], err = r.Schedule(true, func() (Outcome, error) { return r.Run(t.Context(), spec) })
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	return outcomes
}

func TestStarvedProgramRunsAgainAlone(t *testing.T) {
	// The first eight need more time together than each has. A later one fails if any other is still there.
	spec := onOneCore(t, `cd '`+t.TempDir()+`'; touch $$; set -- *
		if [ $# -le 8 ]; then `+work+`; exit; fi
		for pid; do if [ $pid != $$ ] && kill -0 $pid; then exit 1; fi; done`)
	spec.Limits.Wall = time.Second
	for _, o := range runMany(t, 8, spec) {
		if o.Verdict != 0 {
			t.Errorf("got %v %q", o.Verdict, o.Message)
		}
	}
}

func TestBusyMachineIsNamed(t *testing.T) {
	spec := onOneCore(t, "while :; do :; done")
	for range 2 {
		rival := exec.CommandContext(t.Context(), spec.Argv[0], spec.Argv[1:]...)
		rival.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL} // Linux shares a core among sessions first
		if err := rival.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = rival.Wait() })
	}
	spec = onOneCore(t, work)
	spec.Limits.Wall = 500 * time.Millisecond
	if o := runMany(t, 1, spec)[0]; o.Verdict != model.TLE || !strings.Contains(o.Message, "the machine was busy") {
		t.Errorf("got %v %q", o.Verdict, o.Message)
	}
}

func TestSleeperRunsOnce(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	spec := shell(`printf . >> '` + log + `'; exec sleep 60`)
	spec.Limits.Wall = time.Second
	for _, o := range runMany(t, 8, spec) {
		if o.Verdict != model.TLE || strings.Contains(o.Message, "busy") {
			t.Errorf("got %v %q", o.Verdict, o.Message)
		}
	}
	if starts, _ := os.ReadFile(log); len(starts) != 8 {
		t.Errorf("8 programs started %d times", len(starts))
	}
}

// forker takes a way to disown its children, their number, and the microseconds of CPU time that each uses.
const forker = `#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
int main(int n, char **v) {
	struct sigaction a = {0};
	if (v[1][0] == 'i') a.sa_handler = SIG_IGN; else a.sa_flags = SA_NOCLDWAIT;
	sigaction(SIGCHLD, &a, 0);
	for (int i = atoi(v[2]); i > 0; i--) {
		if (!fork()) { while (clock() < atoi(v[3])); _exit(0); }
		wait(0);
	}
}`

func TestUnwaitedChildrenCount(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("gcc is not installed")
	}
	program := filepath.Join(t.TempDir(), "forker")
	gcc := exec.CommandContext(t.Context(), "gcc", "-x", "c", "-o", program, "-")
	gcc.Stdin = strings.NewReader(forker)
	if said, err := gcc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	expect := func(t *testing.T, verdict model.Verdict, args ...string) {
		t.Helper()
		limits := model.Limits{Time: 300 * time.Millisecond, Wall: time.Minute}
		if o := mustRun(t, newRunner(t), Spec{Argv: append([]string{program}, args...), Limits: limits}); o.Verdict != verdict {
			t.Errorf("%v: got %v %q after %v", args, o.Verdict, o.Message, o.Time)
		}
	}
	t.Run("with counters", func(t *testing.T) {
		counter, err := openCounter(os.Getpid())
		if err != nil {
			t.Skip(err)
		}
		_ = unix.Close(counter)
		expect(t, model.TLE, "ignore", "3000", "200")
		expect(t, model.TLE, "nocldwait", "3000", "500")
		expect(t, 0, "ignore", "2", "50000")
	})
	t.Run("without", func(t *testing.T) {
		usual := openCounter
		defer func() { openCounter = usual }()
		openCounter = func(int) (int, error) { return -1, syscall.EACCES }
		expect(t, model.TLE, "ignore", "20", "100000")
		expect(t, model.TLE, "nocldwait", "20", "100000")
		expect(t, model.TLE, "ignore", "3000", "5000")
		expect(t, 0, "ignore", "2", "50000")
	})
}
