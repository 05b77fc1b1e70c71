package importer

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

var vettedTests = namedFiles("data/sample/1.in data/sample/1.ans data/secret/a/1.in data/secret/a/1.ans data/secret/a/2.in data/secret/a/2.ans")

// vettingLines spells all but the time rule, a thing a line.
func vettingLines(v *model.Vetting) (lines []string) {
	for _, validator := range v.Validators {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("validator %s %s %s", validator.Name, validator.Method, validator.Reason)))
	}
	for i := 0; v.Examples != nil && i < len(v.Examples.Files); i++ {
		lines = append(lines, fmt.Sprintf("%s = %.60s", v.Examples.Files[i].Name, strings.TrimSpace(string(v.Examples.Files[i].Data))))
	}
	for _, a := range v.Args {
		lines = append(lines, fmt.Sprintf("args %q of %q for %s", a.Args, a.Validator, a.Inputs))
	}
	for _, a := range v.CheckerArgs {
		lines = append(lines, fmt.Sprintf("checker args %q for %s", a.Args, a.Inputs))
	}
	for _, what := range v.Unread {
		lines = append(lines, "unread "+what)
	}
	return lines
}

func TestVettingIsRead(t *testing.T) {
	const newer = "problem_format_version: 2025-09\n"
	for name, c := range map[string]struct {
		files tree
		want  string
	}{
		"legacy": {vettedTests.with(tree{
			"problem.yaml": "", "input_validators/a.py": "exit(42)", "input_validators/README.md": "", "input_validators/b.ctd": "EOF",
			"input_validators/c/main.c": "int main(){}", "input_validators/d.viva": "<x>", "input_validators/e.cpp": `#include "testlib.h"`,
			"input_format_validators/old.py": "exit(42)", "answer_validators/x.py": "",
			"data/testdata.yaml": "input_validator_flags: n=9 m=2", "data/secret/a/testdata.yaml": "input_validator_flags: {name: a, flags: small}",
			"data/invalid_inputs/neg.in": "-1", "data/bad/x.in": "x",
		}), `
validator a.py kattis
validator b.ctd missing it is a Checktestdata script, which pzl has no interpreter for
validator c kattis
validator d.viva missing it is a VIVA pattern, which pzl has no interpreter for
validator e.cpp missing the package's own validator, input_validators/e.cpp, needs testlib.h, which the package lacks; put a copy beside it
validator old.py kattis
invalid_input/neg.in = -1
args ["n=9" "m=2"] of "" for [data/sample/1.in invalid_input/neg.in]
args ["small"] of "a.py" for [data/secret/a/1.in data/secret/a/2.in]
unread answer_validators: pzl runs no answer validator
unread data/bad/x.in: pzl reads examples only in invalid_input, invalid_output and valid_output`},
		"2025-09": {vettedTests.with(tree{
			"problem.yaml": newer + "constants: {n: 7}", "input_validators/a.py": "exit(42)", "input_validators/b.py": "exit(42)",
			"data/secret/test_group.yaml": "input_validator_args: [--max, '{{n}}']",
			"data/secret/a/2.yaml":        "args: [own]\ninput_validator_args:\n  b.py: [two words]\n  nobody: [x]",
			"data/valid_output/v.in":      "1", "data/valid_output/v.ans": "2", "data/valid_output/v.out": "2.0",
			"data/valid_output/v.yaml": "output_validator_args: [float_tolerance, '0.1']",
			"data/invalid_output/w.in": "1", "data/invalid_output/w.ans": "2", "data/invalid_input/stray.txt": "",
		}), `
validator a.py kattis
validator b.py kattis
valid_output/v.ans = 2
valid_output/v.in = 1
valid_output/v.out = 2.0
args ["--max" "7"] of "" for [data/secret/a/1.in]
args ["own"] of "a.py" for [data/secret/a/2.in]
args ["two words" "own"] of "b.py" for [data/secret/a/2.in]
checker args ["float_tolerance" "0.1"] for [valid_output/v.in]
unread data/secret/a/2.yaml:3: the arguments for nobody: there is no such input validator
unread the example data/invalid_output/w.out: file does not exist
unread data/invalid_input/stray.txt: an example needs an .in file`},
		"faults do not stop the import": {vettedTests.with(tree{
			"problem.yaml": newer + "limits:\n  time_resolution: soon\n", "data/secret/test_group.yaml": "\ninput_validator_args: [[1]]",
			"data/invalid_input/big.in": strings.Repeat("x", maxExampleBytes+1), "data/invalid_input/small.in": "0",
			"data/invalid_input/sub/1.in": "0", "data/invalid_input/sub/test_group.yaml": "args: [[1]]",
		}), `
invalid_input/small.in = 0
unread problem.yaml:3: "soon" in the rule for the time limit; expected a number that is at least 0.001
unread data/secret/test_group.yaml:2: the input validators' arguments; expected up to 4 KiB of words, or of words for each validator's name
unread examples, for their settings: data/invalid_input/sub/test_group.yaml:1: …
unread data/invalid_input/big.in: the examples are over the limit of 16 MiB or 5000 files`},
		"polygon": {namedFiles("tests/01 tests/01.a tests/02 tests/02.a v/1 v/2 c/1 c/1.o c/1.a c/2 c/2.o c/2.a files/testlib.h").with(tree{
			"files/val.cpp": `#include "testlib.h"`,
			"problem.xml": `<problem><judging><testset name="tests"><tests><test/><test group="big"/></tests></testset></judging><assets>
				<checker name="std::wcmp.cpp"><testset><input-path-pattern>c/%d</input-path-pattern><output-path-pattern>c/%d.o</output-path-pattern>
				<answer-path-pattern>c/%d.a</answer-path-pattern><tests><test verdict="wrong-answer"/><test verdict="crashed"/></tests></testset></checker>
				<validators><validator><source path="files/val.cpp" type="cpp.g++17"/><testset><input-path-pattern>v/%d</input-path-pattern>
				<tests><test verdict="valid"/><test verdict="invalid" testset="tests" group="big"/><test verdict="invalid"/></tests></testset></validator></validators>
				</assets></problem>`,
		}), `
validator val.cpp testlib
valid_input/01.in = file v/1
invalid_input/02.in = file v/2
invalid_output/01.ans = file c/1.a
invalid_output/01.in = file c/1
invalid_output/01.out = file c/1.o
args ["--testset" "tests" "--group" "big"] of "" for [invalid_input/02.in tests/02]
args ["--testset" "tests"] of "" for [tests/01]
unread the example v/3: file does not exist
unread c/2: pzl does not test a checker for the verdict "crashed"`},
	} {
		t.Run(name, func(t *testing.T) {
			got := vettingLines(mustImport(t, c.files.write(t), Options{}).Settings.Vetting)
			if !slices.EqualFunc(got, strings.Split(c.want[1:], "\n"), func(got, want string) bool {
				start, isCut := strings.CutSuffix(want, "…")
				return got == want || isCut && strings.HasPrefix(got, start)
			}) {
				t.Errorf("got\n%s\nwant%s", strings.Join(got, "\n"), c.want)
			}
		})
	}
}

func TestTimeRule(t *testing.T) {
	for config, want := range map[string]model.TimeRule{
		"": {Multiplier: 5, Margin: 2, Resolution: time.Second},
		"limits: {time_multiplier: 3, time_safety_margin: 1.2}": {Multiplier: 3, Margin: 1.2, Resolution: time.Second},
		"problem_format_version: 2025-09":                       {Multiplier: 2, Margin: 1.5, Resolution: time.Second, Binding: true},
		"problem_format_version: 2025-09\nlimits: {time_resolution: 0.25, time_multipliers: {ac_to_time_limit: 4, time_limit_to_tle: 3}}": {
			Multiplier: 4, Margin: 3, Resolution: time.Second / 4, Binding: true,
		},
	} {
		s := mustImport(t, vettedTests.with(tree{"problem.yaml": config}).write(t), Options{}).Settings
		if s.Vetting.TimeRule != want || s.Limits.Time != 0 || s.Vetting.Unread != nil {
			t.Errorf("%q gives %+v and the limit %v, want %+v and none", config, s.Vetting, s.Limits.Time, want)
		}
	}
}

func TestUseForTimeLimit(t *testing.T) {
	files := vettedTests.with(namedFiles("submissions/accepted/a.py submissions/accepted/b.py submissions/other/c.py submissions/other/d.py")).with(tree{
		"problem.yaml": "problem_format_version: 2025-09",
		submissionsConfig: `
accepted: {use_for_time_limit: false}
accepted/b.py: {permitted: [AC]}
other/c.py: {use_for_time_limit: upper}
other/d.py:
  sample: {use_for_time_limit: lower}
  secret: {required: [TLE], use_for_time_limit: false}
`,
	})
	type use struct {
		Not   bool
		Rules []model.Rule
	}
	var got []use
	for _, s := range mustImport(t, files.write(t), Options{}).Solutions() {
		got = append(got, use{s.Promise.NotForTimeLimit, s.Promise.Rules})
	}
	want := []use{
		{Not: true},
		{true, []model.Rule{{Allowed: one(model.AC)}}},
		{false, []model.Rule{{Required: one(model.TLE)}}},
		{false, []model.Rule{
			{Cases: []string{"sample"}, Allowed: []model.Verdict{model.AC, model.WA, model.RE, model.MLE, model.OLE}},
			{Cases: []string{"secret"}, Required: one(model.TLE), NotForTimeLimit: true},
		}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLibraryCheckerVerifierHasItsHeaders(t *testing.T) {
	const fresh = "#define EPS 1e-09\n#define N (long long)1000\n#define S \"ab\"\n#define X 2.0\n"
	repository := namedFiles("common/testlib.h math/p/in/a_00.in math/p/out/a_00.out").with(tree{
		"math/p/info.toml":    "timelimit = 1\n[params]\nN = 1_000 # most\nEPS = 1e-9\nX = 2.0\nS = 'ab'\n",
		"math/p/verifier.cpp": "#include \"testlib.h\"\n#include \"params.h\"\n",
	})
	for written, want := range map[string]string{"": fresh, "#define N (long long)5\n": fresh, "// own\n" + fresh: "// own\n" + fresh} {
		files := repository
		if written != "" {
			files = files.with(tree{"math/p/params.h": written})
		}
		v := mustImport(t, filepath.Join(files.write(t), "math", "p"), Options{}).Settings.Vetting.Validators[0]
		if v.Program == nil || len(v.Program.Files) != 3 || string(v.Program.Files[0].Data) != want || v.Program.Files[1].Name != "testlib.h" {
			t.Errorf("with params.h as %q, got %+v: %s", written, v, v.Program.Files[0].Data)
		}
	}
}
