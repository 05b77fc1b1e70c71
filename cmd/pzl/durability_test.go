//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// queenSet writes NAME.in and NAME.out.
func (f folder) queenSet(name string, count int) {
	f.write(name+".in", f.pzl("gen", "queen", "--count", strconv.Itoa(count)))
	f.write(name+".out", f.pzl("solve", "queen", name+".in"))
}

// gatedSet imports the six cases of "gated", whose engine gate.sh stops at case number gate until the file "open" exists.
func (f folder) gatedSet(gate int) {
	for i := 1; i <= 6; i++ {
		f.write(fmt.Sprintf("gated/%d.in", i), fmt.Sprintln(i))
		f.write(fmt.Sprintf("gated/%d.out", i), fmt.Sprintln(i))
	}
	f.write("gate.sh", fmt.Sprintf("read n\nwhile [ $n = %d ] && [ ! -e '%s' ]; do sleep 0.05; done\necho $n\n", gate, f.path("open")))
	f.pzl("import", "gated", "--time-limit", "100")
}

func (f folder) waitForRows(query, want string) {
	f.t.Helper()
	f.waitFor(query+" to give "+want, func() bool { return f.rows(query) == want })
}

func (f folder) waitFor(what string, done func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatal("waited in vain for", what)
		}
	}
}

// killDuring kills a command at a seeded share of the time that it takes, unless it ends first.
func (f folder) killDuring(whole time.Duration, random *rand.Rand, args ...string) {
	j := f.start(args...)
	time.Sleep(time.Duration(random.Float64() * float64(whole)))
	_ = j.Process.Kill()
	_ = j.Wait()
}

func TestKilledFirstOpenLeavesAUsableFolder(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.queenSet("small", 5)
	start := time.Now()
	f.pzl("import", "small.in", "--db", "timing.db")
	whole := time.Since(start)

	random := rand.New(rand.NewPCG(3, 4))
	for i := range 12 {
		db := fmt.Sprintf("--db=%d.db", i)
		f.killDuring(whole, random, "import", "small.in", db)
		f.pzl("run", "small.in", db)
		f.pzl("verify", db)
	}
}

func TestKilledRunResumesWithOneResultACase(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.queenSet("big", 70_000)
	f.pzl("import", "big.in")
	start := time.Now()
	f.pzl("run", "big")
	whole := time.Since(start)

	random := rand.New(rand.NewPCG(5, 6))
	// A kill can come before the run begins or after it ends. Each miss moves the next the other way.
	for kills, resumed := 0, 0; resumed < 3; kills++ {
		if kills == 100 {
			t.Fatalf("only %d of %d kills stopped a run", resumed, kills)
		}
		runsBefore := f.rows("SELECT count(*) FROM run_summaries")
		f.killDuring(whole, random, "run", "big")
		id, _, stopped := strings.Cut(rowsOf(f.pzl("runs", "--status", "interrupted", "--format", "csv")), ",")
		switch {
		case stopped:
			f.pzl("run", "--resume", id)
			resumed++
		case f.rows("SELECT count(*) FROM run_summaries") == runsBefore:
			whole *= 2
		default:
			whole /= 2
		}
	}
	f.pzl("verify")
	f.wantRows("SELECT DISTINCT status, cases, accepted FROM run_summaries", "complete,70000,70000")
	f.wantRows("SELECT DISTINCT count(*), max(case_no) FROM run_results GROUP BY run_id", "70000,70000")
}

func TestALiveRun(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.gatedSet(4)
	running := f.start("run", "gated", "--engine", "gate.sh", "-j", "1")
	f.waitForRows("SELECT status, cases FROM run_summaries", "running,3")

	for _, args := range [][]string{{"run", "--resume", "1"}, {"rm", "run", "1"}, {"rm", "set", "gated"}} {
		if refusal := f.finish(f.start(args...), exitBadInput).stderr.String(); !strings.Contains(refusal, "still running") {
			t.Errorf("%v: %s", args, refusal)
		}
	}
	f.pzl("backup", "copy.db")
	f.pzl("verify", "--db", "copy.db")
	if copied := f.pzl("runs", "--db", "copy.db"); !strings.Contains(copied, "interrupted") || !strings.Contains(copied, "3/3") {
		t.Errorf("the copy's runs:\n%s", copied)
	}

	_ = running.Process.Kill()
	_ = running.Wait()
	if runs := f.pzl("runs"); !strings.Contains(runs, "interrupted") {
		t.Errorf("a killed run is not shown as interrupted at once:\n%s", runs)
	}
	f.write("open", "")
	f.pzl("run", "--resume", "1")
	f.wantRows("SELECT group_concat(case_no, ' '), min(verdict) FROM run_results", "1 2 3 4 5 6,AC")
	if left, _ := os.ReadDir(f.dir); strings.Contains(fmt.Sprint(left), "pzl.db-") {
		t.Errorf("side files are left: %v", left)
	}
}

func TestCtrlCRecordsWhatIsDone(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.gatedSet(3)
	running := f.start("run", "gated", "--engine", "gate.sh", "-j", "2")
	f.waitForRows("SELECT cases FROM run_summaries", "5")
	if err := running.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if said := f.finish(running, exitInterrupted).stderr.String(); !strings.Contains(said, "pzl run --resume 1") {
		t.Errorf("no resume command in: %s", said)
	}
	f.wantRows("SELECT status, cases, accepted FROM run_summaries", "interrupted,5,5")
	f.write("open", "")
	f.pzl("run", "--resume", "1")
	f.wantRows("SELECT status, cases, accepted FROM run_summaries", "complete,6,6")
}

func TestCtrlCSaysWhetherOtherRunsWereToFollow(t *testing.T) {
	t.Parallel()
	for flags, others := range map[string]bool{"": false, "--repeat 2": true, "--param T=1,2": true, "--engine twin": true} {
		f := newFolder(t)
		f.gatedSet(3)
		f.pzl("engine", "add", "gate", "gate.sh")
		f.pzl("engine", "add", "twin", "gate.sh")
		command := append([]string{"run", "gated", "--engine", "gate", "-j", "2"}, strings.Fields(flags)...)
		running := f.start(command...)
		f.waitForRows("SELECT cases FROM run_summaries", "5")
		if err := running.Process.Signal(syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		if said := f.finish(running, exitInterrupted).stderr.String(); strings.Contains(said, "were to follow") != others {
			t.Errorf("with %q: %s", flags, said)
		}
		if others {
			f.write("open", "")
			f.pzl(append(command, "--reuse")...)
			f.wantRows("SELECT accepted, reused FROM run_summaries WHERE status = 'complete' ORDER BY run_id", "6,5 / 6,0")
		}
	}
}

// The program prints 9 for the third case of any process, so only the same batch gives the same verdicts.
func TestResumeGivesAProgramTheSameBatch(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("same.in", strings.Repeat("1 1 1 1\n", 7)+"0 0 0 0\n")
	f.write("same.out", strings.Repeat("0\n", 7))
	f.write("leaky.sh", "n=0\nwhile read x rest && [ $x != 0 ]; do n=$((n + 1)); [ $n = 3 ] && echo 9 || echo 0; done\n")
	f.finish(f.start("run", "same.in", "--engine", "leaky.sh", "--fail-fast"), exitFailed)
	f.wantRows("SELECT status, cases FROM run_summaries", "partial,3")
	f.finish(f.start("run", "--resume", "1"), exitFailed)
	f.wantRows("SELECT case_no, message LIKE '%alone%' FROM run_results WHERE verdict <> 'AC'", "3,1")
	f.pzl("run", "same", "--engine", "leaky", "--isolate")
}

func TestProcessesShareAnArchive(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.queenSet("cases", 3000)
	var jobs []*job
	for range 8 {
		jobs = append(jobs, f.start("run", "cases.in"))
	}
	for _, j := range jobs {
		if said := f.finish(j, exitOK).stderr.String(); strings.Contains(said, "locked") {
			t.Error(said)
		}
		f.pzl("runs") // a reader among the writers that are left
	}
	f.wantRows("SELECT set_name, revision, status, accepted, count(*) FROM run_summaries GROUP BY 1, 2, 3, 4", "cases,1,complete,3000,8")
	f.pzl("verify")
}

// A limit on the size of files stands in for a full disk, which a test cannot make without being root.
func TestNoRoomToWrite(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.queenSet("small", 5)
	f.queenSet("big", 40_000)
	f.pzl("import", "small.in")
	before, _ := os.ReadFile(f.path("pzl.db"))

	limited := exec.Command("sh", "-c", `ulimit -f 800; trap '' XFSZ; exec "$0" import big.in`, binary(t))
	limited.Dir = f.dir
	said, err := limited.CombinedOutput()
	if exitCode(err) != exitSystem || !bytes.Contains(said, []byte("disk is full")) || bytes.Count(said, []byte("\n")) != 1 {
		t.Errorf("%v: %s", err, said)
	}
	f.pzl("verify")
	if after, _ := os.ReadFile(f.path("pzl.db")); !bytes.Equal(before, after) {
		t.Error("the archive changed")
	}
}

func TestVerifyFindsAChangedByte(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.in", "a needle in the input\n")
	f.pzl("import", "a.in")
	archive, _ := os.ReadFile(f.path("pzl.db"))
	f.write("pzl.db", strings.Replace(string(archive), "a needle", "a noodle", 1))
	if said := f.finish(f.start("verify"), exitFailed).stdout.String(); !strings.Contains(said, "do not match their digest") {
		t.Error(said)
	}
	f.write("pzl.db", string(archive[:len(archive)/2]))
	f.finish(f.start("verify"), exitFailed)
	f.finish(f.start("sets"), exitSystem)
}
