package judge

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

func judgeOne(t *testing.T, p *model.Program, settings model.Settings, batch Batch) model.Result {
	t.Helper()
	return run(t, open(t, Task{Kind: "generic", Program: p, Settings: settings}), batch)[0]
}

func TestVerdicts(t *testing.T) {
	needLinux(t)
	brief := model.Settings{Limits: model.Limits{Time: 150 * time.Millisecond, Wall: time.Minute}}
	impatient := model.Settings{Limits: model.Limits{Wall: 200 * time.Millisecond}}
	small := model.Settings{Limits: model.Limits{MemoryMB: 256}}
	exact := model.Settings{Checker: model.Checker{Method: model.CheckExact}}
	for _, c := range []struct {
		name     string
		role     []string
		settings model.Settings
		answer   string
		verdict  model.Verdict
		message  string
	}{
		{"loops", []string{"loop"}, brief, "3\n", model.TLE, "CPU time limit of 150ms"},
		{"children loop", []string{"twice", "loop"}, brief, "3\n", model.TLE, "CPU time"},
		{"times out while printing", []string{"flood-and-loop"}, brief, "3\n", model.TLE, "CPU time"},
		{"loops within a long answer", []string{"flood-and-loop"}, brief, strings.Repeat("3\n", 1<<20), model.TLE, "CPU time"},
		{"sleeps", []string{"sleep"}, impatient, "3\n", model.TLE, "wall time"},
		{"fills 800 MB", []string{"fill", "800"}, small, "3\n", model.MLE, "256 MB"},
		{"children fill together", []string{"twice", "fill", "150", "hold"}, small, "3\n", model.MLE, "256 MB"},
		{"only reserves", []string{"reserve"}, small, "3\n", model.AC, ""},
		{"exits 10", []string{"print", "4", "10"}, small, "3\n", model.RE, "exit code 10"},
		{"never reads", []string{"print", `3\n`}, small, "3\n", model.AC, ""},
		{"floods stderr", []string{"flood-stderr"}, small, "3\n", model.AC, ""},
		{"recurses", []string{"recurse"}, model.Settings{}, "3\n", model.AC, ""},
		{"0xFF", []string{"print", `\xff`}, small, "3\n", model.WA, `"\xff"`},
		{"0xFF expected", []string{"print", `\xff`}, small, "\xff\n", model.AC, ""},
		{"trailing space", []string{"print", `3 \n`}, small, "3\n", model.AC, ""},
		{"no newline", []string{"print", "3"}, small, "3\n", model.AC, ""},
		{"trailing space, exact", []string{"print", `3 \n`}, exact, "3\n", model.WA, `expected "3\n", found "3 \n"`},
		{"no newline, exact", []string{"print", "3"}, exact, "3\n", model.WA, `expected "3\n", found "3"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := judgeOne(t, actor(t, c.role...), c.settings, oneCase(strings.Repeat("unread\n", 100_000), c.answer))
			expect(t, r, c.verdict, c.message)
			if c.name == "floods stderr" && (len(r.Process.Stderr) != 4096 || !bytes.HasSuffix(r.Process.Stderr, []byte("the end"))) {
				t.Errorf("kept %d bytes of stderr, not its tail", len(r.Process.Stderr))
			}
		})
	}
}

func TestVerdictsByLanguage(t *testing.T) {
	needLinux(t)
	const (
		cHead    = "#include <stdio.h>\n#include <string.h>\n"
		javaHead = "public class Other { static int d(int n) { return n == 0 ? 0 : d(n - 1) + 1; } public static void main(String[] a) { "
	)
	for _, c := range []struct {
		name, tool, file, source string
		verdict                  model.Verdict
		message                  string
	}{
		{"C null", "gcc", "a.c", cHead + `int main(void) { puts("4"); *(volatile int *)0 = 1; }`, model.RE, "SIGSEGV"},
		{"C fills", "gcc", "a.c", cHead + `char a[800 << 20]; int main(void) { memset(a, 3, sizeof a); printf("%d", a[getchar()]); }`, model.MLE, ""},
		{"C recurses", "gcc", "a.c", cHead + `int d(int n) { volatile char pad[100]; pad[0] = 0; return n ? d(n - 1) + pad[0] : 3; }
			int main(void) { printf("%d", d(1000000)); }`, model.AC, ""},
		{"Java recurses and litters", "javac", "a-1.java", javaHead + `int[][] ring = new int[8][];
			for (int i = 0; i < 4000; i++) ring[i % 8] = new int[50000]; System.out.println(d(1000000) - 999997); } }`, model.AC, ""},
		{"Java fills", "javac", "a.java", javaHead + `java.util.Arrays.fill(new int[200 << 20], 1); } }`, model.MLE, ""},
		{"Python recurses", "python3", "a.py", "def d(n):\n    return d(n - 1) if n else 3\nif __name__ == '__main__':\n    print(d(1000000))", model.AC, ""},
		{"JavaScript exits after much output", "node", "a.js", `console.log(" ".repeat(4 << 20) + 3); process.exit(0)`, model.AC, ""},
		{"JavaScript module", "node", "a.mjs", `import fs from "fs"; fs.writeSync(1, "3")`, model.AC, ""},
		{"JavaScript recurses", "node", "a.js", "const d = n => n ? d(n - 1) + 0 : 3; console.log(d(1000000))", model.AC, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			settings := model.Settings{Limits: model.Limits{MemoryMB: 256}}
			expect(t, judgeOne(t, source(t, c.tool, c.file, c.source), settings, oneCase("1\n", "3\n")), c.verdict, c.message)
		})
	}
}

func TestEndlessOutputKeepsMemoryFlat(t *testing.T) {
	j := open(t, Task{Kind: "generic", Program: actor(t, "flood"), Settings: model.Settings{Limits: model.Limits{OutputMB: 64}}})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r := run(t, j, oneCase("", "3"))[0]
	runtime.ReadMemStats(&after)
	expect(t, r, model.OLE, "64 MB")
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 || len(r.Output.Bytes) != 64<<10 {
		t.Errorf("allocated %d bytes and kept %d", allocated, len(r.Output.Bytes))
	}
}

func TestPeakMemoryIsTheProgramsOwn(t *testing.T) {
	needLinux(t)
	fill(300)
	defer func() { held = nil }()
	ceiling := int64(4 << 10)
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		ceiling = 64 << 10 // the launcher carries the race detector's memory
	}
	if kb := judgeOne(t, script(t, "echo 3"), model.Settings{}, oneCase("", "3")).Process.MemoryKB; kb < 100 || kb > ceiling {
		t.Errorf("a trivial program read %d KB", kb)
	}
	if kb := judgeOne(t, actor(t, "fill", "50"), model.Settings{}, oneCase("", "3")).Process.MemoryKB; kb < 50<<10 || kb > 250<<10 {
		t.Errorf("a program of 50 MB read %d KB", kb)
	}
}

func TestLargeInputAndOutput(t *testing.T) {
	needLinux(t)
	data, file := bytes.Repeat([]byte("12345 \n"), 500_000), filepath.Join(t.TempDir(), "large")
	must(os.WriteFile(file, data, 0o600))
	large := model.Content{Large: &model.Large{Size: int64(len(data)), Path: file}}
	batch := Batch{Cases: []model.Case{{Input: large, Answer: large, HasAnswer: true}}}
	r := judgeOne(t, script(t, "cat; echo spoiled > /dev/stdin"), model.Settings{}, batch)
	expect(t, r, model.AC, "")
	defer os.Remove(r.Output.Large.Path)
	for _, path := range []string{file, r.Output.Large.Path} {
		if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, data) {
			t.Errorf("%s has %d bytes, want %d (%v)", path, len(now), len(data), err)
		}
	}
}

func TestCancelIsAnErrorAndNoVerdict(t *testing.T) {
	for _, task := range []Task{{Kind: "queen", Program: actor(t, "loop")}, {Kind: "queen", Builtin: "queen@1"}} {
		j := open(t, task)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if task.Program == nil {
			<-ctx.Done()
		}
		if results, err := j.Run(ctx, queens(10)); results != nil || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, %v", results, err)
		}
		cancel()
	}
}
