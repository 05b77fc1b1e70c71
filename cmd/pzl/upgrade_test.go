//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

func (f folder) releasedArchive() []byte {
	f.t.Helper()
	archive, err := os.ReadFile("testdata/archives/v1.db")
	if err != nil {
		f.t.Fatal(err)
	}
	f.write("pzl.db", string(archive))
	return archive
}

// A limit on the size of files stands in for a full disk: it leaves room for the log's index, and not for the log.
func TestAnUpgradeWithNoRoomLeavesTheOldArchive(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	before := f.releasedArchive()
	limited := exec.Command("sh", "-c", `ulimit -f 80; trap '' XFSZ; exec "$0" run moves`, binary(t))
	limited.Dir = f.dir
	if said, err := limited.CombinedOutput(); exitCode(err) != exitSystem || !bytes.Contains(said, []byte("disk is full")) {
		t.Errorf("%v: %s", err, said)
	}
	if after, _ := os.ReadFile(f.path("pzl.db")); !bytes.Equal(before, after) {
		t.Error("the archive changed")
	}
	f.pzl("verify")
}
