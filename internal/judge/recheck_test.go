package judge

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"pzl/store/model"
)

func TestRecheckJudgesKeptOutputsWithoutTheEngine(t *testing.T) {
	var batch Batch
	for i, input := range []string{"echo 1", "echo 2", "echo 3", "echo 3; yes | head -c 2000000", "echo 3; exit 1"} {
		batch.Cases = append(batch.Cases, model.Case{ID: int64(i), No: int64(i + 1), Input: text("echo [DATA] own=1 >&2; " + input)})
	}
	scoring := func(score string) model.Settings {
		return model.Settings{Objective: model.Maximise,
			Checker: checkerOf(t, model.CheckScorer, `read n < "$2"; echo "[DATA] by = `+score+`"; echo Score = $((`+score+`))`)}
	}
	earlier := run(t, open(t, Task{Kind: "generic", Program: script(t, "sh"), Settings: scoring("n-1")}), batch)
	defer DiscardOutputs(earlier)

	j := open(t, Task{Kind: "generic", Program: &model.Program{Language: "none"}, Settings: scoring("n-2"), Rechecking: true})
	results, err := j.Recheck(t.Context(), batch, earlier)
	must(err)
	for i, score := range []float64{-1, 0, 1, 1} {
		want := earlier[i]
		want.Verdict, want.HasScore, want.Score, want.Message, want.Metrics = model.AC, true, score, "", vars("own=1", "by=n-2")
		if score == 0 {
			want.Verdict, want.HasScore, want.Message = model.WA, false, "Score = 0 marks an invalid output"
		}
		if !reflect.DeepEqual(results[i], want) || earlier[i].Metrics.String() != "own=1 by=n-1" {
			t.Errorf("got %+v, want %+v", results[i], want)
		}
	}
	if results[4].Verdict != model.RE || !reflect.DeepEqual(results[4], earlier[4]) {
		t.Errorf("a crash became %+v", results[4])
	}
	if _, err := os.Stat(results[3].Output.Large.Path); err != nil {
		t.Error(err)
	}
}

func TestRecheckLeavesResultsThatHaveNoOutput(t *testing.T) {
	settings := model.Settings{Protocol: model.Protocol{OutputFile: "a.out"}}
	printedInstead := run(t, open(t, Task{Kind: "generic", Program: script(t, "echo 3"), Settings: settings}), oneCase("", "3"))[0]
	j := open(t, Task{Kind: "generic", Settings: settings, Rechecking: true})
	for _, earlier := range []model.Result{printedInstead, {Verdict: model.JE, Message: "the worker died", Worker: "w:1"}} {
		results, err := j.Recheck(t.Context(), oneCase("", "3"), []model.Result{earlier})
		if err != nil || !reflect.DeepEqual(results[0], earlier) {
			t.Errorf("got %+v, %v", results, err)
		}
	}
}

func TestRecheckRefusesOtherSets(t *testing.T) {
	validator := checkerOf(t, model.CheckKattis, "exit 42")
	for reason, task := range map[string]Task{
		"queen set":   {Kind: "queen"},
		"interactive": {Kind: "generic", Settings: model.Settings{Protocol: model.Protocol{Interactor: validator}}},
		"multi-pass":  {Kind: "generic", Settings: model.Settings{Checker: validator, Protocol: model.Protocol{Passes: 2}}},
	} {
		task.Rechecking = true
		if _, err := New(t.Context(), task); !model.IsInput(err) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}
