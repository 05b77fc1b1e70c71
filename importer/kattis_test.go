package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

const cProgram = "int main() { return 42; }\n"

func kattisPackage(config string, more tree) tree {
	return namedFiles("data/sample/1.in data/sample/1.ans data/secret/2.in data/secret/2.ans").with(tree{"problem.yaml": config}).with(more)
}

func TestKattisOrderAndGroups(t *testing.T) {
	got := mustImport(t, kattisPackage("name: {sv: Summa, en: Sum}\ntype: scoring\nnovel: 1", namedFiles(
		"data/secret/10.in data/secret/10.ans data/secret/10.out data/secret/g/1.in data/secret/lost.ans data/invalid_input/1.in").with(tree{
		"data/secret/g/1.ans": "-> ../../sample/1.ans", "problem.pdf": "-> ../elsewhere.pdf",
	})).write(t), Options{})
	wantEqual(t, "pairing", strings.ReplaceAll(pairsOf(got.Files), "data/", ""),
		"sample/1.in=sample/1.ans@sample secret/10.in=secret/10.ans@secret secret/2.in=secret/2.ans@secret secret/g/1.in=secret/g/1.ans@secret/g")
	wantEqual(t, "title", got.Settings.Title, "Sum")
	wantMention(t, got.warnings, "lost.ans")
	wantEqual(t, "scored groups", len(got.Settings.Scoring.Groups), 4)
	wantMention(t, got.Settings.Notes, "no time limit")
}

func TestKattisLimitsAndTitle(t *testing.T) {
	want := model.Limits{Time: 1500 * time.Millisecond, MemoryMB: 512, OutputMB: 8}
	for name, files := range map[string]tree{
		"2025-09":    kattisPackage("problem_format_version: 2025-09\nname: Ação\nlimits: {time_limit: 1.5, memory: 512}", nil),
		"Windows":    kattisPackage("name: A\xe7\xe3o\r\nlimits:\r\n  time_limit: '1.5'\r\n  memory: 512\r\n", nil),
		"DOMjudge":   kattisPackage("limits: {memory: 512}", tree{"domjudge-problem.ini": "timelimit = '1.5' ; seconds\nname=\"Ação\""}),
		".timelimit": kattisPackage("limits: {memory: 512}", tree{".timelimit": "1.5\n", "problem_statement/problem.pt.tex": `\problemname{Ação}`}),
	} {
		got := mustImport(t, files.write(t), Options{}).Settings
		wantEqual(t, name, got.Limits, want)
		wantEqual(t, name, got.Title, "Ação")
		wantMention(t, got.Notes, "")
	}
}

func TestKattisChecker(t *testing.T) {
	const modern = "problem_format_version: 2025-09\n"
	for _, c := range []struct {
		name, config string
		files        tree
		want, reason string // the method, then the flags of the set and of each file
	}{
		{"Default", "", nil, " [] [] []", ""},
		{"Flags", "validator_flags: float_tolerance 1e-6", nil, "tokens [float_tolerance 1e-6] [] []", ""},
		{"GroupFlags", "validator_flags: case_sensitive", tree{"data/secret/testdata.yaml": "output_validator_flags: float_tolerance 0.1"},
			"tokens [case_sensitive] [] [float_tolerance 0.1]", ""},
		{"Inherited", modern + "constants: {eps: 1e-4}", tree{"data/test_group.yaml": "output_validator_args: [float_tolerance, {{eps}}]"},
			"tokens [float_tolerance 1e-4] [] []", ""},
		{"CaseOverrides", modern, tree{"data/testdata.yaml": "output_validator_args: [case_sensitive]", "data/secret/2.yaml": "output_validator_args: []"},
			"tokens [] [case_sensitive] []", ""},
		{"BadFlags", "validator_flags: float_tolerance", nil, "missing [] [] []", "float_tolerance"},
		{"Legacy", "validation: custom\nvalidator_flags: x", tree{"output_validators/v/v.c": cProgram}, "kattis [x] [] []", ""},
		{"LegacyFile", "validation: custom", tree{"output_validators/v.c": cProgram, "output_validators/v.h": ""}, "kattis [] [] []", ""},
		{"LegacySwitchedOff", "", tree{"output_validators/v/v.c": cProgram}, " [] [] []", ""},
		{"Modern", modern, tree{"output_validator/v.c": cProgram}, "kattis [] [] []", ""},
		{"Draft", "problem_format_version: 2023-07-draft", tree{"output_validators/v/v.c": cProgram}, "kattis [] [] []", ""},
		{"Absent", "validation: custom", nil, "missing [] [] []", "holds none"},
		{"OnlyReadme", modern, tree{"output_validator/README.md": ""}, "missing [] [] []", "holds none"},
		{"Empty", modern, tree{"output_validator/v.c": "\n"}, "missing [] [] []", "is empty"},
		{"OtherLanguage", "validation: custom", tree{"output_validators/v/v.zig": "main = 1"}, "missing [] [] []", "malformed"},
		{"Outside", modern, tree{"output_validator": "-> .."}, "missing [] [] []", "output_validator is a link that leads outside the package"},
		{"Several", "validation: custom", tree{"output_validators/a.c": cProgram, "output_validators/b.c": cProgram}, "missing [] [] []", "several"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := mustImport(t, kattisPackage(c.config, c.files).write(t), Options{})
			checker := got.Settings.Checker
			wantEqual(t, "checker", fmt.Sprintf("%s %v %v %v", checker.Method, checker.Args, got.Files[0].CheckerArgs, got.Files[1].CheckerArgs), c.want)
			wantEqual(t, "has a program", checker.Program != nil, checker.Method == model.CheckKattis)
			wantEqual(t, checker.Reason, strings.Contains(checker.Reason, c.reason), true)
		})
	}
}

func TestKattisScoredObjective(t *testing.T) {
	files := kattisPackage("type: scoring\nvalidation: custom score\ngrading: {objective: min}", tree{"output_validators/v.c": cProgram})
	wantEqual(t, "objective", mustImport(t, files.write(t), Options{}).Settings.Objective, model.Minimise)
}

func TestKattisProtocols(t *testing.T) {
	validator := tree{"output_validators/v.c": cProgram}
	for want, files := range map[string]tree{
		"kattis 0 [] 0 ":                        kattisPackage("validation: custom interactive", validator),
		"missing 0 [] 0 ":                       kattisPackage("type: pass-fail interactive", nil),
		" 2 [] 0 ":                              kattisPackage("type: [pass-fail, multi-pass]", validator),
		"kattis 3 [] 0 ":                        kattisPackage("type: [interactive, multi-pass]\nlimits: {validation_passes: 3}", validator),
		" 0 [--fast] 0 ":                        kattisPackage("", tree{"data/secret/2.yaml": "args: [--fast]"}),
		" 0 [] 1 ":                              kattisPackage("", tree{"data/secret/2.files/extra.in": ""}),
		" 0 [] 0 it is a submit-answer problem": kattisPackage("type: submit-answer", nil),
	} {
		got := mustImport(t, files.write(t), Options{})
		s, last := got.Settings, got.Files[1]
		wantEqual(t, "protocol", fmt.Sprintf("%s %d %v %d %s", s.Interactor.Method, s.Passes, last.Args, len(last.Files), s.Unsupported), want)
	}
}

func TestKattisRefusals(t *testing.T) {
	for want, files := range map[string]tree{
		"not tabs":              kattisPackage("limits:\n\tmemory: 1", nil),
		"problem.yaml:2":        kattisPackage("name: x\n\tlimits: 1", nil),
		"without a unit":        kattisPackage("limits:\n  memory: 1GB", nil),
		`"costum"`:              kattisPackage("validation: costum", nil),
		"secret/testdata.yaml":  kattisPackage("", tree{"data/secret/testdata.yaml": "- a\n- b"}),
		`time limit "1,5"`:      kattisPackage("", tree{".timelimit": "1,5"}),
		"leads outside":         kattisPackage("", tree{"data/secret/group": "-> ../../.."}),
		"package without tests": {"problem.yaml": ""},
	} {
		_, err := tryImport(t, files.write(t), Options{})
		wantRefusal(t, err, want)
	}
}

func promisesOf(solutions []Solution) string {
	var lines []string
	for _, s := range solutions {
		lines = append(lines, fmt.Sprintf("%s %s %v %v", s.Name, s.Program.Main, s.Promise.Allowed, s.Promise.Required))
	}
	return strings.Join(lines, "\n")
}

func TestKattisSolutions(t *testing.T) {
	files := tree{
		"submissions/loose.c": cProgram, "submissions/accepted/a.c": cProgram, "submissions/accepted/b.zig": "",
		"submissions/accepted/dir/main.py": "print(1)", "submissions/time_limit_exceeded/t.c": cProgram, "submissions/wrong_answer/w.c": cProgram,
	}
	got := mustImport(t, kattisPackage("", files).write(t), Options{})
	wantEqual(t, "legacy", promisesOf(got.Solutions()), `submissions/accepted/a.c a.c [AC] []
submissions/accepted/dir main.py [AC] []
submissions/time_limit_exceeded/t.c t.c [AC WA TLE] [TLE]
submissions/wrong_answer/w.c w.c [AC WA] [WA]`)
	wantMention(t, got.warnings, "b.zig")

	files["submissions/submissions.yaml"] = "wrong_answer: {permitted: [AC, WA, TLE]}\n'wrong_answer/{v,w}.*': {required: [TLE], authors: A}"
	got = mustImport(t, pack(t, "p.kpp", kattisPackage("problem_format_version: 2025-09", files).entries("p/")), Options{})
	wantEqual(t, "2025-09", promisesOf(got.Solutions()[2:]), `submissions/time_limit_exceeded/t.c t.c [AC TLE] [TLE]
submissions/wrong_answer/w.c w.c [AC WA TLE] [WA]`)
	wantEqual(t, "a second required verdict", fmt.Sprintf("%v", got.Solutions()[3].Promise.Rules[0].Required), "[TLE]")
}
