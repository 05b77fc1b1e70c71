package checker

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

func write(t *testing.T, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestCheckerPrograms(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	t.Setenv("PZL_CACHE", t.TempDir())
	const ac, wa, je, none = model.AC, model.WA, model.JE, -1
	scored, zero := model.Settings{Objective: model.Maximise}, model.Settings{AllowZero: true}
	for _, c := range []struct {
		method, script string
		settings       model.Settings
		verdict        model.Verdict
		score          float64
		message        string
	}{
		{"testlib", `cat "$1" "$2" "$3" >&2`, scored, ac, none, "inoutans"},
		{"testlib", "echo wrong answer no >&2; exit 1", scored, wa, none, "wrong answer no"},
		{"testlib", "exit 2", scored, wa, none, "rejected"},
		{"testlib", "echo FAIL bad >&2; exit 3", scored, je, none, "FAIL bad"},
		{"testlib", "echo points 2.5 fine >&2; exit 7", scored, ac, 2.5, ""},
		{"testlib", "echo points 0 >&2; exit 7", model.Settings{}, wa, 0, ""},
		{"testlib", "echo 'partially correct (0)' >&2", model.Settings{}, wa, none, ""},
		{"testlib", "echo 'partially correct (3)' >&2; exit 3", scored, ac, 3, ""},
		{"testlib", "echo 'Traceback (most recent call last):' >&2; exit 1", scored, je, none, "crashed"},
		{"testlib", "kill -SEGV $$", scored, je, none, "SIGSEGV"},
		{"kattis", `{ cat "$1" "$2" -; echo "$4$5"; } > "$3judgemessage.txt"; exit 42`, scored, ac, none, "inansoutsetfile"},
		{"kattis", `echo 17 > "$3score.txt"; exit 42`, scored, ac, 17, ""},
		{"kattis", `echo nan > "$3score.txt"; exit 42`, scored, je, none, "not a number"},
		{"kattis", `touch "$3nextpass.in"; exit 42`, scored, je, none, "multi-pass"},
		{"kattis", "exit 43", scored, wa, none, ""},
		{"kattis", "exit 0", scored, je, none, "exit code 0"},
		{"kattis", "sleep 60", scored, je, none, "wall time"},
		{"boca", `echo first; cat "$1" "$2" "$3"; exit 4`, zero, ac, none, "outansin"},
		{"boca", "exit 5", zero, wa, none, "presentation"},
		{"boca", "exit 6", zero, wa, none, ""},
		{"boca", "exit 0", zero, je, none, ""},
		{"scorer", `echo Score = 1; printf 'Score = 25\r\n' >&2; echo done`, scored, ac, 25, ""},
		{"scorer", "yes | head -c 3000000; echo Score = -4", scored, ac, -4, ""},
		{"scorer", "echo off the board; echo Score = 0", scored, wa, none, "off the board"},
		{"scorer", "echo Score = 0", zero, ac, 0, ""},
		{"scorer", "echo Score = 5; exit 1", scored, wa, none, "exit code 1"},
		{"scorer", "echo High Score = 5", scored, wa, none, "no \"Score = N\""},
		{"scorer", "kill -ABRT $$", scored, je, none, "SIGABRT"},
	} {
		spec := c.method + ":" + write(t, "my check.sh", c.script)
		if c.method == "kattis" {
			spec += " set"
		}
		checker := open(t, spec, c.settings)
		if c.script == "sleep 60" {
			checker.built.Spec.Limits.Wall = 100 * time.Millisecond
		}
		o := check(t, checker, text("ans"), inFile(t, "out"), "file")
		if o.Verdict != c.verdict || !strings.Contains(o.Message, c.message) || o.HasScore != (c.score != none) || o.HasScore && o.Score != c.score {
			t.Errorf("%s %q: got %+v", c.method, c.script, o)
		}
	}
}

func TestParse(t *testing.T) {
	testlib, plain := write(t, "check.cpp", `#include "testlib.h"`), write(t, "vis.py", "")
	for spec, want := range map[string]string{
		"default":  "default",
		" Tokens ": "tokens",
		"tokens:float_tolerance=1e-6,case_sensitive": "tokens float_tolerance 1e-6 case_sensitive",
		"float_tolerance 1e-6":                       "tokens float_tolerance 1e-6",
		"rcmp6":                                      "rcmp6",
		testlib:                                      "testlib:check.cpp",
		plain:                                        "scorer:vis.py",
		"kattis:'" + plain + "' a 'b'":               "kattis:vis.py a b",
	} {
		if c, err := Parse(spec, model.Minimise); err != nil || Describe(c) != want {
			t.Errorf("%q: got %q, %v", spec, Describe(c), err)
		}
	}
	for spec, want := range map[string]string{
		"":                           "choose default",
		"token":                      "choose default",
		"exact 1":                    "takes no arguments",
		"rcmp6 1":                    "takes no arguments",
		"tokens float_tolerance":     "needs a number",
		"tokens float_tolerance -1":  "not negative",
		"tokens float_tolerance 0,5": `"5"`,
		"tokens case_sensitve":       "did you mean case_sensitive",
		"tokens float_tolerance 1 float_relative_tolerance 2": "only once",
		"boca:":                  "after the colon",
		"scorer:absent.py":       "absent.py",
		"scorer:" + plain + " x": "takes no arguments",
		plain:                    "say which convention",
	} {
		if _, err := Parse(spec, model.Exact); !model.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an input error with %q", spec, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, spec := range []string{"tokens:float_tolerance=1e-6", "kattis:'a b' c", "rcmp6", "lines", "default"} {
		f.Add(spec)
	}
	empty := f.TempDir()
	f.Fuzz(func(t *testing.T, spec string) {
		if strings.ContainsAny(spec, `/\`) || strings.Contains(strings.NewReplacer(`"`, "", "'", "").Replace(spec), "..") {
			t.Skip("it could name this machine's files")
		}
		t.Chdir(empty)
		c, err := Parse(spec, model.Exact)
		if err != nil {
			if !model.IsInput(err) {
				t.Errorf("not an input error: %v", err)
			}
			return
		}
		if again, err := Parse(Describe(c), model.Exact); err != nil || Describe(again) != Describe(c) {
			t.Errorf("%q is described as %q, which reads as %q, %v", spec, Describe(c), Describe(again), err)
		}
	})
}
