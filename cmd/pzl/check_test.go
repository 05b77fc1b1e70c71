//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
)

type files = map[string]string

func TestCheckNamesEachPlantedFault(t *testing.T) {
	t.Parallel()
	const validator, checker, accepted = "input_validators/digits.sh", "output_validator/same.sh", "submissions/accepted/add.sh"
	onEach := func(flaw string) string {
		return flaw + " data/sample/1.in / " + flaw + " data/secret/2.in / " + flaw + " data/secret/3.in"
	}
	for name, c := range map[string]struct {
		planted      files
		code         int
		flaws        string
		kind, saying string
	}{
		"nothing":       {nil, 0, "", "conclusion", "Ready: no fault found."},
		"a bad input":   {files{"data/secret/3.in": "+3\n"}, 1, "fault input_rejected digits.sh data/secret/3.in", "input_rejected", "no number"},
		"a strict one":  {files{validator: script("v", "exit 0")}, 1, onEach("fault input_rejected digits.sh"), "input_rejected", "exit code 0, where a valid input gets 42"},
		"a second one":  {files{"input_validators/odd.sh": script("v", `read n; [ "$n" = 2 ] || exit 42`)}, 1, "fault input_rejected odd.sh data/secret/2.in", "inputs", "2 of 3"},
		"a lax one":     {files{validator: script("v", "exit 42")}, 1, "fault invalid_input_accepted data/invalid_input/word.in / warning junk_input_accepted", "invalid_inputs", "0 of 1"},
		"no validator":  {files{"input_validators": "-", "data/invalid_input": "-"}, 1, "missing no_validator", "inputs", "not checked"},
		"only a script": {files{validator: "-", "input_validators/a.ctd": "EOF"}, 1, "missing no_validator / unchecked validator_unusable a.ctd / unchecked invalid_input_accepted data/invalid_input/word.in", "conclusion", "Not ready"},
		"also a script": {files{"input_validators/a.ctd": "EOF", "data/invalid_input/big.in": "99\n"}, 0,
			"unchecked validator_unusable a.ctd / unchecked invalid_input_accepted data/invalid_input/big.in", "conclusion", "Ready as far as checked"},
		"arguments": {files{"data/secret/test_group.yaml": "input_validator_args: ['3']", "input_validators/not.sh": script("v", `read n; [ "$n" = "$1" ] || exit 42`)}, 1,
			"fault input_rejected not.sh data/secret/3.in", "", ""},
		"a test's files": {files{"data/secret/3.files/bad": "x", "input_validators/look.sh": script("v", "[ -e bad ] || exit 42")}, 1, "fault input_rejected look.sh data/secret/3.in", "", ""},
		"unread":         {files{"answer_validators/a.sh": "exit 42"}, 0, "unchecked unread", "unread", "answer_validators"},
		"a stray test":   {files{"data/4.in": "x\n", "data/4.ans": "8\n"}, 0, "unchecked unread", "unread", "passed over data/4.in"},

		"a duplicate": {files{"data/secret/4.in": "2\n", "data/secret/4.ans": "4\n"}, 0, "warning duplicate_input data/secret/2.in data/secret/4.in", "conclusion", "1 warning"},
		"no answer":   {files{"data/secret/2.ans": "-"}, 1, "fault no_answer data/secret/2.in", "solutions", "no verdict where there is no answer"},
		"a wrong answer": {files{"data/secret/2.ans": "5\n"}, 1, "fault promise_broken submissions/accepted/add.sh data/secret/2.in", "promise_broken",
			"it is to be accepted, but on data/secret/2.in it got WA"},
		"an answer that fails": {files{checker: script("c", `read n < "$1"; read -r got; [ "$got" = $((n * 2)) ] && exit 42; exit 43`), "data/secret/2.ans": "5\n"}, 1,
			"fault answer_rejected data/secret/2.ans", "answers", "2 of 3"},
		"answers that are hints": {files{checker: script("c", `read a b < "$2"; read -r got; [ "$got" = $b ] && exit 42; exit 43`),
			"data/sample/1.ans": "is 2\n", "data/secret/2.ans": "is 4\n", "data/secret/3.ans": "is 6\n"}, 0,
			strings.ReplaceAll(onEach("warning answer_rejected"), ".in", ".ans"), "", ""},
		"an empty answer": {files{"data/secret/0.in": "0\n", "data/secret/0.ans": "", accepted: script("a", "read n; [ $n = 0 ] || echo $((n + n))")}, 0, "", "junk", "4 of 4"},
		"empty passes":    {files{checker: script("c", `read w < "$2"; read -r got || exit 42; [ "$got" = $w ] && exit 42; exit 43`)}, 1, onEach("fault empty_output_accepted"), "junk", "0 of 3"},
		"junk passes":     {files{checker: script("c", `read w < "$2"; read -r got || exit 43; [ "$got" -ne $w ] && exit 43; exit 42`)}, 1, onEach("fault junk_output_accepted"), "", ""},
		"a checker that crashes": {files{checker: script("c", `read w < "$2"; read -r got || exit 1; [ "$got" = $w ] && exit 42; exit 43`)}, 1,
			onEach("fault checker_failed empty output"), "checker_failed", "exit code 1"},
		"output examples": {files{
			"data/valid_output/a.in": "1\n", "data/valid_output/a.ans": "2\n", "data/valid_output/a.out": "02\n",
			"data/valid_output/b.in": "x\n", "data/valid_output/b.ans": "2\n", "data/valid_output/b.out": "2\n",
			"data/invalid_output/c.in": "1\n", "data/invalid_output/c.ans": "2\n", "data/invalid_output/c.out": "2\nmore\n",
			"data/invalid_output/d.in": "1\n", "data/invalid_output/d.ans": "2\n", "data/invalid_output/d.out": "3\n",
		}, 1, "fault input_rejected digits.sh data/valid_output/b.in / fault valid_output_rejected data/valid_output/a.out / fault invalid_output_accepted data/invalid_output/c.out",
			"output_examples", "2 of 4"},

		"weak tests":      {files{"submissions/wrong_answer/sq.sh": script("s", doubles)}, 1, "fault promise_broken submissions/wrong_answer/sq.sh", "promise_broken", "no case got WA"},
		"a crash":         {files{"submissions/accepted/b.sh": script("b", doubles+"; [ $n != 3 ]")}, 1, "fault promise_broken submissions/accepted/b.sh data/secret/3.in", "solutions", "2 of 3"},
		"a broken rule":   {files{"submissions/submissions.yaml": "wrong_answer/sq.sh: {sample: {permitted: [AC]}}"}, 1, "fault promise_broken submissions/wrong_answer/sq.sh data/sample/1.in", "", ""},
		"no solution":     {files{"submissions/accepted": "-"}, 1, "missing no_accepted_solution", "", ""},
		"no promise":      {files{"submissions/other/b.sh": script("b", "exit 1")}, 0, "warning no_promise submissions/other/b.sh", "", ""},
		"an unknown file": {files{"submissions/accepted/b.xyz": "?"}, 0, "unchecked solution_unusable", "solution_unusable", "submissions/accepted/b.xyz"},
		"no interpreter":  {files{"submissions/accepted/b": "#!/nowhere/interpreter\n"}, 0, "unchecked solution_unusable submissions/accepted/b", "solutions", "1 more could not be run"},
		"an odd limit":    {files{"problem.yaml": "problem_format_version: 2025-09\nlimits: {time_limit: 2.5}"}, 1, "fault time_limit_no_multiple", "", ""},
		"no bound": {files{"problem.yaml": "problem_format_version: 2025-09", "submissions/submissions.yaml": "'*': {use_for_time_limit: false}"}, 1,
			"missing no_time_limit", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := newDraft(t, doubling, c.planted)
			rows := p.check(c.code, "p")
			p.wantFlaws(rows, c.flaws)
			p.wantSaid(rows, c.kind, c.saying)
		})
	}
}

func TestCheckNamesWhatDoesNotCompile(t *testing.T) {
	needTools(t, "gcc")
	p := newDraft(t, doubling, files{"input_validators/v.c": "int main( {", "submissions/accepted/a.c": "int main( {", "submissions/compiler_error/b.c": "int main( {"})
	p.wantFlaws(p.check(1, "p"), "fault validator_unusable v.c / fault solution_unusable submissions/accepted/a.c")
	p.edit(files{"input_validators/v.c": "-", "output_validator/same.sh": "-", "output_validator/c.c": "int main( {"})
	rows := p.check(1, "p")
	p.wantFlaws(rows, "fault checker_unusable")
	p.wantSaid(rows, "solutions", "not checked")
}

func TestCheckTellsTheMatrixWhatDidNotCompile(t *testing.T) {
	needTools(t, "gcc")
	p := newDraft(t, doubling, files{"submissions/wrong_answer/a.c": "int main( {", "more/b.c": "int main( {"})
	p.check(1, "p", "--engines", "p/more")
	_, unbuilt, _ := strings.Cut(p.pzl("matrix", "p"), "Solutions that did not compile")
	if !strings.Contains(unbuilt, "p/wrong_answer/a@1: a.c did not compile") || !strings.Contains(unbuilt, "p/more/b.c: b.c did not compile") {
		t.Error(p.pzl("matrix", "p"))
	}
	p.edit(files{"submissions/wrong_answer/a.c": "-", "more/b.c": "-", "more/b.sh": script("b", doubles)})
	p.check(0, "p", "--engines", "p/more")
	if matrix := p.pzl("matrix", "p"); strings.Contains(matrix, "did not compile") {
		t.Error(matrix)
	}
}

func TestCheckJudgesAnInteractorByStandIns(t *testing.T) {
	const asks = `read n < "$1"; echo $n; `
	p := newDraft(t, doubling, files{
		"problem.yaml":             "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 2}",
		"output_validator/same.sh": script("checker", asks+acceptsAnswer),
	})
	rows := p.check(0, "p")
	p.wantFlaws(rows, "")
	p.wantSaid(rows, "junk", "3 of 3")
	p.takeCalls()
	p.check(0, "p")
	if calls := p.takeCalls(); len(calls) > 0 {
		t.Errorf("checking again ran %v", calls)
	}
	p.edit(files{"output_validator/same.sh": script("checker", asks+`read -r got || { [ $n = 2 ] && exit 42; }; [ "$got" = $((n * 2)) ] && exit 42; exit 43`)})
	p.wantFlaws(p.check(1, "p"), "fault empty_output_accepted data/secret/2.in")
}

func TestCheckFollowsJunkThroughEveryPass(t *testing.T) {
	const twoPasses = `[ -e "$3/seen" ] || { : > "$3/seen"; cp "$1" "$3/nextpass.in"; exit 42; }; `
	p := newDraft(t, doubling, files{
		"problem.yaml":             "problem_format_version: 2025-09\ntype: multi-pass\nlimits: {time_limit: 2}",
		"output_validator/same.sh": script("checker", twoPasses+`read n < "$1"; read -r got || exit 43; [ "$got" = $((n * 2)) -o $n = 3 ] && exit 42; exit 43`),
	})
	p.wantFlaws(p.check(1, "p"), "fault junk_output_accepted data/secret/3.in")
}

func TestCheckTakesALooseSet(t *testing.T) {
	p := newDraft(t, files{
		"tests/1.in": "1\n", "tests/1.out": "2\n", "tests/3.in": "3\n", "tests/3.out": "6\n",
		"valid.sh":                script("validator", `read -r n; case $n in [0-9]) exit 0;; esac; exit 3`),
		"sol.sh":                  script("sol", "read n < in.txt; echo $((n + n)) > out.txt"),
		"more/wrong_answer/sq.sh": script("sq", "read n < in.txt; echo $((n * n)) > out.txt"), "more/one.sh": script("one", "echo 2 > out.txt"),
	})
	p.wantFlaws(p.check(1, "p/tests", "--input-file", "in.txt", "--output-file", "out.txt"), "missing no_validator / missing no_accepted_solution")
	rows := p.check(0, "p/tests", "--validator", "testlib:p/valid.sh", "-e", "p/sol.sh")
	p.wantFlaws(rows, "")
	p.wantSaid(rows, "limit_by_rule", "pzl's advice gives 1 s")
	p.wantFlaws(p.check(1, "tests", "-e", "p/sol.sh", "--engines", "p/more"), "fault promise_broken p/more/one.sh 3.in")
	p.finish(p.start("check", "tests", "-e", "absent.sh"), exitBadInput)
	p.pzl("verify")
}

func TestCheckNamesACheckerBesideTheTestsUntilItIsUsed(t *testing.T) {
	p := newDraft(t, files{
		"1.in": "1\n", "1.out": "2\n", "checker.sh": script("checker", acceptsAnswer), "v.sh": script("validator", acceptsDigits), "sol.sh": script("sol", doubles),
	})
	p.wantFlaws(p.check(0, "p", "--validator", "kattis:p/v.sh", "-e", "p/sol.sh"), "unchecked unread")
	p.wantFlaws(p.check(0, "p", "--checker", "kattis:p/checker.sh", "-e", "p/sol.sh"), "")
}

func TestCheckTakesAPolygonPackage(t *testing.T) {
	p := newDraft(t, files{
		"problem.xml": `<problem short-name="double"><judging><testset name="tests"><time-limit>2000</time-limit><test-count>2</test-count>
			<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
			<tests><test method="manual" group="small"/><test method="manual" group="large"/></tests></testset></judging>
			<assets><checker name="std::ncmp.cpp" type="testlib"/>
			<validators><validator><source path="files/v.sh"/><testset><input-path-pattern>files/v/%d</input-path-pattern>
			<tests><test verdict="valid"/><test verdict="invalid"/></tests></testset></validator></validators>
			<solutions><solution tag="main"><source path="solutions/add.sh"/></solution></solutions></assets></problem>`,
		"tests/01": "1\n", "tests/01.a": "2\n", "tests/02": "30\n", "tests/02.a": "60\n", "files/v/1": "5\n", "files/v/2": "x\n",
		"files/v.sh":       script("validator", `read -r n; case "$4:$n" in *:[0-9]|large:[0-9][0-9]) exit 0;; esac; exit 3`),
		"solutions/add.sh": script("add", doubles),
	})
	p.wantFlaws(p.check(0, "p"), "")
	p.edit(files{"tests/01": "10\n", "tests/01.a": "20\n", "files/v/1": "y\n", "files/v/2": "5\n"})
	p.wantFlaws(p.check(1, "p"), "fault input_rejected v.sh valid_input/01.in / fault input_rejected v.sh tests/01 / fault invalid_input_accepted invalid_input/02.in")
}

func TestCheckLetsAScorerTakeEmptyOutput(t *testing.T) {
	p := newDraft(t, files{
		"in/1.txt": "1\n", "valid.sh": script("validator", acceptsDigits), "sol.sh": script("sol", doubles),
		"score.sh": script("scorer", `read -r n < "$2"; case $n in *[!0-9]*) exit 1;; esac; echo "Score = $((n + 1))"`),
	})
	p.wantFlaws(p.check(0, "p/in", "--checker", "scorer:p/score.sh", "--objective", "max", "--validator", "kattis:p/valid.sh", "-e", "p/sol.sh"),
		"warning empty_output_accepted 1.txt")
}

func TestCheckTriesABuiltInKindsAnswers(t *testing.T) {
	p := newDraft(t, files{"q/a.in": "4 4 6 2\n3 5 3 5\n0 0 0 0\n", "q/a.out": "1\n0\n", "no.sh": script("validator", "exit 43")})
	p.wantFlaws(p.check(0, "p/q", "--kind", "queen"), "")
	p.edit(files{"q/a.out": "1\n2\n", "q/b.in": "1 1 2 2\n4 4 6 2\n0 0 0 0\n", "q/b.out": "1\n1\n"})
	rows := p.check(1, "p/q", "--validator", "kattis:p/no.sh")
	p.wantFlaws(rows, "fault input_rejected no.sh a.in / fault input_rejected no.sh b.in / fault promise_broken "+rows.of("solution").Subject+" a.in / "+
		"unchecked respelled / warning duplicate_input a.in (case 1) b.in")
}

func TestCheckReadsLargeFiles(t *testing.T) {
	large := strings.Repeat("7\n", 600_000)
	p := newDraft(t, doubling, files{
		"data/secret/big.in": large, "data/secret/big.ans": "14\n" + large, "data/secret/big2.in": large + "x\n", "data/secret/big2.ans": "14\n",
		"input_validators/end.sh": script("validator", "grep -q x || exit 42"),
	})
	p.wantFlaws(p.check(1, "p"), "fault input_rejected end.sh data/secret/big2.in")
}

func TestCheckSaysThatAStoredSetIsNotItsFiles(t *testing.T) {
	p := newDraft(t, doubling, files{"submissions/accepted/b.xyz": "?"})
	p.check(0, "p", "--set", "kept")
	p.edit(files{"submissions/accepted/add.sh": script("add", "exit 1")})
	p.wantFlaws(p.check(0, "kept"), "unchecked stale / unchecked solution_unusable")
}

func TestCheckReportStaysShort(t *testing.T) {
	p := newDraft(t, doubling, files{"output_validator": "-", "input_validators/digits.sh": script("v", `printf 'no\033[31m'; exit 43`)})
	for i := range 20 {
		p.edit(files{fmt.Sprintf("data/secret/n%02d.in", i): "3\n", fmt.Sprintf("data/secret/n%02d.ans", i): "6\n"})
	}
	report := p.finish(p.start("check", "p"), exitFailed).stdout.String()
	if strings.Count(report, "\n") > 32 || strings.Contains(report, "\033") || !strings.Contains(report, "… and 18 more") || !strings.HasSuffix(report, "Not ready: 23 faults, 20 warnings.\n") {
		t.Error(report)
	}
	if all := p.finish(p.start("check", "p", "--limit", "0"), exitFailed).stdout.String(); strings.Count(all, "rejected by digits.sh") != 23 {
		t.Error(all)
	}
}

func TestCheckSuspectsATestOnWhichAllFail(t *testing.T) {
	p := newDraft(t, doubling, files{"data/secret/3.ans": "7\n", "submissions/accepted/b.sh": script("b", doubles)})
	const suspicion = "All 2 fail on data/secret/3.in"
	if report := p.finish(p.start("check", "p"), exitFailed).stdout.String(); !strings.Contains(report, suspicion) || !strings.Contains(report, "pzl show p 3 --run") {
		t.Error(report)
	}
	p.edit(files{"submissions/accepted/b.sh": script("b", "exit 1")})
	if report := p.finish(p.start("check", "p"), exitFailed).stdout.String(); strings.Contains(report, "All 2 fail") {
		t.Error(report)
	}
}
