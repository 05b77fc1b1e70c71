package program

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pzl/internal/process"
	"pzl/internal/process/sandboxtest"
	"pzl/store/model"
)

var confined = model.Sandbox{On: true}

// outputIn loads, builds and runs a program as a run would.
func outputIn(t *testing.T, file string, o Options) (string, error) {
	p, err := Load(file, o)
	if err == nil {
		err = Settle(t.Context(), p, o.Sandbox)
	}
	if err != nil {
		return "", err
	}
	runner := process.Runner{Sandbox: o.Sandbox}
	defer runner.Close()
	built, err := Build(t.Context(), &runner, p, model.Limits{})
	if err != nil {
		return "", err
	}
	defer built.Close()
	out, err := built.Run(t.Context(), &runner, built.Spec)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(out.Output.Bytes) + out.Message + string(out.Process.Stderr)), nil
}

func TestSandboxKnowsEveryTool(t *testing.T) {
	for _, l := range languages {
		for _, tool := range l.tools {
			if !slices.Contains(process.Tools, tool) {
				t.Errorf("process.Tools lacks %s", tool)
			}
		}
	}
}

func TestConfinedLanguages(t *testing.T) {
	sandboxtest.Need(t)
	// Go's println needs the least of the standard library, which is compiled afresh.
	const inGo, inRust, inC = `package main; func main() { println("ok") }`, `fn main() { print!("ok") }`, `int puts(const char *);`
	programs := map[string]tree{
		"s.c": {"s.c": `#include "s.h"` + "\nint main() { puts(\"ok\"); }", "s.h": inC}, "s.cpp": {"s.cpp": "#include <cstdio>\nint main() { puts(\"ok\"); }"},
		"s.go": {"s.go": inGo}, "module": {"module/go.mod": "module m\ngo 1.21", "module/main.go": "package main\nfunc main() { println(\"ok\") }"},
		"s.rs":    {"s.rs": inRust},
		"crate":   {"crate/Cargo.toml": "[package]\nname = 'c'\nversion = '0.1.0'", "crate/build.rs": "fn main() {}", "crate/src/main.rs": inRust},
		"S.java":  {"S.java": `class S { public static void main(String[] a) { System.out.print("ok"); } }`},
		"s.py":    {"s.py": "import words; print(words.OK)", "words.py": "OK = 'ok'"},
		"user.py": {"user.py": "import getpass; getpass.getuser(); print('ok')"},
		"T.java": {"T.java": `class T { public static void main(String[] a) throws Exception {
			java.io.File.createTempFile("old", null); java.nio.file.Files.createTempFile("new", null); System.out.print("ok"); } }`},
		"s.js": {"s.js": `require("fs").readFileSync("/dev/stdin"); console.log(require("./words"))`, "words.js": `module.exports = "ok"`},
		"made": {"made/build": "#!/bin/sh\nprintf '#!/bin/sh\\necho ok' > run; chmod +x run"},
	}
	for name, source := range moreLanguages {
		programs[name] = tree{name: source}
	}
	t.Run("all", func(t *testing.T) {
		for name, files := range programs {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				file := filepath.Join(files.write(t, t.TempDir()), name)
				got, err := outputIn(t, file, Options{Sandbox: confined})
				if errors.Is(err, ErrUnavailable) {
					if _, err := outputIn(t, file, Options{}); errors.Is(err, ErrUnavailable) {
						t.Skip(err)
					}
				}
				if got != "ok" {
					t.Errorf("got %q, %v", got, err)
				}
			})
		}
	})
	t.Run("without root", func(t *testing.T) {
		cache, err := CacheDir()
		must(t, err)
		standard := t.TempDir()
		if _, err := os.Stat(filepath.Join(cache, "go-standard")); err == nil {
			must(t, os.CopyFS(filepath.Join(standard, "go-standard"), os.DirFS(filepath.Join(cache, "go-standard"))))
		}
		sandboxtest.AsOrdinaryUser(t, "^TestConfinedLanguages$/all", standard)
	})
}

// Each program is built free first, so the cache has the build that read the answer.
func TestConfinedGetsNoAnswerAndNoOtherProgram(t *testing.T) {
	sandboxtest.Need(t)
	const prints = "\n;int printf(const char *, ...); int main() { printf(\"%d\", answer); }"
	inC := func(include string) string { return "int answer =\n" + include + prints }
	root := realPathIn(hostFS{}, t.TempDir())
	tree{
		"tests/1.ans": "42", "tests/answer.h": "42", "tests/answer.py": "N = 42", "all/1.ans": "42", "all/bob/secret.h": "42",
		"all/bob/sol.c": "int answer = 42" + prints, "all/cy.py": "print(42)", "all/bob/lib.py": "N = 42", "all/ana/other.c": "int answer = 42" + prints,

		"all/ana/relative.c": inC(`#include "../../tests/1.ans"`),
		"all/ana/absolute.c": inC(`#include "` + root + `/tests/answer.h"`),
		"all/ana/macro.c":    inC(`#define F "` + root + "/tests/1.ans\"\n#include F"),
		"all/ana/searched.c": inC(`#include <answer.h>`),
		"all/ana/linked.c":   inC(`#include "link.h"`),
		"all/ana/rival.c":    inC(`#include "../bob/secret.h"`),
		"all/ana/sibling.c":  `#include "other.c"`,
		"all/beside.c":       inC(`#include "1.ans"`),
		"all/below.c":        inC(`#include "bob/secret.h"`),
		"top.c":              inC(`#include "tests/answer.h"`),
		"all/imports.py":     "import cy",
		"all/package.py":     "from bob import lib; print(lib.N)",
		"all/ana/path.py":    "import sys; sys.path.append('" + root + "/tests'); import answer; print(answer.N)",
		"all/ana/names.sh":   "cat " + root + "/tests/1.ans",
		"all/ana/text.rs":    `fn main() { print!(include_str!("../../tests/1.ans")) }`,
		"copies/build":       "#!/bin/sh\nset -e; n=$(cat " + root + "/tests/1.ans); echo \"echo $n\" > run",
		"holds/run":          "#!/bin/sh\ncat ${0%/*}/data",
	}.write(t, root)
	must(t, os.Symlink("../../tests/1.ans", filepath.Join(root, "all/ana/link.h")))
	must(t, os.Symlink("../tests/1.ans", filepath.Join(root, "holds/data")))
	must(t, os.Symlink("../bob/sol.c", filepath.Join(root, "all/ana/same.c")))
	t.Setenv("CPATH", filepath.Join(root, "tests"))
	for _, name := range strings.Fields(`all/ana/relative.c all/ana/absolute.c all/ana/macro.c all/ana/searched.c all/ana/linked.c all/ana/rival.c
		all/ana/sibling.c all/ana/same.c all/beside.c all/below.c top.c all/imports.py all/package.py all/ana/path.py all/ana/names.sh all/ana/text.rs copies holds`) {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(root, name)
			got, err := outputIn(t, file, Options{})
			if errors.Is(err, ErrUnavailable) {
				t.Skip(err)
			} else if got != "42" {
				t.Fatalf("free, it gave %q, %v", got, err)
			}
			o := Options{Sandbox: confined, Tests: []string{filepath.Join(root, "tests")}}
			if strings.HasPrefix(name, "all/") {
				o.Rivals = filepath.Join(root, "all")
			}
			if got, err := outputIn(t, file, o); got == "42" || err != nil && !model.IsInput(err) {
				t.Errorf("confined, it gave %q, %v", got, err)
			}
			o.Sandbox.Read = []string{root}
			if got, err := outputIn(t, file, o); got != "42" {
				t.Errorf("with the folder to read, it gave %q, %v", got, err)
			}
		})
	}
}

func TestAConfinedFolderKeepsItsOwnFilesButNotTheTests(t *testing.T) {
	root := realPathIn(hostFS{}, tree{"go.mod": "module m", "package/sol/run": "", "package/sol/table": "", "package/sol/in/1.ans": ""}.write(t, t.TempDir()))
	for tests, want := range map[string]string{"package": "in/1.ans run table", "package/sol/in": "run table"} {
		p, err := Load(filepath.Join(root, "package/sol"), Options{Sandbox: confined, Tests: []string{filepath.Join(root, tests)}})
		must(t, err)
		if got := strings.Join(names(p), " "); got != want {
			t.Errorf("with the tests in %s, it has %s", tests, got)
		}
	}
}

func TestConfinedCargoSharesNothing(t *testing.T) {
	sandboxtest.Need(t)
	need(t, "cargo")
	cache, home := t.TempDir(), t.TempDir()
	t.Setenv("PZL_CACHE", cache)
	t.Setenv("CARGO_HOME", home)
	tree{"registry/cache/crate": "as fetched", "credentials.toml": ""}.write(t, home)
	dir := tree{
		"Cargo.toml": "[package]\nname = 'c'\nversion = '0.1.0'", "src/main.rs": `fn main() { print!(env!("GOT")) }`,
		"build.rs": `fn main() { let home = "` + home + `"; println!("cargo:rustc-env=GOT={} {} {}",
			std::fs::read(format!("{}/registry/cache/crate", home)).is_ok(), std::fs::read(format!("{}/credentials.toml", home)).is_ok(),
			std::fs::write(format!("{}/registry/cache/crate", home), "changed").is_ok()) }`,
	}.write(t, t.TempDir())
	if got, err := outputIn(t, dir, Options{Sandbox: confined}); got != "true false false" {
		t.Errorf("confined, it gave %q, %v", got, err)
	}
	if _, err := os.Stat(filepath.Join(cache, "projects")); err == nil {
		t.Error("it was built where other versions are")
	}
	if got, err := outputIn(t, dir, Options{}); got != "true true true" {
		t.Errorf("free, it gave %q, %v", got, err)
	}
}

func TestConfinedGoCannotWriteToWhatItBorrows(t *testing.T) {
	sandboxtest.Need(t)
	need(t, "go")
	script := `set -e; set -- "$GOCACHE"/*/*-a; cat "$1" > /dev/null; if true >> "$1"; then echo wrote; fi; exit 1`
	file := filepath.Join(tree{"s.go": "package main\nfunc main() {}"}.write(t, t.TempDir()), "s.go")
	_, err := outputIn(t, file, Options{Sandbox: confined, Build: []string{"sh", "-c", script, "{tool}"}})
	if failed, ok := errors.AsType[*CompileError](err); !ok || !strings.Contains(failed.Output, "-a: Permission denied") || strings.Contains(failed.Output, "wrote") {
		t.Error(err)
	}
}

func TestAKeptVersionIsHeldToTheSandbox(t *testing.T) {
	root := realPathIn(hostFS{}, tree{
		"data/1.ans": "42", "common.h": "", "sols/own.h": "", "sols/own.c": `#include "own.h"`, "sols/shares.c": `#include "../common.h"`,
		"sols/cheats.c": `#include "../data/1.ans"`, "sols/folder/main.c": `#include "table.txt"`, "sols/folder/table.txt": "",
		"sols/climbs/main.c": `#include "../../data/1.ans"`, "sols/links.c": `#include "answer.h"`,
	}.write(t, t.TempDir()))
	must(t, os.Symlink("../data/1.ans", filepath.Join(root, "sols/answer.h")))
	for name, want := range map[string][2]bool{ // whether it passes alone, and as a package's own
		"own.c": {true, true}, "folder": {true, true}, "shares.c": {false, true}, "cheats.c": {false, false}, "climbs": {false, false},
		"links.c": {false, false},
	} {
		origin := filepath.Join(root, "sols", name)
		p, err := Load(origin, Options{})
		must(t, err)
		for i, inPackage := range []bool{false, true} {
			if err := CheckKept(p, origin, inPackage, Options{Sandbox: confined, Tests: []string{root}}); (err == nil) != want[i] {
				t.Errorf("%s, in a package %v: %v", name, inPackage, err)
			}
		}
	}
}

// Or a confined run could not be resumed.
func TestAVersionThatWasGatheredConfinedPassesWhenKept(t *testing.T) {
	root := realPathIn(hostFS{}, tree{"library/a.h": "", "sols/sol.c": `#include "../linked/a.h"`}.write(t, t.TempDir()))
	must(t, os.Symlink("library", filepath.Join(root, "linked")))
	origin, o := filepath.Join(root, "sols/sol.c"), Options{Sandbox: model.Sandbox{On: true, Read: []string{filepath.Join(root, "linked")}}}
	p, err := Load(origin, o)
	must(t, err)
	if err := CheckKept(p, origin, false, o); err != nil || len(p.Files) != 2 {
		t.Errorf("with %v: %v", names(p), err)
	}
}
