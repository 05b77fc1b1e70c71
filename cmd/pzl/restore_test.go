//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"

	"pzl/store"
)

func (f folder) refusal(code int, want string, args ...string) {
	f.t.Helper()
	if said := f.finish(f.start(args...), code).stderr.String(); !strings.Contains(said, want) {
		f.t.Errorf("%v: want %q in: %s", args, want, said)
	}
}

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// stalledRun leaves a backup, good.db, from before a live run that has three results in the log.
func (f folder) stalledRun() *job {
	f.gatedSet(4)
	f.pzl("backup", "good.db")
	running := f.start("run", "gated", "--engine", "gate.sh", "-j", "1")
	f.waitForRows("SELECT status, cases FROM run_summaries", "running,3")
	return running
}

func (j *job) kill() {
	_ = j.Process.Kill() // it may have ended
	_ = j.Wait()
}

func TestRestoreKeepsWhatItReplaces(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	running := f.stalledRun()
	f.refusal(exitBadInput, "in use", "restore", "good.db")
	running.kill()

	good, _ := os.ReadFile(f.path("good.db"))
	f.write("bad.db", strings.Replace(string(good), "100000000000", "100000000001", 1))
	f.refusal(exitFailed, "pzl.db was left as it is", "restore", "bad.db")
	f.refusal(exitBadInput, "is the archive itself", "restore", "pzl.db")

	f.must(os.Chmod(f.path("pzl.db"), 0o660))
	aside := regexp.MustCompile(`is now (.*)\.\n`).FindStringSubmatch(f.pzl("restore", "good.db"))[1]
	f.pzl("verify")
	f.wantRows("SELECT count(*), (SELECT count(*) FROM run_summaries) FROM set_cases", "6,0")
	if kept := f.pzl("runs", "--db", aside); !strings.Contains(kept, "3/3") {
		t.Errorf("the old archive has:\n%s", kept)
	}
	if info, err := os.Stat(f.path("pzl.db")); err != nil || info.Mode().Perm() != 0o660 {
		t.Errorf("the archive's mode: %v, %v", info.Mode(), err)
	}
	if after, _ := os.ReadFile(f.path("good.db")); !bytes.Equal(good, after) {
		t.Error("the backup changed")
	}
}

func TestAStaleLogNeverMeetsACopy(t *testing.T) {
	t.Parallel()
	for _, garbled := range []bool{false, true} {
		f := newFolder(t)
		running := f.stalledRun()
		f.must(os.Remove(f.path("pzl.db")))
		f.must(running.Process.Kill())
		_ = running.Wait()
		f.refusal(exitBadInput, "pzl restore", "--db", "good.db", "backup", "pzl.db")
		if garbled {
			f.write("pzl.db", "not a database")
		}
		f.pzl("restore", "good.db")
		f.pzl("verify")
		if logs, _ := filepath.Glob(f.path("pzl.db.replaced-*-wal")); len(logs) != 1 {
			t.Errorf("the logs set aside: %v", logs)
		}
	}
}

func TestAnArchiveMovedDuringARunLosesNothing(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	running := f.stalledRun()
	f.must(os.Rename(f.path("pzl.db"), f.path("moved.db")))
	f.write("open", "")
	said := f.finish(running, exitSystem).stderr.String()
	rescued := regexp.MustCompile(`saved as (.*)\n`).FindStringSubmatch(said)
	if rescued == nil || !strings.Contains(said, "pzl.db was moved") || running.stdout.Len() > 0 {
		t.Fatalf("%s%s", &running.stdout, said)
	}
	if resumed := f.pzl("run", "--resume", "1", "--db", rescued[1]); !strings.Contains(resumed, "6 of 6 accepted") {
		t.Error(resumed)
	}
	f.pzl("verify", "--db", "moved.db")
}

func TestTheNextCommandClearsWhatAKilledOneLeft(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t/1.in", "1\n")
	f.write("stall.sh", "touch '"+f.path("started")+"'; sleep 100\n")
	f.pzl("import", "t")
	f.must(os.Mkdir(f.path("tmp"), 0o755))
	inTemp := func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary(t), args...)
		cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "TMPDIR="+f.path("tmp"))
		return cmd
	}
	blessing := inTemp("bless", "t", "--engine", "stall.sh")
	f.must(blessing.Start())
	f.waitFor("the program to start", func() bool { return fileExists(f.path("started")) })
	(&job{Cmd: blessing}).kill()
	left, _ := filepath.Glob(f.path("tmp/pzl-answers-*"))
	if len(left) != 1 {
		t.Fatalf("the killed bless left %v", left)
	}
	// A killed backup or export leaves its unfinished file under the same mark.
	mark := filepath.Ext(left[0])
	f.write("copy.db"+mark, "half")
	f.write("out/.pzl-export"+mark+"/0.in", "half")
	f.write("old/.pzl-export/0.in", "half")
	f.must(inTemp("import", "t").Run())
	f.pzl("backup", "copy.db")
	f.pzl("export", "t", "out")
	f.pzl("export", "t", "old")
	for _, pattern := range []string{"tmp/*", "*.pzl-*", "*/.pzl-export*"} {
		if left, _ := filepath.Glob(f.path(pattern)); len(left) > 0 {
			t.Errorf("still there: %v", left)
		}
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestABuildWithNoRoomIsNotACompileError(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t/1.in", "1\n")
	f.write("sol/run", "cat\n")
	f.write("sol/build", "'"+f.path("compiler")+"'\n")
	f.write("compiler", "#!/bin/sh\necho 'fatal error: error writing to cc1.s: No space left on device' >&2; exit 1\n")
	f.refusal(exitSystem, "no room to build", "run", "t", "--engine", "sol")
}

func TestANewArchiveKeepsAnOrphanedLog(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.stalledRun().kill()
	f.must(os.Rename(f.path("pzl.db"), f.path("moved.db")))
	said := f.finish(f.start("import", "gated"), exitOK).stderr.String()
	kept := regexp.MustCompile(`is kept as (.*?);`).FindStringSubmatch(said)
	if kept == nil {
		t.Fatal(said)
	}
	f.must(os.Rename(kept[1], f.path("moved.db-wal")))
	if runs := f.pzl("runs", "--db", "moved.db"); !strings.Contains(runs, "3/3") {
		t.Error(runs)
	}
}

func TestAReaderRescuesTheLogThatItKeptOpen(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.queenSet("q", 5)
	f.pzl("import", "q.in")
	reader, err := store.Open(t.Context(), f.path("pzl.db"), store.Options{})
	f.must(err)
	f.pzl("run", "q")
	f.must(os.Rename(f.path("pzl.db"), f.path("moved.db")))
	err = reader.Close()
	rescued, _ := filepath.Glob(f.path("pzl.db.rescued-*"))
	if !errors.Is(err, store.ErrMoved) || len(rescued) != 1 || !strings.Contains(f.pzl("runs", "--db", rescued[0]), "5/5") {
		t.Errorf("got %v, and %v", err, rescued)
	}
}

// Opening the archive as one of the folder's files would drop the run's locks.
func TestAnArchiveAmongTheTestsStaysLocked(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.gatedSet(4)
	f.pzl("backup", "gated/arch")
	running := f.start("run", "./gated", "--engine", "gate.sh", "-j", "1", "--db", "gated/arch")
	f.waitFor("three results", func() bool { return strings.Contains(f.pzl("runs", "--db", "gated/arch"), "3/3") })
	f.refusal(exitBadInput, "in use", "restore", "pzl.db", "--db", "gated/arch")
	f.write("open", "")
	f.finish(running, exitOK)
}

func TestAnOlderArchiveIsNotUpgradedUnderALiveRun(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.releasedArchive()
	db := sqlx.MustOpen("sqlite", f.path("pzl.db"))
	db.MustExec("UPDATE runs SET status = 'running' WHERE id = 1")
	lock := flock.New(f.path("pzl.db-run-1.lock"))
	f.must(errors.Join(db.Close(), lock.Lock()))
	before, _ := os.ReadFile(f.path("pzl.db"))
	f.pzl("runs")
	f.refusal(exitBadInput, "an older pzl is recording", "note", "2", "x")
	f.must(lock.Close())
	f.pzl("verify")
	if after, _ := os.ReadFile(f.path("pzl.db")); !bytes.Equal(before, after) {
		t.Error("the archive changed")
	}
}
