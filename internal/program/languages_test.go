package program

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"pzl/internal/process"
	"pzl/store/model"
)

var moreLanguages = map[string]string{
	"s.kt":    `fun main(args: Array<String>) { print("ok") }`,
	"S.scala": `object Helper {}` + "\n" + `object Start { def main(args: Array[String]): Unit = print("ok") }`,
	"s.cs":    `class S { static void Main() { System.Console.Write("ok"); } }`,
	"s.pas":   `begin write('ok') end.`,
	"s.hs":    `main = putStr "ok"`,
	"s.ml":    `let () = print_string "ok"`,
	"s.pl":    `main :- write(ok).`,
	"s.lisp":  `(princ "ok")`,
	"s.rb":    `print "ok"`,
	"s.php":   `<?php echo "ok";`,
	"s.bash":  `words=(no ok); echo -n ${words[1]}`,
	"two.py":  "#!/usr/bin/env python2\nprint 'ok'",
	"perl.pl": "#!/bin/sh\necho ok",
}

func TestMoreLanguages(t *testing.T) {
	for name, source := range moreLanguages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := output(t, tree{name: source}.load(t, name, Options{}))
			if errors.Is(err, ErrUnavailable) {
				t.Skip(err)
			}
			if got != "ok" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestPyPyIsHeededOrMissed(t *testing.T) {
	var runner process.Runner
	defer runner.Close()
	p := tree{"s.py": "#!/usr/bin/env pypy3\nimport sys; print(sys.implementation.name)"}.load(t, "s.py", Options{})
	built, err := Build(t.Context(), &runner, p, model.Limits{})
	if err != nil {
		t.Skip(err)
	}
	defer built.Close()
	got, _ := output(t, p)
	if _, err := exec.LookPath("pypy3"); (err == nil) != (got == "pypy") || (err == nil) == strings.Contains(strings.Join(built.Warnings, ""), "pypy3") {
		t.Errorf("it ran under %s, with the warnings %q", got, built.Warnings)
	}
}

func TestAPackageSaysHowToBuild(t *testing.T) {
	files := fstest.MapFS{
		"s.cpp":        {Data: []byte("#include \"task.h\"\nlong answer() { return __cplusplus; }")},
		"two/A.java":   {Data: []byte(`class A { public static void main(String[] a) { System.out.print("A"); } }`)},
		"two/B.java":   {Data: []byte(`class B { public static void main(String[] a) { System.out.print("B"); } }`)},
		"recursive.py": {Data: []byte("import sys; print(sys.getrecursionlimit())")},
	}
	settings := model.Settings{Protocol: model.Protocol{OwnRecursionLimit: true, Included: []*model.Program{{Language: "cpp", Files: []model.ProgramFile{
		{Name: "task.h", Data: []byte("long answer();")},
		{Name: "grader.cpp", Data: []byte("#include <cstdio>\n#include \"task.h\"\nint main() { printf(\"%d\", answer() > 202002 ? 23 : int(answer() / 100 % 100)); }")},
	}}}}}
	for _, c := range []struct {
		name     string
		declared Declared
		want     string
	}{
		{"s.cpp", Declared{Language: "cpp.g++17"}, "17"},
		{"s.cpp", Declared{Language: "cpp.gcc14-64-msys2-g++23"}, "23"},
		{"two", Declared{Entry: "B"}, "B"},
		{"recursive.py", Declared{Language: "python3"}, "1000"},
	} {
		var runner process.Runner
		p, err := LoadDeclared(files, c.name, c.declared)
		if err != nil {
			t.Fatal(err)
		}
		built, err := BuildSolution(t.Context(), &runner, p, settings)
		if errors.Is(err, ErrUnavailable) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		o, err := built.Run(t.Context(), &runner, built.Spec)
		if got := strings.TrimSpace(string(o.Output.Bytes)); errors.Join(err, built.Close(), runner.Close()) != nil || got != c.want {
			t.Errorf("%+v gave %q, %v", c.declared, got, err)
		}
	}
}
