package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

const polygonXML = `<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
  <judging input-file="" output-file="">
    <testset name="pretests"><test-count>1</test-count></testset>
    <testset name="tests">
      <time-limit>2500</time-limit><memory-limit>67108864</memory-limit><test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test group="0"/><test group="1" points="5.0"/></tests>
    </testset>
  </judging>
  <assets>
    <checker name="std::wcmp.cpp"><source path="files/check.cpp"/><copy path="check.cpp"/><testset><test-count>9</test-count></testset></checker>
    <solutions>
      <solution tag="main"><source path="solutions/a.c"/></solution>
      <solution tag="time-limit-exceeded-or-accepted"><source path="solutions/b.c"/></solution>
      <solution tag="rejected"><source path="../outside.c"/></solution>
    </solutions>
  </assets>
</problem>`

func polygonPackage(old, replacement string) tree {
	return namedFiles("tests/01 tests/01.a tests/02 tests/02.a").with(tree{
		"problem.xml": strings.Replace(polygonXML, old, replacement, 1), "solutions/a.c": cProgram, "solutions/b.c": cProgram,
	})
}

func TestPolygon(t *testing.T) {
	got := mustImport(t, polygonPackage("", "").write(t), Options{})
	s := got.Settings
	wantEqual(t, "pairing", pairsOf(got.Files), "tests/01=tests/01.a@0 tests/02=tests/02.a@1")
	wantEqual(t, "settings", fmt.Sprintf("%s %s %v %q", s.Title, s.Checker.Method, s.Checker.Args, s.Unsupported), `Sum stock [wcmp] ""`)
	wantEqual(t, "limits", s.Limits, model.Limits{Time: 2500 * time.Millisecond, MemoryMB: 64})
	wantEqual(t, "points", *s.Scoring.Groups[0].Max, 5)
	wantMention(t, s.Notes, "pretests")
	wantEqual(t, "solutions", promisesOf(got.Solutions()), "solutions/a.c a.c [AC] []\nsolutions/b.c b.c [AC TLE] []")
	wantMention(t, got.warnings, "outside.c")
}

func TestPolygonCustomChecker(t *testing.T) {
	files := polygonPackage(` name="std::wcmp.cpp"`, "")
	checker := func() model.Checker { return mustImport(t, files.write(t), Options{}).Settings.Checker }
	wantEqual(t, "absent", checker().Reason, "the package lacks its checker, files/check.cpp")
	files["check.cpp"] = "#include \"testlib.h\"\n" + cProgram
	wantMention(t, []string{checker().Reason}, "needs testlib.h")
	files["files/testlib.h"] = "// a header\n"
	wantEqual(t, "method", checker().Method, model.CheckTestlib)
	wantEqual(t, "files", len(checker().Program.Files), 2)
}

func TestPolygonProtocol(t *testing.T) {
	settings := func(old, replacement string) model.Settings {
		return mustImport(t, polygonPackage(old, replacement).with(tree{"files/i.cpp": cProgram}).write(t), Options{}).Settings
	}
	interactor := settings("<assets>", `<assets><interactor><source path="files/i.cpp" type="cpp.g++17"/></interactor>`).Interactor
	wantEqual(t, "interactor", fmt.Sprint(interactor.Method, " ", interactor.Program.Dialect), "testlib gnu++17")
	wantEqual(t, "no interactor", settings("<assets>", "<assets><interactor/>").Interactor.Method, model.CheckMissing)
	wantEqual(t, "file", settings(`input-file=""`, `input-file="sum.in"`).InputFile, "sum.in")
	grader := settings("<assets>", `<files><resources><file path="files/i.cpp" for-types="cpp.*"><stages><stage name="compile"/></stages>`+
		`<assets><asset name="solution"/></assets></file></resources></files><assets>`).Included[0]
	wantEqual(t, "grader", grader.Language+" "+grader.Main, "cpp i.cpp")
}

func TestPolygonUnsupported(t *testing.T) {
	for want, files := range map[string]tree{
		"run-twice": polygonPackage("<judging", `<judging run-count="2"`),
		"without its tests: of the 48 that it declares, 2 inputs": polygonPackage("<test-count>2", "<test-count>48"),
	} {
		wantMention(t, []string{mustImport(t, files.write(t), Options{}).Settings.Unsupported}, want)
	}
}

const (
	bocaLimits  = "#!/bin/sh\n# seconds\necho 6\necho 4 # repetitions\necho \"256\"\necho 1024\nexit 0\n"
	bocaCompare = `#!/bin/sh
diff -q "$1" "$2" >/dev/null 2>/dev/null
if [ "$?" == "0" ]; then
  echo "same # bytes"
  exit 4
fi
diff -q -b -B "$1" "$2" >/dev/null
if [ "$?" == "0" ]; then
  exit 5
fi
exit 6
`
)

func bocaPackage(more tree) tree {
	return namedFiles("input/t10 output/t10 input/t2 output/t2 tests/c").with(tree{
		bocaConfig: "basename=s\r\nfullname=\"Soma\"\r\n", "limits/cpp": bocaLimits, "compare/cpp": bocaCompare,
	}).with(more)
}

func TestBOCA(t *testing.T) {
	got := mustImport(t, bocaPackage(tree{"limits/java": strings.Replace(bocaLimits, "6", "9", 1)}).write(t), Options{})
	wantEqual(t, "pairing", pairsOf(got.Files), "input/t10=output/t10 input/t2=output/t2")
	wantEqual(t, "title", got.Settings.Title, "Soma")
	wantEqual(t, "limits", got.Settings.Limits, model.Limits{Time: 1500 * time.Millisecond, MemoryMB: 256, OutputMB: 1})
	wantEqual(t, "checker", got.Settings.Checker.Method, model.CheckExact)
	wantMention(t, got.Settings.Notes, "limits differ by language")
}

func TestBOCAScriptsAreKeptNotRun(t *testing.T) {
	t.Chdir(t.TempDir())
	got := mustImport(t, bocaPackage(tree{
		"limits/cpp": "touch ran\n" + bocaLimits, "compare/cpp": strings.Replace(bocaCompare, "exit 5", "exit 4", 1),
	}).write(t), Options{}).Settings
	wantEqual(t, "limits", got.Limits, model.Limits{})
	wantMention(t, got.Notes, "does not run it")
	wantEqual(t, "checker", got.Checker.Method, model.CheckBOCA)
	_, err := onDisk("ran")
	wantRefusal(t, err, "ran")
}

const libraryCheckerTOML = `title = 'Sum'
timelimit = 2
[[tests]]
name = "small.in"
number = 1
[[tests]]
name = "big.cpp"
number = 1
[[solutions]]
name = "naive.cpp"
expect = "TLE"
`

func libraryCheckerPackage(config string) tree {
	return namedFiles("in/small_00.in out/small_00.out in/big_00.in out/big_00.out gen/small_00.in").with(tree{
		"info.toml": config, "checker.cpp": cProgram, "sol/correct.cpp": cProgram, "sol/naive.cpp": cProgram,
	})
}

func TestLibraryChecker(t *testing.T) {
	got := mustImport(t, libraryCheckerPackage(libraryCheckerTOML).write(t), Options{})
	wantEqual(t, "pairing", pairsOf(got.Files), "in/small_00.in=out/small_00.out@small in/big_00.in=out/big_00.out@big")
	wantEqual(t, "time", got.Settings.Limits.Time, 2*time.Second)
	wantEqual(t, "checker", got.Settings.Checker.Method, model.CheckTestlib)
	wantEqual(t, "solutions", promisesOf(got.Solutions()), "sol/correct.cpp correct.cpp [AC] []\nsol/naive.cpp naive.cpp [AC WA TLE MLE OLE RE] [TLE]")
}

const companionJSON = `{"name": "A. Sum", "timeLimit": 500, "memoryLimit": 128, "interactive": false,
"tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "é\n", "output": ""}],
"input": {"type": "stdin"}, "output": {"type": "stdout"}}`

func TestCompanion(t *testing.T) {
	got := mustImport(t, saved(t, "a.json", "\xef\xbb\xbf"+companionJSON), Options{})
	wantEqual(t, "pairing", pairsOf(got.Files), "sample-1.in=sample-1.out sample-2.in=sample-2.out")
	wantEqual(t, "case", got.cases[0].input+got.cases[0].answer, "1 2\n3\n")
	wantEqual(t, "limits", got.Settings.Limits, model.Limits{Time: 500 * time.Millisecond, MemoryMB: 128})
	wantEqual(t, "from stdin", mustImport(t, "-", Options{Stdin: strings.NewReader(companionJSON)}).summary.Cases, 2)
	changed := func(old, replacement string) model.Settings {
		return mustImport(t, saved(t, "a.json", strings.Replace(companionJSON, old, replacement, 1)), Options{}).Settings
	}
	wantEqual(t, "interactive", changed("false", "true").Interactor.Method, model.CheckMissing)
	wantEqual(t, "file", changed(`"stdin"`, `"file", "fileName": "a.txt"`).InputFile, "a.txt")
}

func TestPackageRefusals(t *testing.T) {
	for want, files := range map[string]tree{
		"Polygon package without its tests": {"problem.xml": polygonXML},
		"problem.xml:3":                     polygonPackage("</names>", "</name>"),
		"path pattern":                      polygonPackage("tests/%02d<", "../%02d<"),
		"test-count":                        polygonPackage("<test-count>2", "<test-count>999999999"),
		"milliseconds":                      polygonPackage("2500", "2.5 s"),
		"judge's machine":                   bocaPackage(tree{"input/big.link": "/var/big"}),
		"BOCA package without tests":        {bocaConfig: ""},
		"generate them":                     {"info.toml": libraryCheckerTOML},
		"info.toml:2":                       libraryCheckerPackage("title = 'x'\ntimelimit = = 2"),
		"a.json:2":                          {"a.json": companionJSON[:100]},
		"JSON array":                        {"a.json": "[" + companionJSON + "]"},
		"file without tests":                {"a.json": `{"timeLimit": 1, "tests": []}`},
	} {
		_, err := tryImport(t, files.write(t), Options{})
		wantRefusal(t, err, want)
	}
}

func TestBOCAScriptsThatNeedMore(t *testing.T) {
	base := namedFiles("input/1 output/1").with(tree{"description/problem.info": "basename=p"})
	helped := base.with(tree{"compare/c": "#!/bin/sh\n./verify $1 && exit 4\nexit 6\n", "compare/verify": "#!/bin/sh\n"})
	wantMention(t, []string{mustImport(t, helped.write(t), Options{}).Settings.Checker.Reason}, "calls compare/verify")
	for script, want := range map[string]bool{"./pipe ./interactor.exe ./run.exe": true, "./run.exe # no interactor": false} {
		got := mustImport(t, base.with(tree{"run/c": script}).write(t), Options{})
		wantEqual(t, script, got.Settings.Interactor.Method == model.CheckMissing, want)
	}
}

func TestOldDOMjudge(t *testing.T) {
	read := func(ini string) *imported {
		return mustImport(t, namedFiles("1.in 1.out").with(tree{"domjudge-problem.ini": ini}).write(t), Options{})
	}
	got := read("timelimit = 2")
	wantEqual(t, "pairing", pairsOf(got.Files), "1.in=1.out")
	wantEqual(t, "time", got.Settings.Limits.Time, seconds(2))
	wantEqual(t, "checker", read("special_compare = float").Settings.Checker.Method, model.CheckMissing)
	wantEqual(t, "interactor", read("special_run = guess").Settings.Interactor.Method, model.CheckMissing)
}
