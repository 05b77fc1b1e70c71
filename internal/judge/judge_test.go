package judge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/program"
	"pzl/store/model"
)

func actor(t testing.TB, role ...string) *model.Program {
	t.Helper()
	self, err := os.Executable()
	must(err)
	p, err := program.Command([]string{self, "act"})
	if err != nil {
		t.Fatal(err)
	}
	p.Args = role
	return p
}

func source(t testing.TB, tool, name, text string) *model.Program {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
	file := filepath.Join(t.TempDir(), name)
	must(os.WriteFile(file, []byte(text), 0o600))
	p, err := program.Load(file, program.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func script(t testing.TB, text string) *model.Program { return source(t, "sh", "script.sh", text) }

func needLinux(t testing.TB) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces this")
	}
}

func open(t testing.TB, task Task) *Judge {
	t.Helper()
	j, err := New(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(j.Close()) })
	return j
}

func run(t testing.TB, j *Judge, batch Batch) []model.Result {
	t.Helper()
	results, err := j.Run(t.Context(), batch)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range batch.Cases {
		if results[i].CaseID != c.ID || results[i].CaseNo != c.No {
			t.Fatalf("result %d is for case %d, id %d", i, results[i].CaseNo, results[i].CaseID)
		}
	}
	return results
}

func text(s string) model.Content { return model.Content{Bytes: []byte(s)} }

func oneCase(input, answer string) Batch {
	return Batch{Cases: []model.Case{{ID: 7, No: 1, Input: text(input), Answer: text(answer), HasAnswer: true}}}
}

// queens is the first n of the 4,096 queen cases, with their answers.
func queens(n int) (batch Batch) {
	for i := range n {
		a, b, c, d := i>>9&7+1, i>>6&7+1, i>>3&7+1, i&7+1
		batch.Cases = append(batch.Cases, model.Case{ID: int64(100 + i), No: int64(i + 1), HasAnswer: true,
			Input: text(fmt.Sprint(a, b, c, d)), Answer: text(fmt.Sprint(queenMoves(a, b, c, d)))})
	}
	return batch
}

func expect(t *testing.T, r model.Result, verdict model.Verdict, message string) {
	t.Helper()
	if r.Verdict != verdict || !strings.Contains(r.Message, message) {
		t.Errorf("case %d: got %v %q, want %v with %q (process %+v)", r.CaseNo, r.Verdict, r.Message, verdict, message, r.Process)
	}
}

func TestBuiltin(t *testing.T) {
	j := open(t, Task{Kind: "queen", Builtin: "queen@1"})
	batch := queens(4096)
	batch.Cases[1].Answer, batch.Cases[2].HasAnswer = text("2"), false
	results := run(t, j, batch)
	run(t, j, Batch{Cases: batch.Cases[100:]}) // must not disturb the first results
	expect(t, results[1], model.WA, "")
	expect(t, results[2], model.Unjudged, "")
	for i, r := range results[3:] {
		if r.Verdict != model.AC || r.Process != nil || r.Time != results[0].Time || !slices.Equal(r.Output.Bytes, batch.Cases[i+3].Answer.Bytes) {
			t.Fatalf("case %d: %+v", r.CaseNo, r)
		}
	}
	if allocations := testing.AllocsPerRun(20, func() { run(t, j, Batch{Cases: batch.Cases[3:]}) }); allocations > 10 {
		t.Errorf("a batch made %v allocations", allocations)
	}
}

type panicky struct{ engine.Puzzle }

func (p panicky) Solve(ctx context.Context, dst, input []byte) ([]byte, error) {
	if string(input) == "1 1 1 2" {
		panic("oops")
	}
	return p.Puzzle.NewSolver(1).Solve(ctx, dst, input)
}

func TestBuiltinThatPanics(t *testing.T) {
	queen, err := registry.Rules("queen")
	must(err)
	label := "panicky@" + strconv.Itoa(len(registry.Engines())) // the test may run several times
	must(registry.RegisterEngine(registry.Engine{
		Name: "panicky", Version: len(registry.Engines()), Kind: "queen", NewSolver: func() engine.Solver { return panicky{queen} },
	}))
	j, err := New(t.Context(), Task{Kind: "queen", Builtin: label})
	must(err)
	results := run(t, j, queens(3))
	expect(t, results[0], model.AC, "")
	expect(t, results[1], model.RE, "panic: oops")
	expect(t, results[2], model.AC, "")
}

func TestRefusals(t *testing.T) {
	cat := actor(t, "cat")
	generic := func(s model.Settings) Task { return Task{Kind: "generic", Program: cat, Settings: s} }
	for _, c := range []struct {
		task        Task
		message     string
		unavailable bool
	}{
		{Task{Kind: "queen", Builtin: "queen@99"}, "no built-in queen@99", true},
		{Task{Kind: "generic", Builtin: "queen@1"}, "no built-in queen@1 for generic", true},
		{Task{Kind: "sudoku", Builtin: "queen@1"}, "sudoku", true},
		{generic(model.Settings{Unsupported: "it is interactive"}), "it is interactive", false},
		{generic(model.Settings{Checker: model.Checker{Method: model.CheckMissing, Reason: "absent"}}), "option Checker", false},
		{generic(model.Settings{Objective: model.Maximise}), "scorer:PATH", false},
	} {
		_, err := New(t.Context(), c.task)
		if !model.IsInput(err) || !strings.Contains(err.Error(), c.message) || errors.Is(err, program.ErrUnavailable) != c.unavailable {
			t.Errorf("want an input error with %q, got %v", c.message, err)
		}
	}
}

func TestBlessingAsksNoChecker(t *testing.T) {
	checker := model.Checker{Method: model.CheckScorer, Program: actor(t, "print", "", "1")}
	j := open(t, Task{Kind: "generic", Program: actor(t, "cat"), Blessing: true, Settings: model.Settings{Checker: checker}})
	r := run(t, j, Batch{Cases: []model.Case{{Input: text("hello")}}})[0]
	if r.Verdict != model.Unjudged || string(r.Output.Bytes) != "hello" {
		t.Errorf("got %+v", r)
	}
}

func TestScores(t *testing.T) {
	scorer := model.Checker{Method: model.CheckScorer, Program: script(t, `echo "Score = $(cat "$2")"`)}
	j := open(t, Task{Kind: "generic", Program: actor(t, "cat"), Settings: model.Settings{Objective: model.Minimise, Checker: scorer}})
	results := run(t, j, Batch{Cases: []model.Case{{Input: text("12")}, {Input: text("0")}}})
	if r := results[0]; r.Verdict != model.AC || !r.HasScore || r.Score != 12 {
		t.Errorf("got %+v", r)
	}
	if r := results[1]; r.Verdict != model.WA || r.HasScore {
		t.Errorf("got %+v", r)
	}

	silent := model.Checker{Method: model.CheckKattis, Program: script(t, "exit 42")}
	j = open(t, Task{Kind: "generic", Program: actor(t, "cat"), Settings: model.Settings{Objective: model.Maximise, Checker: silent}})
	expect(t, run(t, j, oneCase("1", "1"))[0], model.JE, "no score")
}

func TestPuzzleWithCheckerProgram(t *testing.T) {
	checker := model.Checker{Method: model.CheckTestlib, Program: script(t, `cat "$1" "$2" "$3" | tr '\n' /`)}
	j := open(t, Task{Kind: "queen", Builtin: "queen@1", Settings: model.Settings{Checker: checker}})
	r := run(t, j, queens(2))[1]
	expect(t, r, model.AC, "1 1 1 2/0 0 0 0/1/1/")
	if !r.HasScore || r.Score != 1 {
		t.Errorf("the puzzle's own score is lost: %+v", r)
	}
}

func BenchmarkBuiltinQueen(b *testing.B) {
	j, batch := open(b, Task{Kind: "queen", Builtin: "queen@2"}), queens(4096)
	for b.Loop() {
		_, err := j.Run(b.Context(), batch)
		must(err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/4096, "ns/case")
}

func BenchmarkTrivialProcess(b *testing.B) {
	p := source(b, "gcc", "echo.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }")
	j, batch := open(b, Task{Kind: "generic", Program: p}), oneCase("3\n", "3\n")
	var peak int64
	for b.Loop() {
		peak = max(peak, run(b, j, batch)[0].Process.MemoryKB)
	}
	b.ReportMetric(float64(peak), "peak-KB")
}

// shouter is a Go engine for opaque cases.
type shouter struct{}

func (shouter) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	return append(dst, bytes.ToUpper(input)...), nil
}

func TestGoEngineOnOpaqueCases(t *testing.T) {
	e := registry.Engine{Name: "shouter", Version: len(registry.Engines()), Kind: "generic", NewSolver: func() engine.Solver { return shouter{} }}
	must(registry.RegisterEngine(e))
	long, file := strings.Repeat("a\n", model.MaxInMemory), filepath.Join(t.TempDir(), "input")
	must(os.WriteFile(file, []byte(long), 0o600))
	large := oneCase("", strings.ToUpper(long))
	large.Cases[0].Input = model.Content{Large: &model.Large{Size: int64(len(long)), Path: file}}
	for _, checker := range []model.Checker{{}, {Method: model.CheckExact}, {Method: model.CheckTestlib, Program: script(t, `cmp -s "$2" "$3"`)}} {
		j := open(t, Task{Kind: "generic", Builtin: e.Label(), Settings: model.Settings{Checker: checker}})
		expect(t, run(t, j, oneCase("a", "A"))[0], model.AC, "")
		expect(t, run(t, j, oneCase("a", "B"))[0], model.WA, "")
		results := run(t, j, large)
		expect(t, results[0], model.AC, "")
		if kept := results[0].Output; kept.Large == nil || kept.Size() != int64(len(long)) {
			t.Errorf("a large output of %d bytes is not in a file", kept.Size())
		}
		DiscardOutputs(results)
	}
}
