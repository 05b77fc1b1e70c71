package runner_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pzl/engine/runner"
	"pzl/store/model"
)

func TestCheckAsksForAPackageThatAnOlderPzlImported(t *testing.T) {
	archive, _ := echoSet(t, true)
	_, _, err := archive.Import(t.Context(), model.Import{
		Name: "old", Kind: "generic", OwnCheck: model.ReadsTokens, SourceDigest: "old", Declared: model.Settings{Format: "kattis"},
		Fill: func(sink model.CaseSink) error {
			must(t, sink.File(model.File{Name: "data/secret/1.in"}))
			return sink.WholeFile(strings.NewReader("word\n"), strings.NewReader("word\n"))
		},
	})
	must(t, err)
	var finished []string
	report, err := runner.Check(t.Context(), archive, runner.CheckOptions{Target: "old", Engines: []string{"echo"}, Limits: model.Limits{}.WithDefaults(),
		Control: runner.Control{Events: runner.Events{Finished: func(o runner.Outcome) error {
			finished = append(finished, o.Label)
			return nil
		}}}})
	must(t, err)
	var kinds []runner.FlawKind
	for _, flaw := range report.Flaws {
		kinds = append(kinds, flaw.Kind)
	}
	if report.Ready() || !slices.Equal(kinds, []runner.FlawKind{runner.FlawOldImport, runner.FlawStale}) || !slices.Equal(finished, []string{"echo@1"}) {
		t.Errorf("ready: %v, with %v, after %v", report.Ready(), report.Flaws, finished)
	}

	validator := filepath.Join(t.TempDir(), "v.sh")
	must(t, os.WriteFile(validator, []byte("#!/bin/sh\nexit 42\n"), 0o700))
	options := runner.CheckOptions{Target: "old", Engines: []string{"echo"}, Limits: model.Limits{}.WithDefaults()}
	options.Import.Judging.Validators = &[]string{"kattis:" + validator}
	report, err = runner.Check(t.Context(), archive, options)
	must(t, err)
	if !slices.ContainsFunc(report.Flaws, func(f runner.Flaw) bool { return f.Kind == runner.FlawOldImport }) {
		t.Errorf("a given validator hides the old import: %v", report.Flaws)
	}
}
