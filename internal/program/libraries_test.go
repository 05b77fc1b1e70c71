package program

import (
	"bytes"
	"encoding/gob"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pzl/internal/process"
	"pzl/store/model"
)

// kept is a program as a worker gets it.
func kept(t *testing.T, file string, o Options) (stored *model.Program) {
	t.Helper()
	p, err := Load(file, o)
	must(t, err)
	must(t, Settle(t.Context(), p, model.Sandbox{}))
	var sent bytes.Buffer
	must(t, gob.NewEncoder(&sent).Encode(p))
	must(t, gob.NewDecoder(&sent).Decode(&stored))
	if stored.Digest() != p.Digest() {
		t.Error("the program changed on its way")
	}
	return stored
}

func wantOutput(t *testing.T, when string, p *model.Program, want string) {
	t.Helper()
	if got, err := output(t, p); got != want {
		t.Errorf("%s: got %q, %v, want %q; kept %v", when, got, err, want, names(p))
	}
}

func warningsOf(t *testing.T, p *model.Program) string {
	t.Helper()
	var warnings []string
	must(t, Try(t.Context(), p, model.Sandbox{}, func(warning string) { warnings = append(warnings, warning) }))
	return strings.Join(warnings, "\n")
}

// fill writes the files into dir, which stands for ROOT in them, with a value for VALUE.
func (files tree) fill(t *testing.T, dir, value string) {
	for name, text := range files {
		tree{name: strings.NewReplacer("ROOT", dir, "VALUE", value).Replace(text)}.write(t, dir)
	}
}

const printR = "\n#include <stdio.h>\nint main(void) { printf(\"%d\", R); }"

func TestALibraryIsPartOfTheVersion(t *testing.T) {
	need(t, "env")
	c := func(main string) tree {
		return tree{"src/s.c": main + printR, "lib/r.h": `#include "deep/v.h"`, "lib/deep/v.h": "#define R VALUE"}
	}
	python := func(main string) tree {
		return tree{"src/s.py": "import os, sys\n" + main + "\nimport r\nprint(r.R)", "lib/r.py": "from deep.v import R", "lib/deep/v.py": "R = VALUE"}
	}
	const gcc = "gcc -o {out} {src} "
	for name, k := range map[string]struct {
		tool, main, variable, build string
		files                       tree
	}{
		"CPATH":             {"gcc", "s.c", "CPATH", "", c("#include <r.h>")},
		"C_INCLUDE_PATH":    {"gcc", "s.c", "C_INCLUDE_PATH", "", c(`#include "r.h"`)},
		"macro":             {"gcc", "s.c", "CPATH", "", c("#define H <r.h>\n#include H")},
		"absolute":          {"gcc", "s.c", "", "", c("#include <ROOT/lib/r.h>")},
		"absolute -I":       {"gcc", "s.c", "", gcc + "-I ROOT/lib", c("#include <r.h>")},
		"relative -I":       {"gcc", "s.c", "", gcc + "-I../lib", c("#include <r.h>")},
		"-I from here":      {"gcc", "s.c", "", gcc + "-Ilib", c("#include <r.h>")},
		"macro and -I":      {"gcc", "s.c", "", gcc + "-I../lib", c("#define H <r.h>\n#include H")},
		"-include":          {"gcc", "s.c", "", gcc + "-include ROOT/lib/r.h", c("")},
		"extra source":      {"gcc", "s.c", "", gcc + "ROOT/lib/r.c", tree{"src/s.c": "extern int R;" + printR, "lib/r.c": "#include \"v.h\"\nint R = V;", "lib/v.h": "#define V VALUE"}},
		"included source":   {"gcc", "s.c", "CPATH", "", tree{"src/s.c": "#include <r.c>" + printR, "lib/r.c": "int R = VALUE;"}},
		"build script":      {"gcc", ".", "CPATH", "", tree{"src/build": "#!/bin/sh\ngcc -o run s.c", "src/s.c": "#define H <r.h>\n#include H" + printR, "lib/r.h": "#define R VALUE"}},
		"no extension":      {"g++", "s.cc", "CPLUS_INCLUDE_PATH", "", tree{"src/s.cc": "#include <mine>" + printR, "lib/mine": "#define R VALUE"}},
		"PYTHONPATH":        {"python3", "s.py", "PYTHONPATH", "", python("")},
		"sys.path":          {"python3", "s.py", "", "", python("LIB = 'ROOT/lib'\nsys.path.insert(0, LIB)")},
		"relative path":     {"python3", "s.py", "", "", python("sys.path.append('../lib')")},
		"path by __file__":  {"python3", "s.py", "", "", python("sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), '..', 'lib'))")},
		"pathlib":           {"python3", "s.py", "", "", python("from pathlib import Path\nsys.path.append(str(Path(__file__).resolve().parents[1] / 'lib'))")},
		"from sys import":   {"python3", "s.py", "", "", python("from sys import path; path.append('ROOT/lib')")},
		"import *":          {"python3", "s.py", "", "", python("from sys import *\npath.append('ROOT/lib')\ndef f(path, v): path.append(v)")},
		"sys as":            {"python3", "s.py", "", "", python("import sys as s\ns.path.extend(['x', 'ROOT/lib'])")},
		"sys.path +=":       {"python3", "s.py", "", "", python("sys.path += [\n'ROOT/lib',\n]")},
		"sys.path =":        {"python3", "s.py", "", "", python("sys.path = ['ROOT/lib'] + sys.path")},
		"addsitedir":        {"python3", "s.py", "", "", python("import site\nsite.addsitedir('ROOT/lib')")},
		"#!python3":         {"python3", "s", "PYTHONPATH", "", tree{"src/s": "#!/usr/bin/env python3\nimport r\nprint(r.R)", "lib/r.py": "R = VALUE"}},
		"#!node":            {"node", "s", "NODE_PATH", "", tree{"src/s": "#!/usr/bin/env node\nconsole.log(require('r'))", "lib/r.js": "module.exports = VALUE"}},
		"response file":     {"gcc", "s.c", "", gcc + "@ROOT/lib/flags", tree{"src/s.c": printR, "lib/flags": "-DR=VALUE"}},
		"relative response": {"gcc", "s.c", "", gcc + "@lib/flags", tree{"src/s.c": printR, "lib/flags": "-DR=VALUE"}},
		"NODE_PATH":         {"node", "s.js", "NODE_PATH", "", tree{"src/s.js": "console.log(require('r'))", "lib/r.js": "module.exports = VALUE"}},
		"absolute require":  {"node", "s.js", "", "", tree{"src/s.js": "console.log(require('ROOT/lib/r'))", "lib/r.js": "module.exports = VALUE"}},
		"Rust": {"rustc", "s.rs", "", "", tree{"src/s.rs": `#[path = "ROOT/lib/r.rs"] mod r; fn main() { print!("{}", r::R) }`,
			"lib/r.rs": `pub const R: i32 = include!("ROOT/lib/v");`, "lib/v": "VALUE"}},
		"CLASSPATH": {"javac", "S.java", "CLASSPATH", "", tree{"src/S.java": "import my.*; class S { public static void main(String[] a) { System.out.print(R.get()); } }",
			"lib/my/R.java": "package my; public class R { public static int get() { return VALUE; } }"}},
	} {
		t.Run(name, func(t *testing.T) {
			need(t, k.tool)
			dir, err := filepath.EvalSymlinks(t.TempDir())
			must(t, err)
			t.Chdir(dir)
			t.Setenv("PZL_CACHE", filepath.Join(t.TempDir(), "a cache"))
			if k.variable != "" {
				t.Setenv(k.variable, filepath.Join(dir, "lib"))
			}
			version := func(value string) *model.Program {
				k.files.fill(t, dir, value)
				return kept(t, filepath.Join("src", k.main), Options{Build: strings.Fields(strings.ReplaceAll(k.build, "ROOT", dir))})
			}
			old, next := version("3"), version("4")
			if old.Digest() == next.Digest() || version("4").Digest() != next.Digest() {
				t.Error("the digest does not follow the library")
			}
			wantOutput(t, "the new version", next, "4")
			t.Setenv("PZL_CACHE", t.TempDir())
			wantOutput(t, "with the library changed", old, "3")
			must(t, os.RemoveAll("lib"))
			if k.variable != "" {
				must(t, os.Unsetenv(k.variable))
			}
			t.Setenv("PZL_CACHE", t.TempDir())
			wantOutput(t, "with the library gone", old, "3")
			if warnings := warningsOf(t, old); warnings != "" {
				t.Errorf("warned: %s", warnings)
			}
		})
	}
}

func TestSettlingCompilesOnceAndDropsWhatWasNotRead(t *testing.T) {
	need(t, "gcc")
	gcc, _ := exec.LookPath("gcc")
	dir := t.TempDir()
	tree{"bin/gcc": "#!/bin/sh\necho >> 'ROOT/log'; exec " + gcc + ` "$@"`, "lib/debug.h": "",
		"src/s.c": "#ifdef LOCAL\n#include <debug.h>\n#endif\n#define R 3" + printR}.fill(t, dir, "")
	must(t, os.Chmod(filepath.Join(dir, "bin/gcc"), 0o700))
	t.Setenv("PATH", filepath.Join(dir, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("PZL_CACHE", t.TempDir())
	t.Setenv("CPATH", filepath.Join(dir, "lib"))
	for range 2 {
		p := kept(t, filepath.Join(dir, "src/s.c"), Options{})
		wantOutput(t, "settled", p, "3")
		// These are all the fields that an earlier release hashed.
		plain := model.Program{Language: "c", Main: "s.c", Files: []model.ProgramFile{{Name: "s.c", Data: p.Files[0].Data}}}
		loaded, err := Load(filepath.Join(dir, "src/s.c"), Options{})
		must(t, err)
		if p.Digest() != plain.Digest() || !Unchanged(loaded, p) {
			t.Errorf("kept %v, %v", names(p), p.Search)
		}
	}
	if log, _ := os.ReadFile(filepath.Join(dir, "log")); len(log) != 1 {
		t.Errorf("compiled %d times", len(log))
	}
}

func TestAFileThatCannotBeKeptIsFingerprinted(t *testing.T) {
	need(t, "gcc")
	t.Setenv("PZL_CACHE", t.TempDir())
	dir := t.TempDir()
	files := tree{"src/build": "#!/bin/sh\ngcc -I'ROOT/lib' -o run s.c", "src/s.c": "#include <r.h>" + printR, "lib/r.h": "#define R VALUE"}
	files.fill(t, dir, "3")
	old := kept(t, filepath.Join(dir, "src"), Options{})
	if warnings := warningsOf(t, old); !strings.Contains(warnings, "r.h, which cannot be kept") {
		t.Errorf("warned %q", warnings)
	}
	files.fill(t, dir, "4")
	wantOutput(t, "edited", kept(t, filepath.Join(dir, "src"), Options{}), "4")
	if _, err := output(t, old); !errors.Is(err, ErrUnavailable) {
		t.Errorf("the old version: %v", err)
	}
}

func TestAVersionKeptWithoutItsLibraryRunsWithAWarning(t *testing.T) {
	need(t, "gcc")
	t.Setenv("PZL_CACHE", t.TempDir())
	p, lib := tree{"s.c": "#include <r.h>" + printR}.load(t, "s.c", Options{}), t.TempDir()
	forgetOrigin(p)
	t.Setenv("CPATH", lib)
	for _, value := range []string{"3", "4"} {
		tree{"r.h": "#define R VALUE"}.fill(t, lib, value)
		wantOutput(t, "from CPATH", p, value)
	}
	if warnings := warningsOf(t, p); !strings.Contains(warnings, "r.h, which is not kept") {
		t.Errorf("warned %q", warnings)
	}
}

func TestWhatCannotBeKnownIsSaid(t *testing.T) {
	need(t, "python3")
	t.Setenv("PZL_CACHE", t.TempDir())
	data := filepath.Join(tree{"data": ""}.write(t, t.TempDir()), "data")
	for want, p := range map[string]*model.Program{
		"changes sys.path":  tree{"s.py": "import os, sys\nsys.path.append(os.environ['LIB'])"}.load(t, "s.py", Options{}),
		"works out what":    tree{"s.py": "import importlib\nimportlib.import_module(input())"}.load(t, "s.py", Options{}),
		"does not say":      tree{"s.txt": "#!/bin/sh"}.load(t, "s.txt", Options{Build: []string{"cp", "{src}", "{out}"}}),
		"its command names": tree{"s.txt": ""}.load(t, "s.txt", Options{Exec: []string{"cat", data}}),
	} {
		if warnings := warningsOf(t, p); !strings.Contains(warnings, want) {
			t.Errorf("warned %q, want %q", warnings, want)
		}
	}
}

func TestWritingBesideItselfReachesNoOtherProcess(t *testing.T) {
	need(t, "sh")
	cache := t.TempDir()
	t.Setenv("PZL_CACHE", cache)
	const vandal = `cat word; ls; echo bad > word; touch new`
	for _, files := range []tree{
		{"d/run": `cd "$(dirname "$0")"; ` + vandal, "d/build": "", "d/word": "ok\n"},
		{"d/build": `echo "cd '$(pwd)'; ` + vandal + `" > run`, "d/word": "ok\n"},
	} {
		for range 2 {
			var runner process.Runner
			built, err := Build(t.Context(), &runner, files.load(t, "d", Options{}), model.Limits{})
			must(t, err)
			for range 3 {
				o, err := built.Run(t.Context(), &runner, built.Spec)
				if got := string(o.Output.Bytes); got != "ok\nbuild\nrun\nword\n" {
					t.Errorf("got %q, %v", got, err)
				}
			}
			must(t, errors.Join(built.Close(), runner.Close()))
		}
	}
	if left, _ := os.ReadDir(filepath.Join(cache, "running")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestADamagedBuildIsMadeAgain(t *testing.T) {
	need(t, "gcc")
	cache := t.TempDir()
	t.Setenv("PZL_CACHE", cache)
	p := tree{"s.c": "#define R 3" + printR}.load(t, "s.c", Options{})
	wantOutput(t, "new", p, "3")
	found, _ := filepath.Glob(filepath.Join(cache, "builds/*/program*"))
	for name, damage := range map[string]func() error{
		"truncated": func() error { return os.Truncate(found[0], 100) },
		"replaced":  func() error { return os.WriteFile(found[0], []byte("#!/bin/sh\necho 4"), 0o700) },
		"removed":   func() error { return os.Remove(found[0]) },
	} {
		must(t, damage())
		wantOutput(t, name, p, "3")
	}
}

func TestACommandReplacedInMidRunGivesNoOutcome(t *testing.T) {
	need(t, "sh")
	t.Chdir(tree{"s.sh": `echo 'echo other' > "$0.new"; mv "$0.new" "$0"`}.write(t, t.TempDir()))
	p, err := Command([]string{"sh", "s.sh"})
	must(t, err)
	var runner process.Runner
	defer runner.Close()
	built, err := Build(t.Context(), &runner, p, model.Limits{})
	must(t, err)
	for range 2 {
		if _, err := built.Run(t.Context(), &runner, built.Spec); !errors.Is(err, ErrUnavailable) {
			t.Errorf("got %v", err)
		}
	}
}
