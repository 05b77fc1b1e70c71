//go:build unix

package runner_test

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"pzl/engine/runner"
	"pzl/importer"
	"pzl/internal/text/human"
	"pzl/store/model"
)

func TestCheckTakesNoTimeOutOnABusyMachineForProof(t *testing.T) {
	for message, doubted := range map[string]bool{"over the limit": false, human.BusyMachine: true} {
		archive, _ := echoSet(t, true)
		ctx, dir := t.Context(), t.TempDir()
		must(t, os.CopyFS(dir, fstest.MapFS{
			"problem.yaml":                         {Data: []byte("problem_format_version: 2025-09\nlimits: {time_limit: 2, time_multipliers: {time_limit_to_tle: 1}}")},
			"data/secret/1.in":                     {Data: []byte("word\n")},
			"data/secret/1.ans":                    {Data: []byte("word\n")},
			"submissions/time_limit_exceeded/t.sh": {Data: []byte("#!/bin/sh\ncat\n")},
		}))
		imported, err := importer.Import(ctx, archive, []string{dir}, importer.ImportOptions{Solutions: true})
		must(t, err)
		set := imported.Set
		solutions, err := archive.Solutions(ctx, set)
		must(t, err)
		first, err := archive.Case(ctx, set, 1)
		must(t, err)
		// Load cannot be had to order, so the check takes the time-out over from an earlier run.
		limits := set.Terms().Limits
		recorder, err := archive.StartRun(ctx, model.Run{Revision: set, Engine: solutions[0].Engine, Limits: limits}, false)
		must(t, err)
		must(t, recorder.Record(ctx, [][]model.Result{{{CaseID: first.ID, CaseNo: 1, Verdict: model.TLE, Time: limits.Time, Message: message}}}))
		must(t, recorder.Finish(ctx, model.Complete))

		report, err := runner.Check(ctx, archive, runner.CheckOptions{Target: dir})
		must(t, err)
		flagged := slices.ContainsFunc(report.Flaws, func(f runner.Flaw) bool { return f.Kind == runner.FlawBusyMachine })
		if flagged != doubted || (report.Timing.Fastest == nil) != doubted {
			t.Errorf("%s: the fastest too slow is %v, with %v", message, report.Timing.Fastest, report.Flaws)
		}
	}
}
