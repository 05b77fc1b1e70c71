package checker

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/store/model"
)

var toolFor = map[string]string{".sh": "sh", ".bash": "bash", ".py": "python3", ".js": "node", ".mjs": "node", ".java": "javac", ".c": "gcc"}

// opinionOf has a real program judge an output in a max set.
func opinionOf(t *testing.T, method, file, source, output string) engine.Judgement {
	t.Helper()
	if _, err := exec.LookPath(toolFor[filepath.Ext(file)]); err != nil {
		t.Skip(err)
	}
	return check(t, open(t, method+":"+write(t, file, source), model.Settings{Objective: model.Maximise}), text("ans"), text(output))
}

const importTrace = "Traceback (most recent call last):\n  File \"s.py\", line 1, in <module>\nModuleNotFoundError: No module named 'x'\n"

func TestScorerThatFailsOrRejects(t *testing.T) {
	t.Setenv("PZL_CACHE", t.TempDir())
	const (
		wa, je = model.WA, model.JE
		python = "import sys\nout = open(sys.argv[2]).read()\n"
		node   = "const fs = require('fs'), out = fs.readFileSync(process.argv[3], 'utf8');\n"
		java   = "public class S { public static void main(String[] a) throws Exception { "
		bash   = "#!/usr/bin/env bash\n"
	)
	for _, c := range []struct {
		name, file, source, output string
		verdict                    model.Verdict
	}{
		{"Python module", "s.py", "import absent_module", "1", je},
		{"Python name", "s.py", "from os import absent", "1", je},
		{"Python late import", "s.py", python + "int(out)\nimport absent_module", "1", je},
		{"Python module, and the output says so", "s.py", "import absent_module", importTrace, je},
		{"Python syntax", "s.py", "open('m.py', 'w').write('def (')\nimport sys\nsys.path.append('.')\nimport m", "1", je},
		{"Python library", "s.py", "import ctypes\nctypes.CDLL('libabsent.so')", "1", je},
		{"Python assertion", "s.py", python + "assert out == '2'", "1", wa},
		{"Python eval", "s.py", python + "eval(out)", "1 +", wa},
		{"Python literal", "s.py", python + "import ast\nast.literal_eval(out)", "[1,", wa},
		{"Python quotes", "s.py", python + "assert False, 'found\\n' + out", importTrace, wa},
		{"Python optional import", "s.py", "import traceback\ntry: import absent_module\nexcept ImportError: traceback.print_exc()\nassert False", "1", wa},
		{"Node module", "s.js", "require('absent-module')", "1", je},
		{"Node ES module", "s.mjs", "import x from 'absent-module'", "1", je},
		{"Node export", "s.mjs", "import {absent} from 'fs'", "1", je},
		{"Node syntax", "s.js", node + "fs.writeFileSync('m.js', 'let let ('); require(process.cwd() + '/m.js')", "1", je},
		{"Node JSON", "s.js", node + "JSON.parse(out)", "[1,", wa},
		{"Node eval", "s.js", node + "eval(out)", "1 +", wa},
		{"Node quotes", "s.js", node + "throw new Error(out)", "Cannot find module 'x'", wa},
		{"Java class", "S.java", java + `Class.forName("Absent"); } }`, "1", je},
		{"Java exception", "S.java", java + `Integer.parseInt("x"); } }`, "1", wa},
		{"C assertion", "s.c", "#include <assert.h>\nint main(int n, char **v) { assert(n == 0); }", "1", wa},
		{"shell command", "s.sh", "absent-command", "1", je},
		{"shell command within", "s.sh", `echo "Score = $(absent-command)"`, "1", je},
		{"shell not runnable", "s.sh", `"$1"`, "1", je},
		{"shell syntax", "s.sh", "if true; then", "1", je},
		{"shell quote", "s.sh", `echo "a`, "1", je},
		{"shell source", "s.sh", ". ./absent.sh", "1", je},
		{"shell arithmetic", "s.sh", `echo "Score = $(($(cat "$2")))"`, "1 +", wa},
		{"shell quotes", "s.sh", `cat "$2"; exit 1`, "s.sh: 1: x: not found\n" + importTrace, wa},
		{"bash syntax", "s.bash", bash + "fi", "1", je},
		{"bash arithmetic", "s.bash", bash + `echo "Score = $(($(cat "$2")))"`, "1 +", wa},
		{"nan", "s.sh", "echo Score = 5; echo Score = nan", "1", je},
		{"NaN", "s.js", "console.log('Score =', 0 / 0)", "1", je},
		{"inf", "s.sh", "echo Score = 5; echo Score = inf", "1", je},
		{"-Infinity", "s.sh", "echo Score = -Infinity", "1", je},
		{"overflow", "s.sh", "echo Score = 1e999", "1", je},
		{"nan, then a score", "s.sh", "echo Score = nan; echo Score = 5", "1", model.AC},
		{"nan quoted", "s.sh", `cat "$2"; exit 1`, "Score = nan\n", wa},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if o := opinionOf(t, "scorer", c.file, c.source, c.output); o.Verdict != c.verdict {
				t.Errorf("got %+v, want %v", o, c.verdict)
			}
		})
	}
}

func TestTestlibWordsCountOnlyAsTheCheckersOwn(t *testing.T) {
	t.Setenv("PZL_CACHE", t.TempDir())
	const ac, wa, je, quote = model.AC, model.WA, model.JE, `cat "$2"; `
	for _, c := range []struct {
		script, output string
		verdict        model.Verdict
		score          float64
	}{
		{quote + "exit 1", "partially correct (999)", wa, 0},
		{quote + "exit 1", "partially correct (257)", wa, 0},
		{"echo wrong answer found; " + quote + "exit 1", "partially correct (1)", wa, 0},
		{"echo found; " + quote + "exit 1", "partially correct (1)", wa, 0},
		{"echo ok found; " + quote, "partially correct (0)", ac, 0},
		{"echo 'partially correct (13) good'; exit 13", "", ac, 13},
		{"echo 'partially correct (13) good'; exit 63", "", ac, 13},
		{"echo 'partially correct (300) good'; exit 44", "", ac, 300},
		{"echo 'partially correct (13) good'; exit 14", "", je, 0},
		{"echo reading; echo 'partially correct (1) good'; exit 1", "", ac, 1},
		{"echo points 2 for; " + quote + "exit 7", "points 99\n" + importTrace, ac, 2},
		{"echo reading; echo points 2; exit 7", "", ac, 2},
		{"echo found; " + quote + "echo points 2; exit 7", "points 99\n", je, 0},
		{"echo wrong answer found; " + quote + "exit 1", importTrace, wa, 0},
		{quote + "exit 1", importTrace + "Node.js v20\ngoroutine 1 [running]:\n", wa, 0},
		{"echo 'Traceback (most recent call last):'; exit 1", importTrace, je, 0},
		{"if true; then", "", je, 0},
	} {
		o := opinionOf(t, "testlib", "check.sh", c.script, c.output)
		if o.Verdict != c.verdict || o.Score != c.score || o.HasScore != (c.score != 0) {
			t.Errorf("%q on %q: got %+v", c.script, strings.TrimSpace(c.output), o)
		}
	}
}
