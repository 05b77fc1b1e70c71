package importer

import (
	"fmt"
	"strings"
	"testing"

	"pzl/store/model"
)

func TestALongLineOfSixesIsNoQueenFile(t *testing.T) {
	files := tree{"1.in": "100000\n" + strings.Repeat("6 ", 100_000) + "\n", "1.out": "600000\n"}
	wantEqual(t, "kind", mustImport(t, files.write(t), Options{}).Kind, "generic")
	delete(files, "1.out")
	wantEqual(t, "kind without an answer", mustImport(t, files.write(t), Options{}).Kind, "generic")
}

func TestALaterToleranceWins(t *testing.T) {
	files := kattisPackage("validator_flags: float_tolerance 1e-6", tree{"data/testdata.yaml": "output_validator_flags: float_tolerance 1e-2"})
	c := mustImport(t, files.write(t), Options{}).Settings.Checker
	wantEqual(t, "checker", fmt.Sprint(c.Method, c.Args), "tokens[float_tolerance 1e-2]")
}

func TestProblemsThatShareAFolderAreNoticed(t *testing.T) {
	files := namedFiles("cow.in cow.out shoe.in shoe.out Cow.java Shoe.java")
	wantMention(t, mustImport(t, files.write(t), Options{}).warnings, "separate problems")
}

func TestAHeaderLinkedFromOutsideIsNamed(t *testing.T) {
	files := kattisPackage("validation: custom", tree{"output_validators/v/v.c": cProgram, "output_validators/v/validate.h": "-> ../../../../validate.h"})
	wantMention(t, mustImport(t, files.write(t), Options{}).warnings, "validate.h is a link")
}

func TestATreeMindsWhatLiesAroundItsTests(t *testing.T) {
	dir := namedFiles("a/spj_cpp.cpp a/judge-data/1.in a/judge-data/1.out fonts/a1.ttf fonts/a2.ttf sounds/1.wav sounds/2.wav").write(t)
	var found []string
	must(t, Walk(t.Context(), dir, Options{}, func(rel string, p *Problem, err error) error {
		found = append(found, fmt.Sprint(rel, p.Settings.Notes))
		return err
	}))
	if len(found) != 1 || !strings.Contains(found[0], "spj_cpp.cpp lies beside the tests") {
		t.Errorf("found %q", found)
	}
	wantMention(t, mustImport(t, saved(t, "empty.txt", ""), Options{}).warnings, "an empty file")
}

func TestAStockCompareScriptMayTryWdiff(t *testing.T) {
	const script = "#!/bin/bash\ndiff -q \"$1\" \"$2\" >/dev/null 2>/dev/null\nif [ \"$?\" == \"0\" ]; then\n  echo same\n  exit 4\nfi\n" +
		"diff -q -b \"$1\" \"$2\" >/dev/null 2>/dev/null\nif [ \"$?\" == \"0\" ]; then\n  diff -c \"$1\" \"$2\"\n  exit 5\nfi\n" +
		"wd=`which wdiff`\nif [ \"$wd\" != \"\" ]; then\n  wdiff \\\"$1\\\" \\\"$2\\\" >/dev/null 2>/dev/null\n  if [ \"$?\" == \"0\" ]; then\n    exit 5\n  fi\nfi\n" +
		"diff -c -i \"$1\" \"$2\"\nexit 6\n"
	method := func(script string) model.Method {
		return mustImport(t, bocaPackage(tree{"compare/cpp": script}).write(t), Options{}).Settings.Checker.Method
	}
	wantEqual(t, "stock", method(script), model.CheckExact)
	wantEqual(t, "accepting by words", method(strings.Replace(script, "    exit 5", "    exit 4", 1)), model.CheckBOCA)
}

func TestScoringRefusals(t *testing.T) {
	const modern = "problem_format_version: 2025-09\ntype: scoring"
	for want, files := range map[string]tree{
		"break or continue":       kattisPackage("type: scoring", tree{"data/testdata.yaml": "on_reject: stop"}),
		`no flag "total"`:         kattisPackage("type: scoring", tree{"data/testdata.yaml": "grader_flags: total"}),
		"testdata.yaml:1":         kattisPackage("type: scoring", tree{"data/testdata.yaml": "accept_score: inf"}),
		"such as 0 100":           kattisPackage("type: scoring", tree{"data/testdata.yaml": "range: 100 0"}),
		"number or unbounded":     kattisPackage(modern, tree{"data/secret/test_group.yaml": "max_score: nan"}),
		"sample or an earlier":    kattisPackage(modern, tree{"data/secret/test_group.yaml": "require_pass: smaple"}),
		"pass-fail, sum or min":   kattisPackage(modern, tree{"data/secret/test_group.yaml": "score_aggregation: avg"}),
		"number that is not nega": polygonPackage(`points="5.0"`, `points="-1"`),
	} {
		_, err := tryImport(t, files.write(t), Options{})
		wantRefusal(t, err, want)
	}
}
