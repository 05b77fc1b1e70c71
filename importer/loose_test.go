package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pzl/store/model"
)

// Each row's files are those of its pairing, and the others listed.
func TestLoosePairing(t *testing.T) {
	for _, c := range []struct{ name, want, others, warning, inputGlob, answerGlob string }{
		{name: "NaturalOrder", want: "1.in=1.out 2.in=2.out 10.in=10.out"},
		{name: "MixedEndings", want: "A_1.in=A_1.sol A_2.in=A_2.ans A_3.in=A_3.out"},
		{name: "Folders", want: "in/x.in=out/x.out"},
		{name: "SameNames", want: "input/A_1=output/A_1 input/A_2=output/A_2"},
		{name: "SameEnding", want: "in/01.in=out/01.in"},
		{name: "CamelPrefix", want: "in/inName1.txt=out/outName1.txt"},
		{name: "GluedPrefix", want: "in/ininter1.txt=out/outinter1.txt in/ininter2.txt=out/outinter2.txt"},
		{name: "GluedSuffix", want: "mainin.txt=mainout.txt"},
		{name: "Suffix", want: "in/1_in.txt=out/1_out.txt"},
		{name: "Thrice", want: "in/x_in_1.in=out/x_out_1.out"},
		{name: "MarkerInName", want: "in/in_order.txt=out/in_order.txt in/out_of_range.txt=out/out_of_range.txt"},
		{name: "MarkersInStems", want: "1.in=1.out 1_ok.in=1_ok.out result.in=result.out"},
		{name: "Letters", want: "a.in=a.out i.in=i.out o.in=o.out"},
		{name: "LettersAlone", want: "i.in= o.in= x_in.in= x_out.in=", warning: "no answer for i.in, o.in"},
		{name: "UpperCase", want: "IN/T1.IN=OUT/t1.OUT"},
		{name: "HackerRank", want: "input/input00.txt=output/output00.txt input/input01.txt=output/output01.txt"},
		{name: "Flat", want: "input01.txt=output01.txt"},
		{name: "Dat", want: "in1.dat=out1.dat t.dat=t.ans"},
		{name: "Polygon", want: "tests/01=tests/01.a tests/02=tests/02.a tests/03=", warning: "no answer for tests/03"},
		{name: "USACO", want: "I.1=O.1 I.2=O.2 I.10=O.10"},
		{name: "COCI", want: "task.dummy.in.1=task.dummy.out.1 task.in.1a=task.out.1a task.in.1b=task.out.1b"},
		{name: "Lone", want: "input.txt=output.txt"},
		{name: "LoneAnswers", want: "cases.txt=answers.txt", warning: "inferred"},
		{name: "Appended", want: "1.in=1.in.out"},
		{name: "BareInput", want: "A_1=A_1.sol t1.txt=t1.expected"},
		{name: "Portuguese", want: "entrada/1.txt=saída/1.txt"},
		{name: "TestsAndAnswers", want: "tests/1.txt=answers/1.txt tests/2.txt=answers/2.txt"},
		{name: "NamedFolders", want: "A-in/1.txt=A-out/1.txt@A-in"},
		{name: "OddCharacters", want: "1ª$x.in=1ª$x.out"},
		{name: "UnknownEnding", want: "1.in=1.cor 2.in=2.cor", warning: "inferred that 1.cor is the answer to 1.in"},
		{name: "OnlyNumbersAgree", want: "in/test1.txt=out/key01.txt in/test2.txt=out/key02.txt", warning: "inferred"},
		{name: "Padding", want: "in/1.in=out/1.out in/2.in=out/02.out"},
		{name: "LoneInFolders", want: "in/x.txt=out/y.txt", warning: "inferred"},
		{name: "CodeJam", want: "sample_test_set_1/s_input.txt=sample_test_set_1/s_output.txt@sample_test_set_1 test_set_1/input.txt=test_set_1/output.txt@test_set_1"},
		{name: "LetteredGroups", want: "in/A/1=out/A/1@A in/B/1=out/B/1@B", warning: "took A, B as groups"},
		{name: "LetteredFiles", want: "A_1.in=A_1.sol B_1.in=B_1.sol", warning: "took A, B as groups"},
		{name: "TitledGroups", want: "in/apples/1=out/apples/1@apples in/pears/1=out/pears/1@pears", warning: "took apples, pears as groups"},
		{name: "TitledFiles", want: "apples.in=apples.out pears.in=pears.out", others: "apples.cpp pears.java", warning: "took apples, pears as groups"},
		{name: "ShortEndings", want: "P.IN1=P.OU1 P.IN2=P.OU2"},
		{name: "Statements", want: "tests/01=tests/01.a", others: "statements/english/problem.tex"},
		{name: "Subtasks", want: "sample/1.in=sample/1.out@sample subtask2/1.in=subtask2/1.out@subtask2 subtask10/1.in=subtask10/1.out@subtask10"},
		{name: "SubtasksBelowRoles", want: "in/easy/1.txt=out/easy/1.txt@easy in/hard/1.txt=out/hard/1.txt@hard"},
		{name: "RolesBelowSubtasks", want: "g1/in/1.txt=g1/out/1.txt@g1 g2/in/1.txt=g2/out/1.txt@g2"},
		{name: "NumberedSubtasks", want: "1/1.in=1/1.out@1 1/2.in=1/2.out@1 2/1.in=2/1.out@2 2/2.in=2/2.out@2", warning: "as groups of one problem"},
		{name: "OBISubtasks", want: "1/1.in=1/1.sol@1 1/2.in=1/2.sol@1 2/1.in=2/1.sol@2 2/2.in=2/2.sol@2"},
		{name: "FolderPerCase", want: "1/input.txt=1/output.txt@1 2/input.txt=2/output.txt@2"},
		{name: "Strays", want: "1.in=1.out", others: "README.md README desktop.ini Thumbs.db sol.cpp 1.pdf pzl.db pzl.db-wal pzl.db.lock " +
			".DS_Store __MACOSX/1.in 1.in~ #1.in# Makefile tests.zip src/main.rs"},
		{name: "StrayStem", want: "license.in.1=license.out.1"},
		{name: "UnknownFile", want: "1.in=1.out", others: "ideas.txt", warning: "passed over as neither input nor answer: ideas.txt"},
		{name: "Orphan", want: "1.in=1.out", others: "2.out", warning: "no input for the answer in 2.out"},
		{name: "OddOnesStayApart", want: "1.in=1.out small2.in=", others: "large2.out", warning: "no input for the answer in large2.out"},
		{name: "LoneOnesStayApart", want: "b.in=", others: "a.out", warning: "no input for the answer in a.out"},
		{name: "Generated", want: "cases.txt=", others: "sol.cpp pzl.db", warning: "no answer"},
		{name: "InputsOnly", want: "0000.txt= 0001.txt=", warning: "no answer"},
		{name: "Heuristic", want: "in/0000.txt= in/0001.txt=", others: "out/0000.txt seeds.txt Cargo.toml target/in.txt", warning: "solver's own output"},
		{name: "HeuristicAnswers", want: "in/0000.txt=out/0000.txt", others: "seeds.txt", answerGlob: "out/*"},
		{name: "AnswerGlob", want: "1.in=1.ans", others: "1.out", answerGlob: "*.ans"},
		{name: "InputGlob", want: "1.foo=1.bar 2.foo=2.bar", inputGlob: "*.foo"},
		{name: "BothGlobs", want: "x/left-a.json=y/right-a.json@x", others: "1.in 1.out", inputGlob: "x/left-*.json", answerGlob: "y/right-*.json"},
		{name: "OverlappingGlobs", want: "01=01.z", others: "README.md", inputGlob: "*", answerGlob: "*.z"},
		{name: "SwappedGlobs", want: "1.out=1.in", inputGlob: "*.out", answerGlob: "*.in"},
		{name: "GlobJoinsFolders", want: "A/1.in=A/1.out@A B/1.in=B/1.out@B", inputGlob: "*/*.in"},
	} {
		t.Run(c.name, func(t *testing.T) {
			names := c.others
			for pair := range strings.FieldsSeq(c.want) {
				pair, _, _ = strings.Cut(pair, "@")
				names += " " + strings.ReplaceAll(pair, "=", " ")
			}
			files := namedFiles(names)
			got := mustImport(t, files.write(t), Options{InputGlob: c.inputGlob, AnswerGlob: c.answerGlob})
			wantEqual(t, "pairing", pairsOf(got.Files), c.want)
			wantMention(t, got.warnings, c.warning)
			for _, read := range got.cases {
				wantEqual(t, "input", read.input, files[read.file.Name])
				wantEqual(t, "answer", read.answer, files[read.file.AnswerName])
			}
		})
	}
}

func TestLooseRefusals(t *testing.T) {
	for _, c := range []struct {
		name, files string
		options     Options
		want        []string
	}{
		{"TwoAnswers", "1.in 1.out 1.ans", Options{}, []string{"1.in with 1.ans", "1.in with 1.out", "option AnswerGlob"}},
		{"TwoAnswerFolders", "in/1.txt out/1.txt ans/1.txt", Options{}, []string{"out/1.txt", "ans/1.txt"}},
		{"BesideAndApart", "1.in 1.out out/1.out", Options{}, []string{"two pairings"}},
		{"TwoInputs", "1.in 1.dat 1.out", Options{}, []string{"1.dat with 1.out", "1.in with 1.out", "option InputGlob"}},
		{"InputTwice", "1.in in/1.in out/1.out", Options{}, []string{"two pairings"}},
		{"EitherWayRound", "1.foo 1.bar 2.foo 2.bar", Options{}, []string{"1.bar with 1.foo", "1.foo with 1.bar"}},
		{"Contest", "A/1.in A/1.out B/1.in B/1.out", Options{}, []string{"2 problems (A, B)", "option Recursive"}},
		{"ContestByTitle", "apples/in/1 apples/out/1 pears/tests/1.in", Options{}, []string{"option Recursive"}},
		{"Empty", "", Options{}, []string{"no tests"}},
		{"OnlyAnswers", "1.out", Options{}, []string{"no tests"}},
		{"OnlyDocuments", "letters/bank.txt recipes/soup.txt", Options{}, []string{"no tests"}},
		{"NoInputMatches", "1.in 1.out", Options{InputGlob: "*.x"}, []string{"option InputGlob \"*.x\""}},
		{"NoAnswerMatches", "1.in 1.out", Options{AnswerGlob: "*.x"}, []string{"option AnswerGlob \"*.x\""}},
		{"BadGlob", "1.in", Options{InputGlob: "[a"}, []string{"not a valid pattern"}},
		{"AnswersForFolder", "1.in", Options{Answers: "x"}, []string{"one input file"}},
		{"UnknownKind", "1.in", Options{Kind: "quen"}, []string{"queen"}},
		{"UnknownOrder", "1.in", Options{Kind: "crush", Order: "move"}, []string{"move-first"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := tryImport(t, namedFiles(c.files).write(t), c.options)
			wantRefusal(t, err, c.want...)
		})
	}
}

func TestSingleFile(t *testing.T) {
	dir := namedFiles("x.in x.ans y.in z.txt two.in two.out two.ans p/in/1_in.txt p/out/1_out.txt p/in/2.in p/in/2.sol " +
		"tools/in/0000.txt tools/out/0000.txt").write(t)
	for path, want := range map[string]string{
		"x.in":              "x.in=x.ans",
		"y.in":              "y.in=",
		"p/in/1_in.txt":     "1_in.txt=../out/1_out.txt",
		"p/in/2.in":         "2.in=2.sol",
		"tools/in/0000.txt": "0000.txt=",
	} {
		wantEqual(t, path, pairsOf(mustImport(t, filepath.Join(dir, path), Options{}).Files), want)
	}
	got := mustImport(t, filepath.Join(dir, "x.in"), Options{Answers: filepath.Join(dir, "z.txt")})
	wantEqual(t, "answer", got.cases[0].answer, "file z.txt\n")

	_, err := tryImport(t, filepath.Join(dir, "two.in"), Options{})
	wantRefusal(t, err, "two pairings", "option Answers")
	_, err = tryImport(t, filepath.Join(dir, "absent.in"), Options{})
	wantRefusal(t, err, "absent.in")
	_, err = tryImport(t, filepath.Join(dir, "x.in"), Options{Answers: dir})
	wantRefusal(t, err, "not a regular file")
}

func TestBuiltProgramIsNoTest(t *testing.T) {
	dir := namedFiles("cases.txt").write(t)
	must(t, os.WriteFile(filepath.Join(dir, "main"), []byte("\x7fELF\x02"), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, "a.out"), []byte("\x7fELF\x02"), 0o777))
	wantEqual(t, "pairing", pairsOf(mustImport(t, dir, Options{}).Files), "cases.txt=")
}

func TestUnusedCheckerIsNoted(t *testing.T) {
	wantMention(t, mustImport(t, namedFiles("1.in 1.out checker.cpp").write(t), Options{}).Settings.Notes, "checker.cpp")
}

func TestLooseJudgeProgramsStopARun(t *testing.T) {
	settings := func(name, source string) model.Settings {
		return mustImport(t, namedFiles("1.in 1.out").with(tree{name: source}).write(t), Options{}).Settings
	}
	wantEqual(t, "testlib", settings("check.cpp", "registerTestlibCmd(argc, argv);").Checker.Method, model.CheckMissing)
	wantEqual(t, "validator", settings("output_validators/v/v.py", "exit(42)").Checker.Method, model.CheckMissing)
	wantEqual(t, "stress test", settings("check.py", "import random").Checker.Method, model.CheckDefault)
	wantEqual(t, "interactor", settings("interact.cpp", "registerInteraction(argc, argv);").Interactor.Method, model.CheckMissing)
}

func TestLinks(t *testing.T) {
	dir := namedFiles("p/1.in p/1.out private").with(tree{
		"p/2.in": "-> 1.in", "p/2.out": "-> ../p/1.out", "p/text.pdf": "-> ../private", "p/self": "-> .",
		"outside/1.in": "-> ../private", "dangling/1.in": "-> gone", "circle/1.in": "-> 1.in", "alias": "-> p",
	}).write(t)
	got := mustImport(t, filepath.Join(dir, "alias"), Options{})
	wantEqual(t, "pairing", pairsOf(got.Files), "1.in=1.out 2.in=2.out")
	wantEqual(t, "input", got.cases[1].input, "file p/1.in\n")
	for name, want := range map[string]string{"outside": "leads outside", "dangling": "leads nowhere", "circle": "leads nowhere"} {
		_, err := tryImport(t, filepath.Join(dir, name), Options{})
		wantRefusal(t, err, name+"/1.in", want)
	}

	t.Chdir(dir)
	for _, spelling := range []string{"p", "p/", "./p", "outside/../p"} {
		wantEqual(t, spelling, mustImport(t, spelling, Options{}).Origin, got.Origin)
	}
}

func BenchmarkPairing(b *testing.B) {
	var names []string
	for i := range 10_000 {
		names = append(names, fmt.Sprintf("in/t%d.txt", i), fmt.Sprintf("out/t%d.txt", i))
	}
	for b.Loop() {
		_, err := pairUp(names, globs{})
		must(b, err)
	}
}
