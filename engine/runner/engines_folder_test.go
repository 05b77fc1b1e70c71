package runner

import (
	"os"
	"slices"
	"testing"

	"pzl/internal/program"
	"testing/fstest"
)

func TestFilesWithOneMainAreOneSolution(t *testing.T) {
	start, helper := &fstest.MapFile{Data: []byte("class M { void main() {} }")}, &fstest.MapFile{Data: []byte("class H {}")}
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"ana/Main.java": start, "ana/H.java": helper, "ana/I.java": helper,
		"bob/Main.java": start, "bob/Slow.java": start,
	})
	if err != nil {
		t.Fatal(err)
	}
	entries, unreadable, err := enginesInFolder(t.Context(), nil, dir, program.Options{})
	var names []string
	for _, entry := range entries {
		names = append(names, entry.pending.Names[0])
	}
	if want := []string{"ana", "bob/Main", "bob/Slow"}; !slices.Equal(names, want) || unreadable != nil || err != nil {
		t.Errorf("got %v, %v, %v; want %v", names, unreadable, err, want)
	}
}
