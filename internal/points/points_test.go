package points

import (
	"fmt"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"testing"

	"pzl/store/model"
)

// graded takes cases as "group/name VERDICT [SCORE]", and gives grades as "group VERDICT POINTS".
func graded(t *testing.T, scoring model.Scoring, lines ...string) (grades, warnings string) {
	t.Helper()
	var cases []Case
	for _, line := range lines {
		words := strings.Fields(line)
		c := Case{Name: words[0] + ".in", Group: path.Dir(words[0]), HasScore: len(words) > 2}
		c.Verdict, _ = model.ParseVerdict(words[1])
		if c.HasScore {
			c.Score, _ = strconv.ParseFloat(words[2], 64)
		}
		cases = append(cases, c)
	}
	g, err := New(t.Context(), &scoring, model.Sandbox{})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	all, err := g.Grade(t.Context(), cases, func(message string) { warnings += message })
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, grade := range all {
		points := "?"
		if grade.HasPoints {
			points = fmt.Sprint(grade.Points)
		}
		words = append(words, strings.Join(strings.Fields(fmt.Sprint(grade.Group, " ", grade.Verdict, " ", points)), " "))
	}
	return strings.Join(words, ", "), warnings
}

func TestGrades(t *testing.T) {
	subtasks := []model.Group{
		{Aggregate: model.SumOfParts, Max: new(100.0)},
		{Name: "sample", Aggregate: model.SumOfParts, Ignored: true},
		{Name: "c", Aggregate: model.SumOfParts, Max: new(50.0), Requires: []string{"b"}},
		{Name: "a", Aggregate: model.AllOrNothing, Max: new(20.0)},
		{Name: "b", Aggregate: model.LeastOfParts, Max: new(30.0), Requires: []string{"a"}},
	}
	one := func(g model.Group) []model.Group { return []model.Group{g} }
	third := fmt.Sprint(50.0 / 3)
	for _, test := range []struct {
		groups []model.Group
		cases  string
		want   string
	}{
		{subtasks, "sample/1 AC 9; a/1 AC; b/1 AC 30; c/1 AC " + third + "; c/2 AC " + third + "; c/deep/3 AC " + third, "AC 100, sample AC 9, c AC 50, a AC 20, b AC 30"},
		{subtasks, "sample/1 WA; a/1 AC; b/1 AC 30; b/2 AC 12; c/1 AC 25; c/2 TLE", "TLE 57, sample WA 0, c TLE 25, a AC 20, b AC 12"},
		{subtasks, "a/1 AC; a/2 RE; b/1 AC 30; c/1 AC 50", "RE 0, c 0, a RE 0, b 0"},
		{subtasks, "a/1 JE; b/1 AC 30; c/1 AC 50", "JE ?, c JE ?, a JE ?, b JE ?"},
		{subtasks, "a/1 AC; b/1 AC 30; c/1 UNJUDGED", "UNJUDGED ?, c UNJUDGED ?, a AC 20, b AC 30"},
		{subtasks, "a/1 AC; b/1 AC 30; c/1 WA 10; c/2 AC 25", "WA 85, c WA 35, a AC 20, b AC 30"},
		{subtasks, "a/1 AC; b/1 AC 31; c/1 AC 50", "JE ?, c JE ?, a AC 20, b JE ?"},
		{one(model.Group{StopAtFailure: true}), "2 AC 1; 10 WA; 1 AC 1; 3 JE", "WA 1"},
		{one(model.Group{FailedPoints: -1}), "1 WA; 2 TLE; 3 AC 5", "TLE 3"},
		{one(model.Group{Verdict: model.FirstFailure, Aggregate: model.MeanOfParts}), "1 WA; 2 TLE; 3 AC 6", "WA 2"},
		{one(model.Group{Verdict: model.AlwaysAccept, Aggregate: model.MostOfParts}), "1 WA; 2 AC 4; 3 AC 6", "AC 6"},
		{one(model.Group{AcceptIfAny: true}), "1 WA; 2 AC 4", "AC 4"},
		{one(model.Group{AcceptIfAny: true}), "1 WA; 2 RE", "RE 0"},
		{one(model.Group{}), "1 AC 1e308; 2 AC 1e308", "JE ?"},
		{[]model.Group{{}, {Name: "a", Requires: []string{"a"}}}, "a/1 AC 1", "JE ?, a JE ?"},
	} {
		if got, _ := graded(t, model.Scoring{Groups: test.groups}, strings.Split(test.cases, "; ")...); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.cases, got, test.want)
		}
	}
}

func TestAPackagesOwnGrader(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the graders are sh scripts")
	}
	t.Setenv("PZL_CACHE", t.TempDir())
	with := func(script string) model.Scoring {
		return model.Scoring{
			Groups: []model.Group{{AskGrader: true, GraderArgs: []string{"7"}}},
			Grader: &model.Program{Language: "executable", Main: "g", Files: []model.ProgramFile{{Name: "g", Data: []byte("#!/bin/sh\n" + script), Executable: true}}},
		}
	}
	if got, _ := graded(t, with(`read v s; read w t; echo "$w $((s * $1))"`), "1 AC 3", "2 RE"); got != "RE 21" {
		t.Errorf("got %s", got)
	}
	for _, script := range []string{"echo fine", "echo AC 1; exit 1", "echo AC nan"} {
		if got, warnings := graded(t, with(script), "1 AC 3"); got != "JE ?" || warnings == "" {
			t.Errorf("%s: got %s, with the warning %q", script, got, warnings)
		}
	}
}
