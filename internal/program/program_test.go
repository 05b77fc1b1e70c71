package program

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"pzl/internal/process"
	"pzl/store/model"
)

type tree map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) write(t *testing.T, dir string) string {
	for name, text := range files {
		file := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte(text), 0o600))
	}
	return dir
}

func (files tree) load(t *testing.T, name string, o Options) *model.Program {
	t.Helper()
	p, err := Load(filepath.Join(files.write(t, t.TempDir()), name), o)
	must(t, err)
	return p
}

func names(p *model.Program) (names []string) {
	for _, f := range p.Files {
		names = append(names, f.Name)
	}
	return names
}

func need(t *testing.T, tool string) {
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
}

// output builds and runs a program.
func output(t *testing.T, p *model.Program) (string, error) {
	var runner process.Runner
	defer runner.Close()
	built, err := Build(t.Context(), &runner, p, model.Limits{})
	if err != nil {
		return "", err
	}
	defer built.Close()
	o, err := built.Run(t.Context(), &runner, built.Spec)
	return strings.TrimSpace(string(o.Output.Bytes) + o.Message + string(o.Process.Stderr)), err
}

func TestIncludesAreKeptWhereverTheFileLives(t *testing.T) {
	layout := func(dir string) tree {
		return tree{
			dir + "/sol.cpp": "\ufeff#include \"../lib/x.h\"\r\n#include <queue>\r\n # include \"absent.h\"",
			dir + "/queue":   "not a header", dir + "/other.cpp": "",
			"lib/x.h": `#include "y.h"`, "lib/y.h": `#include "x.h"`,
		}
	}
	a, b := layout("a").load(t, "a/sol.cpp", Options{}), layout("b $ª").load(t, "b $ª/sol.cpp", Options{})
	if want := []string{"_/sol.cpp", "lib/x.h", "lib/y.h"}; !slices.Equal(names(a), want) || a.Digest() != b.Digest() {
		t.Errorf("kept %v and %v, want %v with one digest", names(a), names(b), want)
	}
	edited := layout("a")
	edited["lib/y.h"] += "\n"
	if edited.load(t, "a/sol.cpp", Options{}).Digest() == a.Digest() {
		t.Error("editing a header did not change the digest")
	}
}

func TestLoadFS(t *testing.T) {
	fsys := fstest.MapFS{
		"check.cpp":       {Data: []byte("#include <testlib.h>\n#include \"../outside.h\"")},
		"files/testlib.h": {},
		"v/validate.cc":   {Data: []byte(`#include "validate.h"`)},
		"v/validate.h":    {},
		"v/.hidden":       {},
	}
	for name, want := range map[string][]string{"check.cpp": {"check.cpp", "testlib.h"}, "v": {"validate.cc", "validate.h"}} {
		p, err := LoadFS(fsys, name, "files")
		must(t, err)
		if !slices.Equal(names(p), want) || p.Main != want[0] || p.Language != "cpp" {
			t.Errorf("%s: got %s %s of %v", name, p.Language, p.Main, names(p))
		}
	}
}

func TestLoadRefusals(t *testing.T) {
	dir := tree{"notes.txt": "hello", "two/a.c": "int main(){}", "two/b.c": "int main(){}", "empty/.git": ""}.write(t, t.TempDir())
	for name, want := range map[string]string{"absent.c": "absent.c", "notes.txt": "option Exec", "two": "option Folder", "empty": "empty"} {
		if _, err := Load(filepath.Join(dir, name), Options{}); !model.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBuildAndRun(t *testing.T) {
	t.Setenv("PZL_CACHE", filepath.Join(t.TempDir(), "a cache"))
	const c = "#include <stdio.h>\n"
	for _, k := range []struct {
		tool, name string
		options    Options
		files      tree
	}{
		{"gcc", "a/-sol.c", Options{}, tree{"a/-sol.c": c + "#include \"../f.c\"\nint main(void) { puts(f()); }", "f.c": `char *f(void) { return "ok"; }`}},
		{"g++", "d", Options{}, tree{"d/a.cc": c + "const char *f(); int main() { puts(f()); }", "d/f.cc": `const char *f() { return "ok"; }`}},
		{"go", "_my_test.go", Options{}, tree{"_my_test.go": `package main; func main() { print("ok") }`}},
		{"rustc", "my sol.rs", Options{}, tree{"my sol.rs": `mod m; fn main() { print!("{}", m::S) }`, "m.rs": `pub const S: &str = "ok";`}},
		{"javac", "sol.java", Options{}, tree{"sol.java": "package a.b; // public class No \xe9\nclass First { Object o = First.class; }\n" +
			`public final class Yes { static class In { } public static void main(String[] a) { System.out.print("ok"); } }`}},
		{"python3", "s.py", Options{Args: []string{"k"}}, tree{"s.py": "\ufeffimport sys, m\r\nprint(m.S + sys.argv[1])", "m.py": "from p.q import S", "p/q.py": "S = 'o'"}},
		{"node", "s.js", Options{}, tree{"s.js": "console.log(require('./m'))", "m.js": "module.exports = 'ok'"}},
		{"sh", "s", Options{Args: []string{"$x; {src}"}}, tree{"s": "#!/bin/sh\n[ \"$1\" = '$x; {src}' ] && echo ok"}},
		{"sh", "d", Options{}, tree{"d/build": "#!/bin/sh\necho \"cat '$(pwd)/word'\" > run", "d/word": "ok"}},
		{"cat", "s.txt", Options{Exec: []string{"cat", "s.txt"}}, tree{"s.txt": "ok"}},
		{"cp", "s.txt", Options{Build: []string{"cp", "{src}", "{out}"}, Exec: []string{"cat", "{out}"}}, tree{"s.txt": "ok"}},
	} {
		t.Run(k.tool+" "+k.name, func(t *testing.T) {
			need(t, k.tool)
			if got, err := output(t, k.files.load(t, k.name, k.options)); got != "ok" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestRacingBuildsCompileOnceWithoutTheToken(t *testing.T) {
	need(t, "sh")
	t.Setenv("PZL_CACHE", t.TempDir())
	t.Setenv("PZL_TOKEN", "secret")
	log := filepath.Join(t.TempDir(), "log")
	p := tree{"d/build": `echo "[$PZL_TOKEN]" >> '` + log + `'; sleep 0.1; echo echo ok > run`}.load(t, "d", Options{})
	var builds sync.WaitGroup
	for range 4 {
		builds.Go(func() {
			if got, err := output(t, p); got != "ok" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	builds.Wait()
	if got, _ := os.ReadFile(log); string(got) != "[]\n" {
		t.Errorf("the builds logged %q", got)
	}
}

func TestUnusableCacheFallsBack(t *testing.T) {
	need(t, "sh")
	p, temp := tree{"s.sh": "echo ok"}.load(t, "s.sh", Options{}), t.TempDir()
	t.Setenv("PZL_CACHE", filepath.Join(tree{"file": ""}.write(t, t.TempDir()), "file"))
	t.Setenv("TMPDIR", temp)
	got, err := output(t, p)
	if left, _ := os.ReadDir(temp); got != "ok" || len(left) > 0 {
		t.Errorf("got %q, %v, and left %v", got, err, left)
	}
}

func TestBuildFailures(t *testing.T) {
	t.Setenv("PZL_CACHE", t.TempDir())
	_, err := output(t, tree{"a.go": "package main\nfunc main() { nothing() }"}.load(t, "a.go", Options{}))
	if failure, ok := errors.AsType[*CompileError](err); !ok || !model.IsInput(err) || !strings.Contains(failure.Output, "a.go:2") {
		t.Errorf("got %v", err)
	}
	escaping := &model.Program{Language: executable, Main: "../x", Files: []model.ProgramFile{{Name: "../x"}}}
	for want, p := range map[string]*model.Program{
		"outside its folder":   escaping,
		"Windows line endings": tree{"s": "#!/bin/sh\r\necho\r\n"}.load(t, "s", Options{}),
	} {
		if _, err := output(t, p); !model.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	header := make([]byte, 64)
	copy(header, "\x7fELF\x02\x01\x01")
	copy(header[16:], "\x02\x00\x16\x00\x01") // an executable for s390x
	t.Setenv("PATH", t.TempDir())
	for name, text := range (tree{"a.c": "", "script": "#!/usr/bin/env absent\n", "foreign": string(header)}) {
		if _, err := output(t, tree{name: text}.load(t, name, Options{})); !errors.Is(err, ErrUnavailable) || !model.IsInput(err) {
			t.Errorf("%s on %s: got %v", name, runtime.GOARCH, err)
		}
	}
}

func TestCommand(t *testing.T) {
	need(t, "sh")
	t.Chdir(tree{"s.sh": `echo "$1"`, "fast/x": ""}.write(t, t.TempDir()))
	p, err := Command([]string{"sh", "s.sh", "fast"})
	must(t, err)
	if got, err := output(t, p); got != "fast" || p.Kept() {
		t.Errorf("got %q, %v", got, err)
	}
	tree{"s.sh": "echo edited"}.write(t, ".")
	if _, err := output(t, p); !model.IsInput(err) || !strings.Contains(err.Error(), "have changed") {
		t.Errorf("after an edit: %v", err)
	}
}

func TestGitCommit(t *testing.T) {
	need(t, "git")
	dir := tree{"a.c": "1"}.write(t, t.TempDir())
	for _, args := range []string{"init", "add a.c", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -m first"} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, out)
		}
	}
	tree{"new.c": ""}.write(t, dir)
	clean, untracked := GitCommit(filepath.Join(dir, "a.c")), GitCommit(filepath.Join(dir, "new.c"))
	tree{"a.c": "22"}.write(t, dir)
	if edited := GitCommit(filepath.Join(dir, "a.c")); len(clean) < 40 || edited != clean+"-dirty" || untracked != edited {
		t.Errorf("clean %q, edited %q, untracked %q", clean, edited, untracked)
	}
}
