//go:build unix

package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// wantTold runs a command that must succeed, and looks at what it says on either stream.
func (p draft) wantTold(want string, args ...string) {
	p.t.Helper()
	j := p.finish(p.start(args...), 0)
	if got := j.stdout.String() + j.stderr.String(); !strings.Contains(got, want) {
		p.t.Errorf("%v does not say %q:\n%s", args, want, got)
	}
}

func TestCheckFaultsAnswersThatAreAllBlank(t *testing.T) {
	p := newDraft(t, files{
		"problem.xml": `<problem><judging><testset name="tests"><time-limit>2000</time-limit><tests><test method="generated" cmd="gen"/></tests></testset></judging>
			<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
			<assets><checker name="std::ncmp.cpp"/><validators><validator><source path="files/v.sh"/></validator></validators>
			<solutions><solution tag="main"><source path="solutions/mute.sh"/></solution></solutions></assets></problem>`,
		"files/gen.sh": script("gen", "echo 3"), "files/v.sh": script("validator", `read -r n; [ "$n" = 3 ]`), "solutions/mute.sh": script("mute", "echo"),
	})
	p.wantTold("every answer that it made is blank", "import", "p", "--generate")
	rows := p.check(1, "p", "--generate")
	p.wantFlaws(rows, "fault blank_answers")
	p.wantSaid(rows, "junk", "empty output was not tried")
}

func TestCheckHoldsASolutionToItsOtherRuns(t *testing.T) {
	p := newDraft(t, doubling, files{"submissions/accepted/add.sh": script("add", "[ -e CALLS.unlucky ] && echo 0; "+doubles)})
	p.check(0, "p")
	if err := os.WriteFile(p.calls+".unlucky", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p.finish(p.start("run", "p", "-e", "p/accepted/add", "--cases", "2", "--wall-limit", "120"), exitFailed)
	rows := p.check(1, "p")
	p.wantFlaws(rows, "fault promise_broken submissions/accepted/add.sh data/secret/2.in")
	p.wantSaid(rows, "promise_broken", "WA in run 3, though not in run 1")
	p.wantSaid(rows, "solutions", "1 of 2")
	p.wantTold("passes, but FAILS in run 3", "matrix", "p")
}

func TestCheckSaysThatThePackagesOwnProgramsAreReplaced(t *testing.T) {
	p := newDraft(t, doubling, files{"other.sh": script("other", acceptsDigits)})
	const both = "unchecked replaced checker / unchecked replaced validator digits.sh"
	p.wantFlaws(p.check(0, "p", "--validator", "kattis:p/other.sh", "--checker", "tokens", "--set", "kept"), both)
	rows := p.check(0, "p")
	p.wantFlaws(rows, both)
	p.wantSaid(rows, "replaced", "--checker own goes back")
	p.wantFlaws(p.check(0, "p", "--checker", "own"), "unchecked replaced validator digits.sh")
	p.check(0, "kept", "--checker", "tokens")
	p.wantFlaws(p.check(0, "kept", "--checker", "own", "--validator", "none"), "")
	p.wantFlaws(p.check(0, "p"), "")
}

func TestCheckOfAStoredSetFailsIfItsPackageIsBroken(t *testing.T) {
	p := newDraft(t, doubling)
	p.check(0, "p", "--set", "kept")
	p.edit(files{"problem.yaml": "limits: ["})
	p.wantSaid(p.check(1, "kept"), "stale", "problem.yaml")
	p.edit(files{"": "-"})
	p.wantFlaws(p.check(0, "kept"), "unchecked stale")
}

func TestCheckListsTheFilesThatWerePassedOver(t *testing.T) {
	p := newDraft(t, doubling, files{"submissions/accepted/my sol.sh": script("mine", doubles), "data/secret/big.IN": "9\n", "data/secret/big.ans": "18\n"})
	for _, target := range [][]string{{"p", "--set", "kept"}, {"p"}, {"kept"}} {
		rows := p.check(0, target...)
		p.wantFlaws(rows, "unchecked unread / unchecked unread / unchecked unread")
		for _, name := range []string{"my sol.sh", "big.IN", "big.ans"} {
			if !slices.ContainsFunc(rows, func(r checkRow) bool { return strings.Contains(r.Message, name) }) {
				t.Errorf("%v does not name %s", target, name)
			}
		}
	}
}

func TestCheckWantsASecretTest(t *testing.T) {
	p := newDraft(t, doubling, files{"data/secret": "-"})
	p.wantFlaws(p.check(1, "p"), "fault no_secret_test")
}

func TestMatrixGoesByALooseSolutionsFolder(t *testing.T) {
	p := newDraft(t, files{"tests/3.in": "3\n", "tests/3.out": "6\n", "s/wrong_answer/sneaky.sh": script("sneaky", doubles)})
	p.check(1, "p/tests", "--engines", "p/s", "--time-limit", "2")
	p.wantTold("wrong, NOT CAUGHT", "matrix", "tests")
	p.edit(files{"s/wrong_answer/sneaky.sh": script("sneaky", "echo 0")})
	p.check(1, "p/tests", "--engines", "p/s", "--time-limit", "2")
	if matrix := p.pzl("matrix", "tests"); strings.Contains(matrix, "NOT CAUGHT") {
		t.Error(matrix)
	}
}

func TestMatrixCountsNoSolutionThatThePackageHasLost(t *testing.T) {
	p := newDraft(t, doubling, files{"submissions/wrong_answer/gone.sh": script("gone", "read n; echo $((n < 3 ? n + n : 0))")})
	p.check(0, "p")
	p.wantTold("Cases that alone catch", "matrix", "p")
	p.edit(files{"submissions/wrong_answer/gone.sh": "-", "submissions/wrong_answer/sq.sh": script("sq", "echo 0")})
	p.wantTold("its files have changed since", "matrix", "p")
	p.check(0, "p")
	if matrix := p.pzl("matrix", "p"); strings.Contains(matrix, "Cases that alone catch") || strings.Count(matrix, "not counted: not in the package") != 2 {
		t.Error(matrix)
	}
}

func TestCheckBlamesNoSolutionForAMissingAnswer(t *testing.T) {
	p := newDraft(t, doubling, files{"data/sample": "-", "data/secret/3.ans": "-"})
	p.wantFlaws(p.check(1, "p"), "fault no_answer data/secret/3.in / unchecked promise_broken submissions/wrong_answer/sq.sh")
}

func TestCheckNamesAGivenLimitInItsConclusion(t *testing.T) {
	p := newDraft(t, doubling)
	p.wantSaid(p.check(0, "p", "--time-limit", "5"), "conclusion", "Ready: no fault found, under the given time limit of 5 s.")
}

func TestMatrixMarksATimeOutByTheClock(t *testing.T) {
	p := newDraft(t, files{"tests/3.in": "3\n", "tests/3.out": "6\n", "nap.sh": script("nap", "exec sleep 60")})
	p.finish(p.start("run", "p/tests", "-e", "p/nap.sh", "--wall-limit", "200ms"), exitFailed)
	p.wantTold("TLE wall", "matrix", "tests")
}
