package runner_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/engine/runner"
	"pzl/importer"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// solverFunc is a Go engine for generic sets.
type solverFunc func(ctx context.Context, input []byte) ([]byte, error)

func (f solverFunc) Solve(ctx context.Context, dst, input []byte) ([]byte, error) {
	output, err := f(ctx, input)
	return append(dst, output...), err
}

type hookKey struct{}

func TestMain(m *testing.M) {
	for name, solve := range map[string]solverFunc{
		"echo": func(ctx context.Context, input []byte) ([]byte, error) {
			if hook, ok := ctx.Value(hookKey{}).(func(string)); ok {
				hook(strings.TrimSpace(string(input)))
			}
			return input, nil
		},
		"no-threes": func(_ context.Context, input []byte) ([]byte, error) {
			return bytes.ReplaceAll(input, []byte("3"), []byte("0")), nil
		},
	} {
		if err := registry.RegisterEngine(registry.Engine{Name: name, Version: 1, Kind: "generic", NewSolver: func() engine.Solver { return solve }}); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// echoSet writes five cases whose answer is their input, and opens a new archive.
func echoSet(t *testing.T, withAnswers bool) (archive *store.Store, dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "echoes")
	must(t, os.Mkdir(dir, 0o755))
	for n := 1; n <= 5; n++ {
		text := fmt.Appendf(nil, "word%d\n", n)
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(n, ".in")), text, 0o644))
		if withAnswers {
			must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(n, ".out")), text, 0o644))
		}
	}
	archive, remove := temporaryArchive(t.Context())
	t.Cleanup(remove)
	return archive, dir
}

func TestEventsComeInOrder(t *testing.T) {
	archive, dir := echoSet(t, true)
	var events []string
	note := func(event string) { events = append(events, event) }
	outcomes, err := runner.Run(t.Context(), archive, runner.Options{Target: dir, Engines: []string{"echo", "no-threes"}, Control: runner.Control{Events: runner.Events{
		Imported: func(importer.Imported) { note("imported") },
		Chosen:   func(set model.Revision) { note(set.SetName) },
		Started:  func(s runner.Start) { note(fmt.Sprint("start ", s.RunID, " of ", s.Cases)) },
		Finished: func(o runner.Outcome) error { note(fmt.Sprint(o.Label, " ", o.Failed())); return nil },
	}}})
	must(t, err)
	if want := []string{"imported", "echoes", "start 1 of 5", "echo@1 false", "start 2 of 5", "no-threes@1 true"}; !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
	if got := outcomes[1].Run.Tally; got != (model.Tally{model.AC: 4, model.WA: 1}) {
		t.Errorf("no-threes got %v", got)
	}
}

func TestNothingIsToComeAfterASweepsSurvivor(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is an sh script")
	}
	archive, dir := echoSet(t, true)
	for n := 6; n <= 60; n++ {
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(n, ".in")), fmt.Appendln(nil, n), 0o644))
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(n, ".out")), fmt.Appendln(nil, n), 0o644))
	}
	program := filepath.Join(t.TempDir(), "copy.sh")
	must(t, os.WriteFile(program, []byte("head -n $KEEP\n"), 0o644))
	var toCome []bool
	outcomes, err := runner.Run(t.Context(), archive, runner.Options{
		Target: dir, Engines: []string{program}, Params: []runner.Param{{Name: "KEEP", Values: []string{"1", "0"}}}, StopEarly: true,
		Control: runner.Control{Jobs: 1, Events: runner.Events{Started: func(s runner.Start) { toCome = append(toCome, s.MoreToCome) }}},
	})
	must(t, err)
	if outcomes[0].Run.Stopped == "" || slices.Index(toCome, false) != len(toCome)-1 {
		t.Errorf("got %v, and the first to end has %v", toCome, outcomes[0].Run.Tally)
	}
}

func TestACancelledRunResumes(t *testing.T) {
	archive, dir := echoSet(t, true)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = context.WithValue(ctx, hookKey{}, func(input string) {
		if input == "word4" {
			cancel()
		}
	})
	_, err := runner.Run(ctx, archive, runner.Options{Target: dir, Engines: []string{"echo"}, Control: runner.Control{Jobs: 1}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	run, err := archive.Run(t.Context(), 1)
	must(t, err)
	if run.Status != model.Interrupted || run.Tally.Total() < 3 || run.Tally.Total() == 5 {
		t.Fatalf("it was left %s with %v", run.Status, run.Tally)
	}
	var judged []string
	ctx = context.WithValue(t.Context(), hookKey{}, func(input string) { judged = append(judged, input) })
	outcome, err := runner.Resume(ctx, archive, 1, runner.Control{Jobs: 1})
	must(t, err)
	if outcome.Run.Status != model.Complete || outcome.Run.Tally[model.AC] != 5 || int64(len(judged)) != 5-run.Tally.Total() {
		t.Errorf("it ended %s with %v, after judging %q", outcome.Run.Status, outcome.Run.Tally, judged)
	}
}

func TestFailFastThenReuse(t *testing.T) {
	archive, dir := echoSet(t, true)
	options := runner.Options{Target: dir, Engines: []string{"no-threes"}, Control: runner.Control{Jobs: 1, FailFast: true}}
	outcomes, err := runner.Run(t.Context(), archive, options)
	must(t, err)
	if run := outcomes[0].Run; run.Status != model.Partial || run.Tally.Total() != 3 {
		t.Fatalf("it stopped %s with %v", run.Status, run.Tally)
	}
	options.FailFast, options.Reuse = false, true
	outcomes, err = runner.Run(t.Context(), archive, options)
	must(t, err)
	if run := outcomes[0].Run; run.Status != model.Complete || run.Reused != 3 || run.Tally[model.WA] != 1 {
		t.Errorf("it ended %s with %v, %d reused", run.Status, run.Tally, run.Reused)
	}
}

func TestBlessGivesAnswers(t *testing.T) {
	archive, dir := echoSet(t, false)
	imported, err := importer.Import(t.Context(), archive, []string{dir}, importer.ImportOptions{})
	must(t, err)
	blessed, err := runner.Bless(t.Context(), archive, imported.Set, runner.BlessOptions{Engine: "echo"})
	must(t, err)
	outcomes, err := runner.Run(t.Context(), archive, runner.Options{Target: "echoes", Engines: []string{"no-threes"}})
	must(t, err)
	if blessed.Cases != 5 || outcomes[0].Run.Tally != (model.Tally{model.AC: 4, model.WA: 1}) {
		t.Errorf("%d were blessed, and then got %v", blessed.Cases, outcomes[0].Run.Tally)
	}
}

func TestMistakesNameOptionsAndRecordNothing(t *testing.T) {
	archive, dir := echoSet(t, true)
	for want, options := range map[string]runner.Options{
		"option Cases":       {Target: dir, Engines: []string{"echo"}, Cases: "99"},
		"no built-in engine": {Target: dir},
		"solves queen cases": {Target: dir, Engines: []string{"echo", "queen"}},
		"no file or folder":  {Target: "absent"},
	} {
		_, err := runner.Run(t.Context(), archive, options)
		if !model.IsInput(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), " --") {
			t.Errorf("got %v, want an input error with %q and no flag", err, want)
		}
	}
	if runs, err := archive.Runs(t.Context(), model.RunFilter{}); len(runs) > 0 || err != nil {
		t.Errorf("%d runs were recorded: %v", len(runs), err)
	}
}

func TestARunLeavesTheCollectorAlone(t *testing.T) {
	archive, dir := echoSet(t, true)
	defer debug.SetGCPercent(debug.SetGCPercent(77))
	during := 0
	ctx := context.WithValue(t.Context(), hookKey{}, func(string) { during = debug.SetGCPercent(77) })
	_, err := runner.Run(ctx, archive, runner.Options{Target: dir, Engines: []string{"echo"}, Cases: "1"})
	must(t, err)
	if during != 77 {
		t.Errorf("GOGC was %d during the run", during)
	}
}

func TestAnEngineThatEndsItsGoroutineStopsTheRun(t *testing.T) {
	archive, dir := echoSet(t, true)
	ctx := context.WithValue(t.Context(), hookKey{}, func(string) { runtime.Goexit() })
	if _, err := runner.Run(ctx, archive, runner.Options{Target: dir, Engines: []string{"echo"}}); !strings.Contains(fmt.Sprint(err), "Goexit") {
		t.Errorf("got %v", err)
	}
}

func TestAPanicInACallbackLetsGoOfTheRun(t *testing.T) {
	archive, dir := echoSet(t, true)
	options := runner.Options{Target: dir, Engines: []string{"echo"}}
	options.Started = func(runner.Start) { panic("the caller's") }
	func() {
		defer func() { _ = recover() }()
		_, _ = runner.Run(t.Context(), archive, options)
	}()
	if outcome, err := runner.Resume(t.Context(), archive, 1, runner.Control{}); err != nil || outcome.Run.Tally[model.AC] != 5 {
		t.Errorf("got %+v, %v", outcome.Run.Tally, err)
	}
}

func TestTheGateDoubtsANameWhoseNewestVersionHasNotRun(t *testing.T) {
	archive, _ := echoSet(t, false)
	options := runner.Options{Target: "../../examples/queen/sample.in", Engines: []string{"queen@1", "queen@1"}}
	outcomes, err := runner.Run(t.Context(), archive, options)
	must(t, err)
	clearance, err := report.Gate(t.Context(), archive, []model.Run{outcomes[0].Run, outcomes[1].Run}, report.GateOptions{Names: []string{"1", "queen"}})
	if err != nil || len(clearance.Doubts) != 1 || clearance.Doubts[0].Reason != report.NewerNotRun {
		t.Errorf("got %+v, %v", clearance, err)
	}
	options.Limits.Time = -1
	if _, err := runner.Run(t.Context(), archive, options); !model.IsInput(err) {
		t.Errorf("a negative limit gave %v", err)
	}
}

func TestATreeKeepsTheKindOfItsSets(t *testing.T) {
	archive, _ := echoSet(t, false)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../examples/queen")))
	_, err := importer.Import(t.Context(), archive, []string{dir}, importer.ImportOptions{Options: importer.Options{Kind: "generic"}})
	must(t, err)
	must(t, importer.ImportTree(t.Context(), archive, dir, importer.ImportOptions{}, func(_ string, imported importer.Imported, err error) {
		if err != nil || imported.Changed {
			t.Errorf("it became a %s set: %v", imported.Set.Kind, err)
		}
	}))
}
