//go:build unix

package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// doubling is a sound Kattis package: print twice the input. Each program notes in CALLS that it ran.
var doubling = map[string]string{
	"problem.yaml":                   "problem_format_version: 2025-09\nname: Double\nlimits: {time_limit: 2}\n",
	"data/sample/1.in":               "1\n",
	"data/sample/1.ans":              "2\n",
	"data/secret/2.in":               "2\n",
	"data/secret/2.ans":              "4\n",
	"data/secret/3.in":               "3\n",
	"data/secret/3.ans":              "6\n",
	"data/invalid_input/word.in":     "two\n",
	"input_validators/digits.sh":     script("validator", acceptsDigits),
	"output_validator/same.sh":       script("checker", acceptsAnswer),
	"submissions/accepted/add.sh":    script("add", doubles),
	"submissions/wrong_answer/sq.sh": script("sq", "read n; echo $((n * n))"),
}

const (
	acceptsDigits = `read -r n; case $n in ''|*[!0-9]*) echo "no number"; exit 43;; esac; exit 42`
	acceptsAnswer = `read -r want < "$2"; read -r got; [ "$got" = "$want" ] && exit 42; exit 43`
	doubles       = "read n; echo $((n + n))"
	spins         = "read n; [ $n = 1 ] && echo 2 && exit; while :; do :; done"
)

func script(name, body string) string {
	return "#!/bin/sh\necho " + name + " >> CALLS\n" + body + "\n"
}

// draft is a folder with a package in p.
type draft struct {
	folder
	calls string
}

// newDraft lays each set of files over the last. A file with the content "-" is taken away.
func newDraft(t *testing.T, layers ...map[string]string) draft {
	t.Parallel()
	p := draft{newFolder(t), t.TempDir() + "/calls"}
	for _, files := range layers {
		p.edit(files)
	}
	return p
}

func (p draft) edit(files map[string]string) {
	for name, content := range files {
		if content != "-" {
			p.write("p/"+name, strings.ReplaceAll(content, "CALLS", p.calls))
		} else if err := os.RemoveAll(p.path("p/" + name)); err != nil {
			p.t.Fatal(err)
		}
	}
}

type checkRow struct {
	Kind, Status, Subject, File, Message string
	Count, Total                         int64
	TimeMS                               float64 `json:"time_ms"`
	TimedOut                             bool    `json:"timed_out"`
}

type checkRows []checkRow

// check leaves wall time to spare, so that a busy machine gives no verdict.
func (p draft) check(code int, args ...string) (rows checkRows) {
	p.t.Helper()
	j := p.finish(p.start(slices.Concat([]string{"check", "--format", "json", "--wall-limit", "120"}, args)...), code)
	if err := json.Unmarshal(j.stdout.Bytes(), &rows); err != nil {
		p.t.Fatal(err)
	}
	return rows
}

// wantFlaws takes each as its status, kind, subject and file, with " / " between flaws.
func (p draft) wantFlaws(rows checkRows, want string) {
	p.t.Helper()
	var got, messages []string
	for _, r := range rows {
		if r.Status != "info" && r.Kind != "conclusion" {
			got = append(got, strings.Join(strings.Fields(r.Status+" "+r.Kind+" "+r.Subject+" "+r.File), " "))
			messages = append(messages, r.Message)
		}
	}
	if strings.Join(got, " / ") != want {
		p.t.Errorf("\n got %s\nwant %s\n%s", strings.Join(got, " / "), want, strings.Join(messages, "\n"))
	}
}

func (rows checkRows) of(kind string) checkRow {
	for _, r := range rows {
		if r.Kind == kind {
			return r
		}
	}
	return checkRow{}
}

func (p draft) wantSaid(rows checkRows, kind, want string) {
	p.t.Helper()
	if got := rows.of(kind).Message; !strings.Contains(got, want) {
		p.t.Errorf("%s: %q lacks %q", kind, got, want)
	}
}

// takeCalls counts the programs that have run since it was last called.
func (p draft) takeCalls() map[string]int {
	text, _ := os.ReadFile(p.calls) // there is none if nothing ran
	if err := os.RemoveAll(p.calls); err != nil {
		p.t.Fatal(err)
	}
	counts := make(map[string]int)
	for name := range strings.FieldsSeq(string(text)) {
		counts[name]++
	}
	return counts
}
