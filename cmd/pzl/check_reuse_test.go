//go:build unix

package main

import (
	"maps"
	"os"
	"testing"
)

type calls = map[string]int

func (p draft) wantCalls(after string, want calls) {
	p.t.Helper()
	if got := p.takeCalls(); !maps.Equal(got, want) {
		p.t.Errorf("after %s, these ran: %v\nwant %v", after, got, want)
	}
}

func TestCheckAgainRunsOnlyWhatAnEditTouched(t *testing.T) {
	p := newDraft(t, doubling)
	// The validator gets three tests, an example and junk. The checker gets three outputs a test, and each solution's.
	all := calls{"validator": 5, "checker": 15, "add": 3, "sq": 3}
	p.wantSaid(p.check(0, "p"), "reused", "0 of 20")
	p.wantCalls("nothing", all)
	p.wantSaid(p.check(0, "p"), "reused", "20 of 20")
	p.wantCalls("a check", nil)
	p.wantRows("SELECT count(*) FROM run_summaries", "2")
	for _, step := range []struct {
		edit   string
		files  files
		want   calls
		reused string
	}{
		{"a solution", files{"submissions/accepted/add.sh": script("add", "read n; echo $((n * 2))")}, calls{"add": 3, "checker": 3}, "17 of 20"},
		{"a test", files{"data/secret/3.in": "5\n", "data/secret/3.ans": "10\n"}, calls{"validator": 1, "checker": 5, "add": 1, "sq": 1}, "14 of 20"},
		{"an answer", files{"data/secret/3.ans": "10 \n"}, calls{"checker": 5, "add": 1, "sq": 1}, "15 of 20"},
		{"the validator", files{"input_validators/digits.sh": script("validator", ":;"+acceptsDigits)}, calls{"validator": 5}, "15 of 20"},
		{"its arguments", files{"data/secret/test_group.yaml": "input_validator_args: [x]"}, calls{"validator": 2}, "18 of 20"},
		{"the checker", files{"output_validator/same.sh": script("checker", ":;"+acceptsAnswer)}, calls{"checker": 15}, "5 of 20 results reused, 6 judged again"},
		{"the limit", files{"problem.yaml": "problem_format_version: 2025-09\nlimits: {time_limit: 3}"}, calls{"checker": 6, "add": 3, "sq": 3}, "14 of 20"},
		{"a test's name", files{"data/secret/2.in": "-", "data/secret/2.ans": "-", "data/secret/4.in": "2\n", "data/secret/4.ans": "4\n"}, nil, "20 of 20"},
	} {
		p.edit(step.files)
		p.wantSaid(p.check(0, "p"), "reused", step.reused)
		p.wantCalls("editing "+step.edit, step.want)
	}
	p.check(0, "p", "--fresh")
	p.wantCalls("--fresh", all)
	p.pzl("verify")
}

func TestCheckAgainSeesWhatAnEditBroke(t *testing.T) {
	p := newDraft(t, doubling)
	p.check(0, "p")
	for flaws, edit := range map[string]files{
		"fault input_rejected digits.sh data/secret/3.in":                   {"data/secret/3.in": "+3\n"},
		"fault input_rejected digits.sh data/secret/2.in":                   {"input_validators/digits.sh": script("v", "read -r n; case $n in [13]) exit 42;; esac")},
		"fault promise_broken submissions/accepted/add.sh data/secret/3.in": {"data/secret/3.ans": "7\n"},
		"fault promise_broken submissions/wrong_answer/sq.sh":               {"output_validator/same.sh": script("c", "read -r n; case $n in [0-9]) exit 42;; esac; exit 43")},
	} {
		p.edit(edit)
		for range 2 {
			p.wantFlaws(p.check(1, "p"), flaws)
		}
		p.edit(doubling)
	}
	p.wantFlaws(p.check(0, "p"), "")
}

func TestCheckForgetsWhatAProgramSaidWhileItAcceptedNothing(t *testing.T) {
	const needs = "[ -e CALLS.library ] || exit 43; "
	p := newDraft(t, doubling, files{
		"input_validators/digits.sh": script("validator", needs+acceptsDigits), "output_validator/same.sh": script("checker", needs+acceptsAnswer),
		"submissions/wrong_answer/sq.sh": script("sq", doubles),
	})
	p.check(1, "p")
	if err := os.WriteFile(p.calls+".library", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p.wantFlaws(p.check(1, "p"), "fault promise_broken submissions/wrong_answer/sq.sh")
}
