//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// siteSolution prints its case's number. The word before the number makes it do something else first.
const siteSolution = `#!/bin/sh
read -r word n
echo "$n $WORKER_PID" >> "$SITE/started"
case $word in
hold) while [ ! -e "$SITE/go" ]; do sleep 0.02; done ;;
slow) sleep 2.5 ;;
kill) kill -9 "$WORKER_PID" ;;
orphan) kill -9 $PPID ;;
crash) echo oops >&2; exit 3 ;;
copy) cat ;;
spy) { env; cat /proc/$PPID/environ /proc/$WORKER_PID/environ /proc/$WORKER_PID/cmdline; } > "$SITE/seen" 2>&1 ;;
esac
echo "$n"
`

const siteScorer = "#!/bin/sh\necho \"Score = $(tail -n 1 \"$2\")\"\n"

// site is a folder with a scored set, in which coordinators and workers run.
type site struct {
	folder
	address string
	worker  string // the command that the first coordinator printed
}

func newSite(t *testing.T, words ...string) *site {
	t.Parallel()
	s := &site{folder: newFolder(t), address: "127.0.0.1:0"}
	for i, word := range words {
		s.write(fmt.Sprintf("set/%d.in", i+1), fmt.Sprintf("%s %d\n", word, i+1))
	}
	s.write("sol.sh", siteSolution)
	s.write("score.sh", siteScorer)
	s.pzl("import", "set", "--kind", "generic", "--checker", "scorer:score.sh", "--objective", "max")
	s.pzl("edit", "set", "--time-limit", "60") // a held case waits for the test, however busy the machine
	return s
}

// node is a started shell command that became pzl, with all its output in a file.
type node struct {
	*exec.Cmd
	site *site
	log  string
}

func (s *site) shell(command string) *node {
	s.t.Helper()
	log, err := os.CreateTemp(s.dir, "log-")
	if err != nil {
		s.t.Fatal(err)
	}
	defer log.Close()
	n := &node{Cmd: exec.Command("sh", "-c", "export WORKER_PID=$$; "+strings.Replace(command, "pzl ", "exec pzl ", 1)), site: s, log: log.Name()}
	n.Dir, n.Stdout, n.Stderr = s.dir, log, log
	n.Env = append(os.Environ(), "PZL_TOKEN=", "SITE="+s.dir, "PZL_CONFIG="+s.path("config"), "TMPDIR="+s.dir)
	if err := n.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = n.Process.Kill()
		_ = n.Wait()
		if s.t.Failed() {
			s.t.Logf("%s\n%s", command, n.output())
		}
	})
	return n
}

// coordinate starts a run on the site's address, which is settled by the first.
func (s *site) coordinate(arguments string) *node {
	s.t.Helper()
	n := s.shell("pzl run " + arguments + " --redeliver-after 1s --listen " + s.address)
	found := n.await(`Listening on (\S+)\. .*\n  (PZL_TOKEN=.*)\n`)
	if s.worker == "" {
		s.address, s.worker = found[1], regexp.MustCompile(`://\S+:`).ReplaceAllString(found[2], "://127.0.0.1:")
	}
	return n
}

func (s *site) work(flags string) *node { return s.shell(s.worker + " " + flags) }

func (s *site) token() string { return strings.TrimSpace(s.content("config/token")) }

func (s *site) content(name string) string {
	content, _ := os.ReadFile(s.path(name)) // a file that is not there yet is empty
	return string(content)
}

func (s *site) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("gave up waiting for " + what)
		}
	}
}

func (s *site) starts(caseNo int) int {
	return strings.Count("\n"+s.content("started"), fmt.Sprintf("\n%d ", caseNo))
}

func (s *site) awaitStarts(caseNo, times int) {
	s.t.Helper()
	s.until(fmt.Sprintf("start %d of case %d", times, caseNo), func() bool { return s.starts(caseNo) >= times })
}

// wantAsLocal checks a run against a local run of the same engine.
func (s *site) wantAsLocal(run int, arguments string, code int) {
	s.t.Helper()
	s.shell("pzl run " + arguments).exits(code)
	results := "SELECT case_no, verdict, score, output FROM run_results WHERE run_id = %s ORDER BY 1"
	s.wantRows(fmt.Sprintf(results, strconv.Itoa(run)), s.rows(fmt.Sprintf(results, "(SELECT max(run_id) FROM run_summaries)")))
	s.wantRows(fmt.Sprint("SELECT status FROM run_summaries WHERE run_id = ", run), "complete")
	s.pzl("verify")
}

func (n *node) output() string {
	content, _ := os.ReadFile(n.log)
	return string(content)
}

func (n *node) await(pattern string) (found []string) {
	n.site.t.Helper()
	wanted := regexp.MustCompile(pattern)
	n.site.until(pattern, func() bool {
		found = wanted.FindStringSubmatch(n.output())
		return found != nil
	})
	return found
}

func (n *node) exits(code int) *node {
	n.site.t.Helper()
	defer time.AfterFunc(time.Minute, func() { _ = n.Process.Kill() }).Stop()
	if got := exitCode(n.Wait()); got != code {
		n.site.t.Fatalf("%s: exit code %d, want %d", n.Args[2], got, code)
	}
	return n
}

func (n *node) signal(signal syscall.Signal) *node {
	n.site.t.Helper()
	if err := n.Process.Signal(signal); err != nil {
		n.site.t.Fatal(err)
	}
	return n
}

const killed = -1

func TestClusterSurvivesKillingEachSide(t *testing.T) {
	s := newSite(t, "say", "crash", "hold", "say", "hold", "say", "say")
	coordinator := s.coordinate("set -e sol.sh")
	coordinator.await("waiting for a worker")
	first := s.work("-j 1 --name first")
	s.until("a held case", func() bool { return s.starts(3)+s.starts(5) > 0 })
	first.signal(syscall.SIGKILL).exits(killed)
	s.work("-j 3 --name second")
	s.until("both held cases, one of them again", func() bool { return s.starts(3)+s.starts(5) == 3 })
	s.until("the other results", func() bool { return s.rows("SELECT count(*) FROM run_results") == "5" })
	coordinator.signal(syscall.SIGKILL).exits(killed)

	resumed := s.coordinate("--resume 1")
	s.until("the held cases after the resume", func() bool { return s.starts(3)+s.starts(5) == 5 })
	s.write("go", "")
	resumed.exits(exitFailed)
	if s.starts(7) != 1 {
		t.Errorf("a recorded case was started %d times", s.starts(7))
	}
	// The worker is still up for a later run, of two engines.
	s.write("other.sh", siteSolution+"# another\n")
	s.coordinate("set -e sol.sh -e other.sh").exits(exitFailed)
	for run := 1; run <= 3; run++ {
		s.wantAsLocal(run, "set -e sol.sh", exitFailed)
	}
	s.shell("pzl compare 2 4").exits(exitOK).await("second")
}

func TestClusterOutlastsAStalledWorker(t *testing.T) {
	s := newSite(t, "hold", "hold")
	coordinator := s.coordinate("set -e sol.sh")
	stalled := s.work("-j 1")
	s.until("a start", func() bool { return s.starts(1)+s.starts(2) == 1 })
	stalled.signal(syscall.SIGSTOP)
	s.work("-j 2")
	s.until("the stalled case again", func() bool { return s.starts(1)+s.starts(2) == 3 })
	coordinator.await("has gone silent")
	stalled.signal(syscall.SIGCONT)
	s.write("go", "")
	coordinator.exits(exitOK)
	s.wantAsLocal(1, "set -e sol.sh", exitOK)
}

func TestClusterRunsALongCaseOnce(t *testing.T) {
	s := newSite(t, "slow")
	coordinator := s.coordinate("set -e sol.sh")
	s.work("-j 2")
	coordinator.exits(exitOK)
	if s.starts(1) != 1 {
		t.Errorf("the case was started %d times", s.starts(1))
	}
}

func TestClusterBlamesOnlyTheCaseThatKillsWorkers(t *testing.T) {
	s := newSite(t, "hold", "kill", "say")
	s.write("sol.sh", strings.Replace(siteSolution, "kill) ", "kill) sleep 0.1; ", 1))
	coordinator := s.coordinate("set -e sol.sh")
	for death := 1; death <= 3; death++ {
		if death == 3 { // the held case has died twice beside the killer
			s.write("go", "")
		}
		s.work("-j 3").exits(killed)
	}
	s.work("-j 3")
	coordinator.exits(exitFailed).await("case 2 .*JE: this work keeps killing its workers")
	s.wantRows("SELECT verdict FROM run_results ORDER BY case_no", "AC / JE / AC")
}

func TestClusterGivesUpOnACaseThatWorkersKeepFailingAt(t *testing.T) {
	s := newSite(t, "say", "orphan", "say")
	coordinator := s.coordinate("set -e sol.sh")
	s.work("-j 1")
	coordinator.exits(exitFailed)
	s.wantRows("SELECT verdict FROM run_results ORDER BY case_no", "AC / JE / AC")
}

func TestClusterStoppedWorkersHandTheirWorkBack(t *testing.T) {
	s := newSite(t, "hold")
	coordinator := s.shell("pzl run set -e sol.sh --redeliver-after 1h --listen 127.0.0.1:0")
	s.worker = coordinator.await(`PZL_TOKEN=.*`)[0]
	for start := 1; start <= 4; start++ { // more often than a case may kill its workers
		worker := s.work("-j 2")
		s.awaitStarts(1, start)
		worker.signal(syscall.SIGINT).exits(exitInterrupted)
	}
	s.write("go", "")
	s.work("")
	coordinator.exits(exitOK).await("has left")
}

func TestClusterAndLocalRunsResumeEachOther(t *testing.T) {
	s := newSite(t, "say", "hold", "say")
	coordinator := s.coordinate("set -e sol.sh")
	s.work("-j 2")
	s.awaitStarts(2, 1)
	coordinator.signal(syscall.SIGINT).exits(exitInterrupted).await("pzl run --resume 1 --listen " + s.address)
	local := s.shell("pzl run set -e sol.sh")
	s.awaitStarts(2, 2)
	local.signal(syscall.SIGINT).exits(exitInterrupted)
	s.write("go", "")
	s.shell("pzl run --resume 1").exits(exitOK)
	s.coordinate("--resume 2").exits(exitOK)
	s.wantAsLocal(1, "set -e sol.sh", exitOK)
	s.wantAsLocal(2, "set -e sol.sh", exitOK)
}

func TestClusterKeepsItsSecret(t *testing.T) {
	s := newSite(t, "spy")
	s.address = "0.0.0.0:0"
	coordinator := s.coordinate("set -e sol.sh")
	pin := regexp.MustCompile(` --pin \w+`)
	if !strings.Contains(s.worker, "tls://") || !pin.MatchString(s.worker) {
		t.Fatalf("beyond loopback, the command is %s", s.worker)
	}
	for command, message := range map[string]string{
		strings.Replace(s.worker, s.token(), "wrong", 1):                      "refused the token",
		strings.Replace(s.worker, s.token(), "", 1):                           "nothing connects without a secret",
		pin.ReplaceAllString(s.worker, " --pin "+strings.Repeat("0", 64)):     "not the one that --pin names",
		strings.Replace(pin.ReplaceAllString(s.worker, ""), "tls", "nats", 1): "give the --pin",
	} {
		s.shell(command).exits(exitBadInput).await(message)
	}
	worker := s.work("")
	coordinator.exits(exitOK)
	if seen := s.content("seen"); !strings.Contains(seen, "WORKER_PID") || strings.Contains(seen+s.content("pzl.db")+s.content("pzl.db-wal"), s.token()) {
		t.Error("the token reached the program or the archive, or the program did not look")
	}
	for _, name := range []string{"config/token", "config/server.pem"} {
		if info, err := os.Stat(s.path(name)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	s.coordinate("set -e sol.sh").exits(exitOK) // with the same certificate
	s.write("config/token", "changed\n")
	s.coordinate("set -e sol.sh")
	worker.exits(exitBadInput).await("refused the token")
}

func TestClusterLeavesWorkToAbleWorkers(t *testing.T) {
	s := newSite(t, "say", "say")
	s.write("tools/rare-shell", "#!/bin/sh\nexec sh \"$@\"\n")
	s.pzl("engine", "add", "rare", "--", "tools/rare-shell", "sol.sh")
	if err := os.Rename(s.path("tools"), s.path("away")); err != nil {
		t.Fatal(err)
	}
	coordinator := s.coordinate("set -e rare")
	unable := s.work("--name unable")
	coordinator.await(`(?s)left for the workers.*Worker unable:\w+ cannot run rare@1: .*rare-shell`)
	coordinator.await("waiting for a worker")
	if err := os.Rename(s.path("away"), s.path("tools")); err != nil {
		t.Fatal(err)
	}
	s.work("--name able")
	coordinator.exits(exitOK)
	if strings.Count(unable.output(), "Cannot run rare@1") != 1 || strings.Count(coordinator.output(), "cannot run") != 1 ||
		strings.Contains(s.content("started"), fmt.Sprintf(" %d\n", unable.Process.Pid)) {
		t.Error("the unable worker should say so once on each side, and take no work")
	}
}

func TestClusterKeepsTwoRunsOnOneServerApart(t *testing.T) {
	s := newSite(t, "hold", "say", "say", "say")
	s.write("double.sh", "#!/bin/sh\nread -r word n\necho $((2 * n))\n")
	first := s.coordinate("set -e sol.sh")
	worker := s.work("-j 2")
	s.awaitStarts(1, 1)
	server := " --server nats://" + s.token() + "@" + s.address
	s.shell("pzl run set --db other.db --kind generic --checker scorer:score.sh --objective max -e double.sh" + server).exits(exitOK)
	s.write("go", "")
	first.exits(exitOK)
	s.wantRows("SELECT run_id, total_score FROM run_summaries", "1,10")
	if got := rowsOf(s.pzl("query", "SELECT run_id, total_score FROM run_summaries", "--db", "other.db", "--format", "csv")); got != "1,20" {
		t.Errorf("the other archive has %s", got)
	}

	worker.signal(syscall.SIGINT).exits(exitInterrupted)
	s.coordinate("set -e sol.sh")
	guest := s.shell("pzl run set -e sol.sh --db other.db" + server)
	guest.await("waiting for a worker")
	guest.signal(syscall.SIGINT).exits(exitInterrupted).await("--resume 2 --server nats://TOKEN@" + s.address)
	if strings.Contains(guest.output()+s.content("other.db"), s.token()) {
		t.Error("the token of the URL was printed or stored")
	}
}

func TestClusterCarriesLargeInputsAndOutputs(t *testing.T) {
	s := newSite(t, "say")
	for i, size := range []int{900 << 10, 5 << 20} {
		text := strings.Repeat("0123456789abcde\n", size/16)
		s.write(fmt.Sprintf("large/%d.in", i), "copy 7\n"+text)
		s.write(fmt.Sprintf("large/%d.ans", i), text+strconv.Itoa(6+i)+"\n")
	}
	s.write("queens.in", s.pzl("gen", "queen", "--count", "10000"))
	s.write("games.in", s.pzl("gen", "tetris-game", "--count", "3", "--pieces", "30"))
	s.write("ones.sh", "#!/bin/sh\necho shared >&2\nawk '$1 != 0 { print 1 }'\n")
	for i, run := range []struct {
		arguments string
		code      int
	}{{"large -e sol.sh", exitFailed}, {"queens.in", exitOK}, {"queens.in -e ones.sh", exitOK}, {"games.in", exitOK}} {
		coordinator := s.coordinate(run.arguments)
		if i == 0 {
			s.work("")
		}
		coordinator.exits(run.code)
		s.wantAsLocal(2*i+1, run.arguments, run.code)
		s.shell(fmt.Sprint("pzl compare ", 2*i+1, 2*i+2, " --fail-on-regression")).exits(exitOK)
	}
	s.wantRows("SELECT verdict FROM run_results WHERE run_id = 1 ORDER BY case_no", "WA / AC")
	s.wantRows("SELECT count(DISTINCT run_id), count(*) FROM run_placements", "2,180")
}

func TestClusterFlagMistakes(t *testing.T) {
	s := newSite(t, "say")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	s.shell("pzl run set -e sol.sh --listen " + taken.Addr().String()).exits(exitSystem).await("address already in use")
	for arguments, message := range map[string]string{
		"run set -e sol.sh --listen 4222":                                 "expected HOST:PORT",
		"run set -e sol.sh --listen 127.0.0.1:0 --server 127.0.0.1:1":     "give one of them",
		"run set -e sol.sh --listen 127.0.0.1:0 --tls-cert a":             "go together",
		"run set -e sol.sh --listen 127.0.0.1:0 --tls-cert a --tls-key b": "no such file",
		"run set -e sol.sh --redeliver-after 5s":                          "goes with --listen",
		"run set -e sol.sh --listen 127.0.0.1:0 --replicas 3":             "goes with --server",
		"run set -e sol.sh --server nats://t@127.0.0.1:1 --replicas 6":    "expected 1 to 5",
		"worker":                             "needs --server",
		"worker --server http://127.0.0.1:1": "expected nats://",
		"worker --server nats://t@127.0.0.1:1 --pin 12":   "64 hexadecimal",
		"worker --server nats://t@127.0.0.1:1 --name a:b": "without a colon",
	} {
		s.shell("pzl " + arguments).exits(exitBadInput).await(message)
	}
	s.wantRows("SELECT count(*) FROM run_summaries", "0")
}
