package program

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pzl/store/model"
)

func shell(t *testing.T, script string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// enterTempDir gives a test a current folder and a cache of its own.
func enterTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(dir)
	t.Setenv("PZL_CACHE", t.TempDir())
	return dir
}

func TestAnOutsideFileIsKeptOrFingerprinted(t *testing.T) {
	const (
		gcc     = "gcc -o {out} {src} "
		archive = "cd lib; gcc -c r.c; ar rc libr.a r.o"
		shared  = "cd lib; gcc -shared -fPIC -o libr.so r.c"
	)
	linked := tree{"src/s.c": "extern int R;" + printR, "lib/r.c": "int R = VALUE;", "lib/flags": "-L ROOT/lib -lr", "lib/outer": "@ROOT/lib/flags"}
	for name, k := range map[string]struct {
		tool, main, variable, build, prepare string
		files                                tree
		isKept                               bool
	}{
		"LIBRARY_PATH":    {"gcc", "s.c", "LIBRARY_PATH", gcc + "-lr", archive, linked, true},
		"-l:":             {"gcc", "s.c", "", gcc + "-L ROOT/lib -l:libr.a", archive, linked, true},
		"-Wl":             {"gcc", "s.c", "", gcc + "-Wl,-LROOT/lib,-lr", archive, linked, false},
		"shared":          {"gcc", "s.c", "", gcc + "-LROOT/lib -Wl,-rpath,ROOT/lib -lr", shared, linked, false},
		"nested response": {"gcc", "s.c", "", gcc + "@ROOT/lib/outer", archive, linked, false},
		"build script": {"gcc", ".", "LIBRARY_PATH", "", archive,
			tree{"src/build": "gcc -o run s.c -lr", "src/s.c": linked["src/s.c"], "lib/r.c": linked["lib/r.c"]}, true},
		"source":        {"sh", "s.sh", "", "", "", tree{"src/s.sh": ". 'ROOT/a lib/a.sh'; echo $R", "a lib/a.sh": ". ROOT/b.sh", "b.sh": "R=VALUE"}, false},
		"second script": {"python3", "s.sh", "", "", "", tree{"src/s.sh": "python3 -B ROOT/lib/z.py", "lib/z.py": "import r\nprint(r.R)", "lib/r.py": "R = VALUE"}, false},
		"inline Python": {"python3", "s.sh", "PYTHONPATH", "", "", tree{"src/s.sh": "python3 -Bc 'import r; print(r.R)'", "lib/r.py": "R = VALUE"}, false},
		"exec":          {"python3", "s.py", "", "", "", tree{"src/s.py": "exec(open('ROOT/r.py').read())\nprint(R)", "r.py": "R = VALUE"}, false},
		"data":          {"sh", "s.sh", "", "", "", tree{"src/s.sh": "cat <ROOT/r.txt", "r.txt": "VALUE"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			need(t, "env")
			need(t, k.tool)
			dir := enterTempDir(t)
			if k.variable != "" {
				t.Setenv(k.variable, filepath.Join(dir, "lib"))
			}
			file, options := filepath.Join("src", k.main), Options{Build: strings.Fields(strings.ReplaceAll(k.build, "ROOT", dir))}
			version := func(value string) *model.Program {
				k.files.fill(t, dir, value)
				shell(t, k.prepare)
				p := kept(t, file, options)
				wantOutput(t, "when new", p, value)
				loaded, err := Load(file, options)
				must(t, err)
				if warnings := warningsOf(t, p); !Unchanged(loaded, p) || strings.Contains(warnings, "cannot be kept") == k.isKept {
					t.Errorf("unchanged: %v; warned %q", Unchanged(loaded, p), warnings)
				}
				return p
			}
			old, next := version("3"), version("4")
			if old.Digest() == next.Digest() {
				t.Error("the digest does not follow the file")
			}
			t.Setenv("PZL_CACHE", t.TempDir())
			if k.isKept {
				wantOutput(t, "with the file changed", old, "3")
			} else if got, err := output(t, old); !errors.Is(err, ErrUnavailable) {
				t.Errorf("the old version gave %q, %v", got, err)
			}
		})
	}
}

func TestAScriptThatReadsNoOutsideFileKeepsItsDigest(t *testing.T) {
	dir := enterTempDir(t)
	for name, language := range map[string]string{"s.sh": executable, "s": executable, "s.py": "python"} {
		tree{"log": "", "s.sh": "# see ROOT/log\ncat /etc/passwd ROOT/absent >> ROOT/log",
			"s": "#!/usr/bin/env python3\nimport sys", "s.py": "open('ROOT/log', 'a').write(str(6 // 2 / 1))"}.fill(t, dir, "")
		data, err := os.ReadFile(name)
		must(t, err)
		released := model.Program{Language: language, Main: name, Files: []model.ProgramFile{{Name: name, Data: data, Executable: language == executable}}}
		if p := kept(t, name, Options{}); p.Digest() != released.Digest() {
			t.Errorf("%s has %v and %v", name, names(p), p.Unkept)
		}
	}
}

func TestAScriptThatNamesAFolderGetsAWarning(t *testing.T) {
	need(t, "sh")
	dir := enterTempDir(t)
	tree{"s.sh": "cd ROOT/lib; sh r.sh", "lib/r.sh": ""}.fill(t, dir, "")
	if warnings := warningsOf(t, kept(t, "s.sh", Options{})); !strings.Contains(warnings, "lib, which is not kept") {
		t.Errorf("warned %q", warnings)
	}
}

func TestACommitsProgramNeverReadsTheWorkTree(t *testing.T) {
	need(t, "git")
	need(t, "python3")
	dir := enterTempDir(t)
	t.Setenv("LIBRARY_PATH", filepath.Join(dir, "lib"))
	files := tree{
		"lib/r.py": "R = VALUE", "lib/r.sh": "R=VALUE", "s.c": "",
		"followed.py": "from sys import path; path.append('ROOT/lib'); from r import R\nprint(R)",
		"computed.py": "import os, sys\nsys.path.append(os.environ['LIB'])",
		"dynamic.py":  "import importlib, sys\nsys.path.append('ROOT/lib')\nimportlib.import_module('r')",
		"late.py":     "import sys\nsys.path.append('ROOT/lib')\nimport newer",
		"sourced.sh":  ". ROOT/lib/r.sh", "folder.sh": "cd ROOT/lib; . ./r.sh",
	}
	files.fill(t, dir, "3")
	shell(t, "git init -q; git add .; git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm first")
	files.fill(t, dir, "4")
	tree{"lib/newer.py": "", "lib/libr.a": ""}.write(t, dir)

	p, _, err := LoadCommit(t.Context(), "HEAD", "followed.py", Options{})
	must(t, err)
	wantOutput(t, "from the commit", p, "3")
	for _, name := range []string{"computed.py", "dynamic.py", "late.py", "sourced.sh", "folder.sh", "s.c"} {
		var options Options
		if name == "s.c" {
			options.Build = strings.Fields("gcc -o {out} {src} -lr")
		}
		if _, _, err := LoadCommit(t.Context(), "HEAD", name, options); err == nil || !strings.Contains(err.Error(), "work tree") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
