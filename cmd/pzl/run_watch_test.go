//go:build linux

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

const watchedRuns = "SELECT engine, status FROM run_summaries ORDER BY run_id"

// newWatchSite has one case in tests/, and no archive.
func newWatchSite(t *testing.T) *site {
	t.Parallel()
	s := &site{folder: newFolder(t)}
	s.write("tests/1.in", "one\n")
	s.write("tests/1.out", "one\n")
	return s
}

// save replaces a file as a careful editor does.
func (s *site) save(name, content string) {
	s.write(".saving", content)
	s.must(os.Rename(s.path(".saving"), s.path(name)))
}

// awaitRounds waits until a watch has come to rest so many times.
func (n *node) awaitRounds(count int) {
	n.site.t.Helper()
	n.site.until("the watch to rest", func() bool { return strings.Count(n.output(), "Watching for changes") >= count })
}

func TestWatchRunsEachSaveAndCancelsWhatIsOutOfDate(t *testing.T) {
	s := newWatchSite(t)
	const stalls = "touch \"$SITE/stalled\"; while :; do sleep 0.05; done\n"
	s.write("sol.sh", "echo two\n")
	n := s.shell("pzl run tests --engine sol.sh --time-limit 100 --watch")
	n.await(`Run 1: sol@1 on tests: 0 of 1 accepted`)
	s.save("sol.sh", "echo two\n")
	s.save("sol.sh", stalls)
	s.until("the second version to stall", func() bool { return fileExists(s.path("stalled")) })
	s.write("sol.sh", "cat\n")
	n.await(`Run 2 is out of date, and was stopped.\nKept sol.sh as sol@3\nRun 3: sol@3 on tests: 1 of 1 accepted.*\n.*Since run 1`)

	s.must(os.Remove(s.path("sol.sh")))
	n.await(`pzl: sol.sh is gone`)
	s.save("sol.sh", "cat\n")
	n.awaitRounds(4)
	if output := n.signal(syscall.SIGINT).exits(exitOK).output(); strings.Contains(output, "--resume") {
		t.Error("it says to resume a run that is out of date")
	}
	s.wantRows(watchedRuns, "sol@1,complete / sol@2,interrupted / sol@3,complete / sol@3,complete")

	s.save("sol.sh", stalls)
	n = s.shell("pzl run tests --engine sol.sh --time-limit 100 --watch")
	s.waitForRows("SELECT status FROM run_summaries WHERE run_id = 5", "running")
	n.signal(syscall.SIGINT).exits(exitInterrupted).await(`pzl run --resume 5`)
	s.pzl("verify")
}

func TestWatchOutlastsCompileErrorsAndFollowsHeaders(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("gcc is not installed")
	}
	s := newWatchSite(t)
	s.write("sol.c", "#include <stdio.h>\n#include \"lib/say.h\"\n#define WORDS \"words.h\"\n#include WORDS\nint main() { SAY(WORD); }\n")
	s.write("words.h", "#define WORD \"two\"\n")
	n := s.shell("pzl run tests --engine sol.c --watch")
	n.await(`(?s)sol.c did not compile.*Watching`)
	s.write("lib/say.h", "#define SAY puts\n")
	n.await(`Run 1: sol@1 on tests: 0 of 1`)
	s.save("words.h", "#define WORD \"one\"\n")
	n.await(`Run 2: sol@2 on tests: 1 of 1`)
}

// The first run names a set "tests" and an engine "sol", which must not then hide the two folders.
func TestWatchKeepsToPathsAndWritesJSON(t *testing.T) {
	s := newWatchSite(t)
	s.write("sol/run", "cat\n")
	s.write("score.sh", "echo Score = 1\n")
	s.pzl("import", "tests", "--set", "first", "--checker", "scorer:score.sh", "--objective", "max")
	n := s.shell("pzl run tests --engine sol --watch --format json > rounds")
	n.awaitRounds(1)
	s.save("sol/added", "")
	n.awaitRounds(2)
	s.save("score.sh", "echo Score = 2\n")
	n.awaitRounds(3)
	n.signal(syscall.SIGINT).exits(exitOK)
	var engines []string
	for rounds := json.NewDecoder(strings.NewReader(s.content("rounds"))); rounds.More(); {
		var outcomes []struct{ Engine string }
		s.must(rounds.Decode(&outcomes))
		engines = append(engines, outcomes[0].Engine)
	}
	if got := strings.Join(engines, " "); got != "sol@1 sol@2 sol@2" {
		t.Errorf("the rounds were of %s", got)
	}
	s.wantRows("SELECT CAST(score AS INT) FROM run_results ORDER BY run_id", "1 / 1 / 2")
}

func TestWatchTakesUpANewSolutionAndNewCases(t *testing.T) {
	s := newWatchSite(t)
	s.write("class/ana.sh", "cat\n")
	n := s.shell("pzl run tests --engines class --watch")
	n.awaitRounds(1)
	s.write("tests/2.in", "two\n")
	s.write("tests/2.out", "two\n")
	s.save("class/bob.sh", "echo one\n")
	n.await(`Run 3: bob@1 on tests: 1 of 2`)
}

func TestWatchKeepsItsWorkers(t *testing.T) {
	s := newSite(t, "plain")
	n := s.coordinate("set --engine sol.sh --watch")
	s.work("")
	n.awaitRounds(1)
	s.save("sol.sh", "echo 7\n")
	n.await(`Run 2: sol@2 on set: 1 of 1 accepted, score 7`)
	if count := strings.Count(n.output(), "Listening on"); count != 1 {
		t.Errorf("it gave its address %d times", count)
	}
}
