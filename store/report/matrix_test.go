package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

// letters makes the set's cases of some letters.
func (a archive) letters(inputs string, settings model.Settings) model.Revision {
	set, _, err := a.Import(a.t.Context(), model.Import{
		Name: "set", SourceDigest: inputs, Declared: settings,
		Fill: func(sink model.CaseSink) error {
			a.check(sink.File(model.File{Name: "all.in"}))
			for _, input := range []byte(inputs) {
				a.check(sink.Case(&model.Case{Input: model.Content{Bytes: []byte{input}}}))
			}
			return nil
		},
	})
	a.check(err)
	return set
}

func (a archive) engine(name string) model.EngineVersion {
	engine, _, err := a.AddEngine(a.t.Context(), model.NewEngine{Name: name, Origin: "/" + name, Program: &model.Program{Main: name}})
	a.check(err)
	return engine
}

// marks records a run with a character for each case: . AC, W, T, R, J, U, b for a busy TLE, and - for no result.
func (a archive) marks(run model.Run, name, marks string) {
	ctx := a.t.Context()
	run.Engine = a.engine(name)
	recorder, err := a.StartRun(ctx, run, false)
	a.check(err)
	var results []model.Result
	for c, err := range a.Cases(ctx, run.Revision, model.Span{First: 1, Last: run.Revision.Cases}) {
		a.check(err)
		result := model.Result{CaseID: c.ID, CaseNo: c.No, Verdict: model.TLE, Time: time.Duration(c.No), Message: human.BusyMachine}
		if mark := marks[c.No-1]; mark != 'b' {
			result.Verdict, result.Message = model.Verdict(strings.IndexByte("-.UWTMORJ", mark)), ""
		}
		if result.Verdict != 0 {
			results = append(results, result)
		}
	}
	a.check(recorder.Record(ctx, [][]model.Result{results}))
	status := model.Complete
	if strings.Contains(marks, "-") {
		status = model.Partial
	}
	a.check(recorder.Finish(ctx, status))
}

var (
	passing  = model.Promise{Allowed: []model.Verdict{model.AC}}
	failing  = model.Promise{Allowed: []model.Verdict{model.AC, model.WA}, Required: []model.Verdict{model.WA}}
	eitherOr = model.Promise{Allowed: []model.Verdict{model.AC, model.TLE}}
)

func (a archive) promise(set model.Revision, promises map[string]model.Promise) {
	var solutions []model.Solution
	for name, promise := range promises {
		solutions = append(solutions, model.Solution{Engine: a.engine(name), Promise: promise})
	}
	a.check(a.SetSolutions(a.t.Context(), set, solutions))
}

// wantMatrix takes each case's catches, as "?" if it is open and "0" only if it is known to catch none.
// Alone is each version with its only catcher.
func (a archive) wantMatrix(set model.Revision, findings map[string]Finding, catches, alone string) *Matrix {
	a.t.Helper()
	m, err := ReadMatrix(a.t.Context(), a.Store, set)
	a.check(err)
	got, gotCatches := map[string]Finding{}, ""
	var gotAlone []string
	for _, v := range m.Versions {
		name := strings.TrimSpace(v.Run.Engine.Name + " " + v.Run.Params.String())
		if v.Failure != nil {
			name = v.Failure.Label
		}
		got[name] = v.Finding
		if v.OnlyCatcher() != 0 {
			gotAlone = append(gotAlone, fmt.Sprint(name, ":", v.OnlyCatcher()))
		}
	}
	for _, c := range m.Cases {
		if c.Catches > 0 || m.CatchesNone(c) {
			gotCatches += fmt.Sprint(c.Catches)
		} else {
			gotCatches += "?"
		}
	}
	slices.Sort(gotAlone)
	if fmt.Sprint(got) != fmt.Sprint(findings) || len(got) != len(m.Versions) || gotCatches != catches || strings.Join(gotAlone, " ") != alone {
		a.t.Errorf("got %v, %s, %v\nwant %v, %s, [%s]", got, gotCatches, gotAlone, findings, catches, alone)
	}
	return m
}

func TestMatrixGoesByPromises(t *testing.T) {
	a := newArchive(t)
	set := a.letters("abcdef", model.Settings{})
	inOneGroup := eitherOr
	inOneGroup.Rules = []model.Rule{{Cases: []string{"large"}, Required: []model.Verdict{model.TLE}}}
	a.promise(set, map[string]model.Promise{
		"right": passing, "broken": passing, "may": eitherOr, "need not": eitherOr, "wa": failing, "crash": failing, "sly": failing,
		"rule": inOneGroup, "odd": {Unknown: true, Allowed: model.Verdicts()},
	})
	for name, marks := range map[string]string{
		"right": "......", "broken": "W.....", "may": "T.....", "need not": "......", "wa": ".WW...", "crash": "..R...", "sly": "......",
		"rule": "......", "odd": "...W..", "mine": "......",
	} {
		a.marks(model.Run{Revision: set}, name, marks)
	}
	m := a.wantMatrix(set, map[string]Finding{
		"right": Passes, "broken": Contradicted, "may": Tolerated, "need not": Passes, "wa": Caught, "crash": Caught, "sly": Uncaught,
		"rule": Uncaught, "odd": Caught, "mine": Passes,
	}, "012100", "crash:3 odd:4")
	var patterns []int32
	for _, c := range m.Cases {
		patterns = append(patterns, c.Pattern)
	}
	if !slices.Equal(patterns, []int32{0, 1, 2, 3, 4, 4}) {
		t.Errorf("the patterns are %v", patterns)
	}
}

func TestMatrixKnowsNothingOfCasesWithoutAWrongSolution(t *testing.T) {
	a := newArchive(t)
	set := a.letters("ab", model.Settings{})
	a.marks(model.Run{Revision: set}, "mine", "..")
	a.wantMatrix(set, map[string]Finding{"mine": Passes}, "??", "")
}

func TestMatrixCountsNoResultThatSettlesNothing(t *testing.T) {
	for _, mark := range []string{"J", "U", "b"} {
		a := newArchive(t)
		set := a.letters("abcd", model.Settings{})
		a.promise(set, map[string]model.Promise{"sly": failing})
		a.marks(model.Run{Revision: set}, "sly", mark+"...")
		a.marks(model.Run{Revision: set}, "wrong", "."+mark+"W.")
		a.marks(model.Run{Revision: set}, "mine", "..."+mark)
		a.wantMatrix(set, map[string]Finding{"sly": Undecided, "wrong": Caught, "mine": Undecided}, "??10", "")
	}
}

func TestMatrixCountsOnlyCompleteRunsUnderItsTerms(t *testing.T) {
	a := newArchive(t)
	a.marks(model.Run{Revision: a.letters("xcb", model.Settings{})}, "old", "RW.")
	set := a.letters("abc", model.Settings{})
	a.marks(model.Run{Revision: set}, "wrong", "W..")
	a.marks(model.Run{Revision: set, Limits: model.Limits{Time: time.Millisecond}}, "wrong", "TTT")
	a.marks(model.Run{Revision: set, Limits: model.Limits{Time: time.Millisecond}}, "rushed", "TTT")
	a.marks(model.Run{Revision: set}, "wrong", "-.-")
	a.marks(model.Run{Revision: set}, "part", "-W-")
	findings := map[string]Finding{"old": Outdated, "wrong": Caught, "rushed": Outdated, "part": Incomplete}
	m := a.wantMatrix(set, findings, "100", "wrong:1")
	cells, err := m.Cells(t.Context(), &m.Versions[1], nil)
	if want := []Cell{{}, {Verdict: model.AC, Time: 3}, {Verdict: model.WA, Time: 2}}; err != nil || !slices.Equal(cells, want) {
		t.Errorf("the old run's cells are %v, %v", cells, err)
	}

	a.promise(set, map[string]model.Promise{"old": failing})
	a.wantMatrix(set, findings, "1??", "wrong:1")
	a.promise(set, map[string]model.Promise{"new": failing})
	findings["new"] = Untried
	a.wantMatrix(set, findings, "1??", "wrong:1")
}

func TestMatrixFoldsRepeatsAndNotParameters(t *testing.T) {
	a := newArchive(t)
	set := a.letters("abcd", model.Settings{})
	low, high := model.Vars{{Name: "T", Value: "1"}}, model.Vars{{Name: "T", Value: "2"}}
	a.marks(model.Run{Revision: set, Params: low, Seed: 1}, "sol", "WJ..")
	a.marks(model.Run{Revision: set, Params: low, Seed: 2}, "sol", "J.W.")
	a.marks(model.Run{Revision: set, Params: high, Seed: 1}, "sol", "....")
	a.marks(model.Run{Revision: set, Params: high, Seed: 2}, "sol", "..W.")
	a.wantMatrix(set, map[string]Finding{"sol T=1": Caught, "sol T=2": Caught}, "1?20", "sol T=2:3")
}

func TestMatrixLetsAPartialSolutionScoreLess(t *testing.T) {
	for objective, want := range map[model.Objective]Finding{model.Exact: Uncaught, model.Maximise: Passes} {
		a := newArchive(t)
		set := a.letters("ab", model.Settings{Objective: objective})
		partial := model.Promise{Allowed: model.Verdicts(), Partial: true}
		a.promise(set, map[string]model.Promise{"weak": partial, "small": partial})
		a.marks(model.Run{Revision: set}, "weak", "..")
		a.marks(model.Run{Revision: set}, "small", ".T")
		a.wantMatrix(set, map[string]Finding{"weak": want, "small": Caught}, "01", "small:2")
	}
}

func TestMatrixListsWhatDidNotBuildUntilItRuns(t *testing.T) {
	a := newArchive(t)
	set := a.letters("ab", model.Settings{})
	a.promise(set, map[string]model.Promise{"own": failing, "edited": passing})
	a.marks(model.Run{Revision: set}, "bob", "W.")
	a.check(a.Supersede(t.Context(), model.NewEngine{Name: "bob"}))
	a.check(a.SetBuildFailures(t.Context(), set, "", []model.BuildFailure{{Label: "own@1", Origin: "/own"}, {Label: "edited@0", Origin: "/edited"}}))
	a.check(a.SetBuildFailures(t.Context(), set, "/", []model.BuildFailure{{Label: "gone.c", Origin: "/gone"}}))
	a.check(a.SetBuildFailures(t.Context(), set, "/", []model.BuildFailure{{Label: "bob.c", Origin: "/bob"}}))
	findings := map[string]Finding{"bob": Caught, "bob.c": NotBuilt, "own@1": NotBuilt, "edited": Untried}
	a.wantMatrix(set, findings, "10", "bob:1")

	merged := newArchive(t)
	for range 2 {
		_, err := merged.Merge(t.Context(), a.Store, store.MergeOptions{})
		a.check(err)
	}
	copied, err := merged.Set(t.Context(), "set")
	a.check(err)
	merged.wantMatrix(copied, findings, "10", "bob:1")

	a.marks(model.Run{Revision: set}, "bob", "W.")
	delete(findings, "bob.c")
	a.wantMatrix(set, findings, "10", "bob:1")
}

func TestMatrixDoubtsAPassThatAnotherRunFails(t *testing.T) {
	a := newArchive(t)
	set := a.letters("ab", model.Settings{})
	a.marks(model.Run{Revision: set}, "older", "R.")
	a.marks(model.Run{Revision: set, Limits: model.Limits{Time: time.Millisecond}}, "rushed", "TT")
	for _, name := range []string{"older", "rushed", "newer", "blameless"} {
		a.marks(model.Run{Revision: set}, name, "..")
	}
	a.marks(model.Run{Revision: set}, "newer", "-W")
	a.marks(model.Run{Revision: set}, "blameless", "J-")
	a.marks(model.Run{Revision: set}, "blameless", "-b")
	a.wantMatrix(set, map[string]Finding{"older": Unsteady, "rushed": Passes, "newer": Unsteady, "blameless": Passes}, "??", "")
}
