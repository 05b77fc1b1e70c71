//go:build unix

package importer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pzl/store"
	"pzl/store/model"
)

const generatedXML = `<problem><judging><testset name="tests"><time-limit>10</time-limit><tests>
	<test method="manual"/>
	<test method="generated" cmd="gen  -n=1 $HOME *"/>
	<test method="generated" cmd="multi 7" from-file="b"/>
	<test method="generated" cmd="multi 7"/>
</tests></testset></judging>
<files><resources><file path="files/words.txt"/></resources><executables>
	<executable><source path="files/gen.sh"/></executable><executable><source path="files/multi.sh"/></executable>
</executables></files>
<assets><checker name="std::wcmp.cpp"/><solutions><solution tag="main"><source path="solutions/m.sh"/></solution></solutions></assets></problem>`

func script(body string) string { return "#!/bin/sh\n" + body + "\n" }

// generatedPackage has its problem.xml changed by pairs of old and new text.
func generatedPackage(changes ...string) tree {
	return tree{
		"problem.xml": strings.NewReplacer(changes...).Replace(generatedXML), "tests/01": "one\n", "files/words.txt": "word\n",
		"files/gen.sh":   script(`echo "$#: $*"`),
		"files/multi.sh": script(`cat words.txt > b; echo "$1" > 4`),
		"solutions/m.sh": script("tr a-z A-Z"),
	}
}

// workshop is an archive, with a temporary folder that must be empty at the end.
type workshop struct {
	*testing.T
	archive *store.Store
	told    []string
}

func newWorkshop(t *testing.T) *workshop {
	t.Helper()
	dir, scratch := t.TempDir(), t.TempDir()
	t.Setenv("PZL_CACHE", filepath.Join(dir, "cache"))
	t.Setenv("TMPDIR", scratch)
	archive, err := store.Open(t.Context(), filepath.Join(dir, "a.db"), store.Options{Create: true})
	must(t, err)
	t.Cleanup(func() {
		must(t, archive.Close())
		if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
			t.Errorf("scratch files are left: %v %v", left, err)
		}
	})
	return &workshop{T: t, archive: archive}
}

func (w *workshop) generate(path string, o ImportOptions) (Imported, error) {
	o.Generate, o.Warn = true, func(message string) { w.told = append(w.told, message) }
	return Import(w.Context(), w.archive, []string{path}, o)
}

// cases spells what a path generates as "input>answer|...".
func (w *workshop) cases(path string, o ImportOptions) string {
	w.Helper()
	imported, err := w.generate(path, o)
	must(w, err)
	var got recorder
	must(w, w.archive.Export(w.Context(), imported.Set, &got, true))
	var spelled []string
	for _, c := range got.cases {
		spelled = append(spelled, strings.TrimSpace(c.input)+">"+strings.TrimSpace(c.answer))
	}
	return strings.Join(spelled, "|")
}

func TestGeneratePolygon(t *testing.T) {
	const want = "one>ONE|3: -n=1 $HOME *>3: -N=1 $HOME *|word>WORD|7>7"
	for name, files := range map[string]tree{
		"plain": generatedPackage(),
		"an answer without its input is not trusted": generatedPackage().with(tree{"tests/02.a": "stale\n"}),
		"named files": generatedPackage("<judging>", `<judging input-file="in.txt" output-file="out.txt">`).with(tree{
			"solutions/m.sh": script("tr a-z A-Z < in.txt > out.txt; echo noise"),
		}),
		"an interactor": generatedPackage("<assets>", `<assets><interactor><source path="files/i.sh"/></interactor>`).with(tree{
			"files/i.sh": script(`cat "$1"; read -r reply; echo "$reply" > "$2"`), "solutions/m.sh": script("head -n 1 | tr a-z A-Z"),
		}),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			wantEqual(t, "cases", w.cases(files.write(t), ImportOptions{}), want)
		})
	}
}

func TestGenerateKeepsWhatIsThere(t *testing.T) {
	files := generatedPackage().with(tree{"tests/01.a": "own\n", "tests/02": "shipped\n", "files/gen.sh": script("exit 1")})
	wantEqual(t, "cases", newWorkshop(t).cases(files.write(t), ImportOptions{}), "one>own|shipped>SHIPPED|word>WORD|7>7")
}

func TestGenerateLargeTestsInAnArchive(t *testing.T) {
	w := newWorkshop(t)
	const size = 2 * model.MaxInMemory
	files := generatedPackage().with(tree{
		"tests/01": strings.Repeat("a", size), "files/gen.sh": script(fmt.Sprintf("head -c %d /dev/zero | tr '\\0' b", size)),
	})
	var stages []string
	got := w.cases(filepath.Join(tree{"p.zip": zipped(t, files.entries("p/"))}.write(t), "p.zip"), ImportOptions{
		Progress: func(stage string, done, total int) {
			stages = append(stages, fmt.Sprintf("%.1s%d/%d", stage, done, total))
		},
	})
	long := func(letter string) string { return strings.Repeat(letter, size) }
	if got != long("a")+">"+long("A")+"|"+long("b")+">"+long("B")+"|word>WORD|7>7" {
		t.Errorf("got %d bytes that start with %.20q", len(got), got)
	}
	wantEqual(t, "progress", strings.Join(stages, " "), "b0/3 b1/3 b2/3 b3/3 g0/2 g1/2 g2/2 s0/4 s1/4 s2/4 s3/4 s4/4")
}

func TestGenerateFailures(t *testing.T) {
	w := newWorkshop(t)
	broken := func(file, body string) tree { return generatedPackage().with(tree{file: script(body)}) }
	for want, files := range map[string]tree{
		`tests/02: the generator command "gen  -n=1 $HOME *" failed: exit code 3` + "\nbad n": broken("files/gen.sh", "echo bad n >&2; exit 3"),
		`tests/02: the generator command "gen  -n=1 $HOME *" failed: it printed nothing`:      broken("files/gen.sh", "true"),
		`tests/03: the generator command "multi 7" failed: it wrote no file called "b"`:       broken("files/multi.sh", "ln -s words.txt b; echo > 4"),
		`tests/03: the main solution solutions/m.sh, on the input from "multi 7", failed`:     broken("solutions/m.sh", "! grep word"),
		"tests/01: the main solution solutions/m.sh failed: exit code 1":                      broken("solutions/m.sh", "! grep one"),
		`lists no executable called "other"`:                                                  generatedPackage(`"gen `, `"other `),
		"generator is missing or malformed":                                                   generatedPackage("files/gen.sh", "files/gen.cpp"),
		"it lacks tests/02, and problem.xml gives no command":                                 generatedPackage(`cmd="gen`, `x="gen`),
		"tags no solution as main":                                                            generatedPackage(`"main"`, `"accepted"`),
		"expected a name inside the generator's folder":                                       generatedPackage(`"b"`, `"../b"`),
		"declares 9 tests, and describes only 4":                                              generatedPackage("<tests>", "<test-count>9</test-count><tests>"),
		"the main solution solutions/m.sh cannot be run":                                      generatedPackage("<assets>", "<assets><interactor/>"),
	} {
		w.wantFailure(files, want)
	}
}

func (w *workshop) wantFailure(files tree, want ...string) {
	w.Helper()
	_, err := w.generate(files.write(w), ImportOptions{})
	wantRefusal(w, err, want...)
	if sets, err := w.archive.Sets(w.Context()); err != nil || len(sets) > 0 {
		w.Errorf("got the sets %v, %v; want none", sets, err)
	}
}

func TestGenerateUnderLimits(t *testing.T) {
	defer func(was model.Limits) { leastMakingLimits = was }(leastMakingLimits)
	leastMakingLimits.Time = 300 * time.Millisecond
	for file, who := range map[string]string{"files/gen.sh": "the generator command", "solutions/m.sh": "the main solution"} {
		t.Run(who, func(t *testing.T) {
			newWorkshop(t).wantFailure(generatedPackage().with(tree{file: script("while :; do :; done")}), who, "time limit")
		})
	}
}

func TestGenerateInterrupted(t *testing.T) {
	w := newWorkshop(t)
	pipe := filepath.Join(t.TempDir(), "started")
	must(t, exec.CommandContext(t.Context(), "mkfifo", pipe).Run())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		defer cancel()
		if started, err := os.Open(pipe); err == nil {
			_, _ = io.ReadAll(started)
			_ = started.Close()
		}
	}()
	files := generatedPackage().with(tree{"files/gen.sh": script("head -c 3000000 /dev/zero; echo > " + pipe + "; exec sleep 600")})
	if _, err := Import(ctx, w.archive, []string{files.write(t)}, ImportOptions{Generate: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestGenerateLibraryChecker(t *testing.T) {
	if _, err := exec.LookPath("g++"); err != nil {
		t.Skip("no C++ compiler")
	}
	w := newWorkshop(t)
	const stdio = "#include <stdio.h>\n"
	files := tree{
		"common/random.h": "#define STEP 10\n",
		"math/p/info.toml": "timelimit = 1.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'r.cpp'\nnumber = 2\n" +
			"[[solutions]]\nname = 'f.cpp'\nfunction = true\n[params]\nN = 1_000\n",
		"math/p/gen/example_00.in": "5\n",
		"math/p/gen/r.cpp":         stdio + "#include \"random.h\"\n#include \"../params.h\"\nint main(int, char** v) { printf(\"%lld\\n\", N + STEP * (*v[1] - '0')); }",
		"math/p/sol/correct.cpp":   stdio + `int main() { int n; scanf("%d", &n); printf("%d\n", -n); }`,
		"math/p/sol/f.cpp":         "int f() { return 1; }", "math/p/grader/grader.cpp": `#include "../params.h"`,
	}
	hashes := func(text string) tree { return files.with(tree{"math/p/hash.json": text}) }
	w.wantFailure(hashes(`{"r_01.in": "00"}`), "hash.json has other hashes for in/r_01.in,")
	w.wantFailure(hashes("{\n\"r_01.in\": 5}"), "hash.json:2: found a JSON number")

	dir := filepath.Join(hashes(fmt.Sprintf(`{"r_01.out": "%x"}`, sha256.Sum256([]byte("-1010\n")))).write(t), "math", "p")
	imported, err := w.generate(dir, ImportOptions{Solutions: true})
	must(t, err)
	wantEqual(t, "pairing", pairsOf(imported.Files), "in/example_00.in=out/example_00.out@example in/r_00.in=out/r_00.out@r in/r_01.in=out/r_01.out@r")
	wantEqual(t, "cases", w.cases(dir, ImportOptions{}), "5>-5|1000>-1000|1010>-1010")
	wantMention(t, w.told, "has no hash to check for in/example_00.in")

	function, err := w.archive.Program(t.Context(), imported.Solutions[1].Engine)
	must(t, err)
	names := []string{function.Main}
	for _, file := range function.Files {
		names = append(names, file.Name)
	}
	wantEqual(t, "a function's main and files", strings.Join(names, " "), "_/f.cpp _/f.cpp _/grader.cpp params.h")
}
