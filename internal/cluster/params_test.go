package cluster

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/store/model"
)

func TestOneWorkerGivesEachRunItsParamsAndReturnsTheMetrics(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	s, c, _ := embedded(t, time.Minute)
	startWorker(t, s.Access, 1)
	p := must(program.Command([]string{"sh", "-c", `echo "[DATA] got = $T/$0/$PZL_SEED" >&2; echo 1`, "{T}"}))
	for _, given := range []struct {
		value string
		seed  int
	}{{"a", 1}, {"b", 1}, {"b", 2}} {
		run := c.NewRun(judge.Task{Kind: "generic", Engine: "sol@1", Program: p, Params: model.Vars{{Name: "T", Value: given.value}}, Seed: given.seed})
		execute(t, run, 1, func(j judge.Judged) {
			wantAccepted(t)(j)
			if got, want := j.Results[0].Metrics.String(), fmt.Sprintf("got=%s/%[1]s/%d", given.value, given.seed); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
		run.Close(t.Context())
	}
}
