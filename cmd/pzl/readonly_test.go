//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"pzl/store"
)

// Root may write anywhere, so as root the commands run as nobody.
func TestReadOnlyArchive(t *testing.T) {
	t.Parallel()
	for _, modes := range []struct {
		folder, file os.FileMode
		inLog        bool
	}{{0o555, 0o444, false}, {0o555, 0o666, false}, {0o777, 0o444, false}, {0o555, 0o444, true}, {0o555, 0o666, true}} {
		dir, err := os.MkdirTemp("", "pzl-read-only-") // unlike a test's own folder, others can reach it
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = errors.Join(os.Chmod(dir, 0o700), os.RemoveAll(dir)) })
		f := folder{t, dir}
		f.queenSet("cases", 5)
		f.pzl("import", "cases.in")
		if modes.inLog {
			f.runIntoLog("cases")
		} else {
			f.pzl("run", "cases")
		}
		logs, _ := filepath.Glob(f.path("*.db-*"))
		before, _ := os.ReadFile(f.path("pzl.db"))
		// A link shares the binary's bytes but not its private folder. A copy could still be open for writing in another test's fork.
		if err := errors.Join(os.Link(binary(t), f.path("pzl")), os.Chmod(f.path("pzl.db"), modes.file), os.Chmod(dir, modes.folder)); err != nil {
			t.Fatal(err)
		}
		run := func(code int, want string, args ...string) {
			cmd := exec.Command(f.path("pzl"), args...)
			cmd.Dir = dir
			if os.Geteuid() == 0 {
				cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			}
			if said, err := cmd.CombinedOutput(); exitCode(err) != code || !bytes.Contains(said, []byte(want)) {
				t.Errorf("modes %v: %v: %v\n%s", modes, args, err, said)
			}
		}
		run(exitOK, "5/5", "runs")
		run(exitOK, "AC", "show", "cases", "1")
		run(exitOK, "5", "query", "SELECT count(*) FROM run_results")
		run(exitOK, "is ok", "verify")
		run(exitSystem, "read-only", "run", "cases")
		if modes.folder == 0o555 {
			run(exitSystem, "read-only", "import", "cases.in", "--db", "new.db")
		}
		after, _ := os.ReadFile(f.path("pzl.db"))
		if side, _ := filepath.Glob(f.path("*.db-*")); len(side) != len(logs) || !bytes.Equal(before, after) {
			t.Errorf("modes %v: the archive changed, or has side files: %v", modes, side)
		}
	}
}

// runIntoLog leaves a run in the log alone, with no index beside it, as a copy made after a crash has it.
func (f folder) runIntoLog(set string) {
	holder, err := store.Open(f.t.Context(), f.path("pzl.db"), store.Options{})
	f.must(err)
	f.pzl("run", set)
	copying := exec.Command("sh", "-c", "mkdir crashed && cp pzl.db pzl.db-wal crashed")
	copying.Dir = f.dir
	f.must(errors.Join(copying.Run(), holder.Close()))
	f.must(errors.Join(os.Rename(f.path("crashed/pzl.db"), f.path("pzl.db")), os.Rename(f.path("crashed/pzl.db-wal"), f.path("pzl.db-wal"))))
}
