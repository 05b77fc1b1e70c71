package program

import (
	"os"
	"path/filepath"
	"testing"

	"pzl/store/model"
)

// changes counts what a watcher reports until it has had time to settle.
func changes(w *Watcher) (count int) {
	for range 4 {
		if w.Changed() {
			count++
		}
	}
	return count
}

func TestAWatcherSeesWhatMakesAnotherProgram(t *testing.T) {
	const source = "#include \"lib/a.h\"\n#include \"lib/later.h\"\nint main() {}"
	for _, c := range []struct {
		what, target string
		saved        tree
		want         int
	}{
		{"the main file", "p/main.c", tree{"p/main.c": source + "\n"}, 1},
		{"a header", "p/main.c", tree{"p/lib/a.h": "int other;"}, 1},
		{"a header that was missing", "p/main.c", tree{"p/lib/later.h": ""}, 1},
		{"the same content", "p/main.c", tree{"p/main.c": source}, 0},
		{"a neighbour", "p/main.c", tree{"p/notes.txt": "x"}, 0},
		{"a file in a new folder", "p", tree{"p/lib/deep/b.h": ""}, 1},
		{"an editor's own files", "p", tree{"p/.main.c.swp": "x", "p/main.c~": "x"}, 0},
	} {
		dir := tree{"p/main.c": source, "p/lib/a.h": "int a;"}.write(t, t.TempDir())
		w := NewWatcher(filepath.Join(dir, c.target), Options{})
		for name, text := range c.saved { // by renaming, which shows however coarse the clock is
			tree{"saved": text}.write(t, dir)
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			must(t, os.Rename(filepath.Join(dir, "saved"), filepath.Join(dir, name)))
		}
		if got := changes(w); got != c.want {
			t.Errorf("%s: %d changes, want %d", c.what, got, c.want)
		}
	}
}

func TestAWatcherKnowsAProjectFromWhatItIgnores(t *testing.T) {
	for manifest, files := range map[string]tree{
		"go.mod":     {"go.mod": "module p\n", "main.go": "package main\nfunc main() {}"},
		"Cargo.toml": {"Cargo.toml": "[package]\nname = \"p\"\nversion = \"0.1.0\"\n", "src/main.rs": "fn main() {}"},
	} {
		files[".gitignore"] = "target\n"
		dir := files.write(t, t.TempDir())
		w := NewWatcher(dir, Options{})
		tree{"target/built": "x"}.write(t, dir)
		if changes(w) != 0 {
			t.Errorf("%s: a build by hand is a change", manifest)
		}
		tree{manifest: files[manifest] + "\n"}.write(t, dir)
		if changes(w) != 1 {
			t.Errorf("%s: an edit of it is not one change", manifest)
		}
	}
}

func TestAWatcherWaitsForASaveToEnd(t *testing.T) {
	files := tree{"a.py": "print(1)"}
	dir := files.write(t, t.TempDir())
	w := NewWatcher(filepath.Join(dir, "a.py"), Options{})
	must(t, os.Remove(filepath.Join(dir, "a.py")))
	if w.Changed() {
		t.Error("a file that is gone for a moment is a change")
	}
	files.write(t, dir)
	if changes(w) != 0 {
		t.Error("the same content is a change")
	}
	must(t, os.Remove(filepath.Join(dir, "a.py")))
	if changes(w) != 1 {
		t.Error("a file that stays away is not one change")
	}
}

func TestAWatcherFollowsWhatTheCompilerRead(t *testing.T) {
	dir := tree{"p/a.c": "#define LIB \"../lib.h\"\n#include LIB", "lib.h": "1"}.write(t, t.TempDir())
	w := NewWatcher(filepath.Join(dir, "p/a.c"), Options{})
	w.Follow(&model.Program{Main: "_/a.c", Files: []model.ProgramFile{{Name: "_/a.c"}, {Name: "lib.h"}}})
	if changes(w) != 0 {
		t.Error("following a file is a change")
	}
	tree{"lib.h": "22"}.write(t, dir)
	if changes(w) != 1 {
		t.Error("its new content is not one change")
	}
}
