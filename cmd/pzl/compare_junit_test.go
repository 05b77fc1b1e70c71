//go:build unix

package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"strings"
	"testing"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitCase struct {
	Class   string `xml:"classname,attr"`
	Name    string `xml:"name,attr"`
	Element struct {
		XMLName xml.Name
		Text    string `xml:",chardata"`
	} `xml:",any"`
}

// wantJUnit checks each suite's results, a letter a test with the conclusion last, and that the counts agree. It returns all their text.
func (f folder) wantJUnit(code int, want string, args ...string) (text string) {
	f.t.Helper()
	output := f.finish(f.start(append([]string{"compare", "--format", "junit"}, args...)...), code).stdout.Bytes()
	var report struct {
		junitCounts
		Suites []struct {
			junitCounts
			Cases []junitCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	f.must(xml.Unmarshal(output, &report))
	counted := func(letters string) junitCounts {
		return junitCounts{len(letters), strings.Count(letters, "F"), strings.Count(letters, "E"), strings.Count(letters, "s")}
	}
	var suites []string
	seen := map[string]bool{}
	for _, suite := range report.Suites {
		letters := ""
		for _, c := range suite.Cases {
			letters += map[string]string{"": ".", "system-out": ".", "failure": "F", "error": "E", "skipped": "s"}[c.Element.XMLName.Local]
			text += c.Class + " " + c.Name + ": " + c.Element.Text + "\n"
			seen[c.Class+c.Name] = true
		}
		if suite.junitCounts != counted(letters) {
			f.t.Errorf("%v: a suite of %s says %+v", args, letters, suite.junitCounts)
		}
		suites = append(suites, letters)
	}
	if got := strings.Join(suites, " "); got != want || report.junitCounts != counted(strings.Join(suites, "")) || len(seen) != report.Tests {
		f.t.Errorf("%v: got %s with %d names, want %s\n%s", args, got, len(seen), want, output)
	}
	return text
}

func (f folder) wantIn(text string, pieces ...string) {
	f.t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			f.t.Errorf("%q is not in\n%s", piece, text)
		}
	}
}

// echoSet has cases whose answer is their number.
func (f folder) echoSet(count int) {
	for i := 1; i <= count; i++ {
		f.write(fmt.Sprintf("set/%d.in", i), fmt.Sprintln(i))
		f.write(fmt.Sprintf("set/%d.out", i), fmt.Sprintln(i))
	}
}

func TestJUnitPassesOnlyWhatWasChecked(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.echoSet(4)
	f.write("old.sh", "tr 34 00")
	f.write("new.sh", "tr 24 00")
	f.write("good.sh", "cat")
	f.finish(f.start("run", "set", "-e", "old.sh", "-e", "new.sh", "-e", "good.sh"), exitFailed)
	f.pzl("run", "set", "-e", "good", "--cases", "1")

	f.wantIn(f.wantJUnit(exitOK, ".F.sF .....", "old", "new", "3"),
		"set.new case 2 (2.in): regressed: AC → WA\n", "pzl show set 2 --run 2", "case 4 (4.in): fails in both runs")
	f.wantJUnit(exitFailed, "..... .F.sF", "old", "good", "new", "--fail-on-regression")
	f.wantIn(f.wantJUnit(exitOK, ".ssss .F.sF .....", "1", "4", "2", "3"), "case 2 (2.in): not run by good@1 (run 4)", "Only 1 of 4 cases")
	f.wantIn(f.wantJUnit(exitOK, ".ssss", "4", "3"), "good@1 (run 4) has no result for it")
	f.wantIn(f.wantJUnit(exitBadInput, ".sssE", "1", "4", "--fail-on-regression"), "Not checked: run 4 (good@1) has no result for case 2")

	f.write("set/1.out", "9\n")
	f.finish(f.start("run", "./set", "-e", "good"), exitFailed)
	f.wantIn(f.wantJUnit(exitOK, "s...s", "3", "5"), "as its answer changed")
	f.write("check.sh", "exit 3")
	f.finish(f.start("run", "set", "-e", "good", "--checker", "testlib:check.sh"), exitFailed)
	f.wantJUnit(exitOK, "EEEEs", "5", "6")

	f.refusal(exitBadInput, "cannot go with --list or --by", "compare", "--format", "junit", "--list")
	f.refusal(exitBadInput, "junit", "compare", "--format", "juint")
	f.refusal(exitBadInput, `"junit"`, "runs", "--format", "junit")
}

func TestJUnitFailsAWorseScore(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.echoSet(6)
	f.write("score.sh", `echo "Score = $(cat "$2")"`)
	f.write("low.sh", "cat")
	f.write("high.sh", "read n; echo 1$n")
	f.pzl("run", "set", "-e", "low.sh", "-e", "high.sh", "--checker", "scorer:score.sh", "--objective", "max")
	f.wantIn(f.wantJUnit(exitFailed, "......F", "high", "low", "--fail-on-regression"), "low@1 is worse than high@1.", "95% interval")
	f.wantJUnit(exitOK, ".......", "low", "high", "--fail-on-regression")
}

func TestJUnitNamesTheRepeatThatFailed(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.echoSet(2)
	f.write("old.sh", "cat")
	f.write("new.sh", `tr "$PZL_SEED" 0`)
	f.finish(f.start("run", "set", "-e", "old.sh", "-e", "new.sh", "--repeat", "2"), exitFailed)
	f.wantIn(f.wantJUnit(exitOK, "FFF", "old", "new"), "pzl show set 1 --run 3", "pzl show set 2 --run 4")
}

func TestJUnitKeepsUsersTextText(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	name := "set/<a>&\"\x1b\uffff"
	f.write("old.sh", "cat")
	f.write("new.sh", `printf ']]></failure>\001\377'`)
	f.must(os.Mkdir(f.path("set"), 0o755))
	if os.WriteFile(f.path(name+".in"), []byte("x\n"), 0o644) != nil {
		t.Skip("this file system refuses the name")
	}
	f.write(name+".out", "x\n")
	f.finish(f.start("run", "set", "--set", "<s>", "-e", "old.sh", "-e", `"n&"=new.sh`), exitFailed)
	f.wantIn(f.wantJUnit(exitOK, "FF"), `<s>."n&" case 1 (<a>&"\x1b\uffff.in)`, `]]></failure>\x01\xff`)
}
