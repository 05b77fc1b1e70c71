package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"

	"pzl/internal/text/human"
)

// sweptRun is what is needed of a row of pzl run's JSON.
type sweptRun struct {
	Cases  int64             `json:"cases"`
	Params map[string]string `json:"params"`
}

func (b *bench) sweep() {
	const work = "A sweep of 16 combinations on `examples/round` with `--stop-early`, case runs beside the full sweep"
	if !b.have("gcc", work) || !b.have("python3", work) {
		return
	}
	must(os.CopyFS(b.path("round"), os.DirFS("examples/round")))
	b.exec("python3", "round/gen.py", "round/in")
	sweep := func(archive string, flags ...string) (best sweptRun, caseRuns int64) {
		var runs []sweptRun
		must(json.Unmarshal([]byte(b.on(archive, append([]string{"run", "round/in", "--checker", "scorer:round/score.c", "--objective", "min", "--rank-by", "relative",
			"--engine", "round/solve.c", "--param", "T=0.01,0.1,0.5,2", "--param", "NEAR=3,8,20,50", "--format", "json"}, flags...)...).stdout), &runs))
		for _, run := range runs {
			caseRuns += run.Cases
		}
		return runs[0], caseRuns
	}
	best, all := sweep("full.db")
	found, some := sweep("raced.db", "--stop-early")
	ratio := float64(some) / float64(all)
	b.row(work, human.Count(some), human.Count(all), human.Ratio(ratio), "at most 0.333×", 3*some <= all)
	words := func(run sweptRun) string { return fmt.Sprintf("T=%s NEAR=%s", run.Params["T"], run.Params["NEAR"]) }
	b.row("The best combination of each", words(found), words(best), "", "the same", maps.Equal(found.Params, best.Params))
}
