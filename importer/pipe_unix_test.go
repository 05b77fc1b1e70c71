//go:build unix

package importer

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipeIsRefusedUnopened(t *testing.T) {
	for _, name := range []string{"2.in", "1.out", "problem.yaml", "problem.xml"} {
		dir := namedFiles("1.in").write(t)
		must(t, syscall.Mkfifo(filepath.Join(dir, name), 0o666))
		_, err := tryImport(t, dir, Options{})
		wantRefusal(t, err, name, "not a regular file")
		_, err = tryImport(t, filepath.Join(dir, name), Options{})
		wantRefusal(t, err, "pipe")
	}
}
