package importer

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestWalk(t *testing.T) {
	pair := namedFiles("1.in 1.out")
	dir := namedFiles(`
		2015/A/1.in 2015/A/1.out 2015/A/old/1.in 2015/B/in/1.txt 2015/B/out/1.txt 2015/statements.pdf 2015/ideas.txt
		2016/10/1.in 2016/10/2.in 2016/9/1.in 2016/9/2.in
		bad/1.in bad/1.out bad/1.ans
		data/apples/1.in data/pears/1.in
		generated/x/cases.txt
		groups/sample/1.in groups/secret/1.in groups/secret/tricky/1.in groups/subtask1/1.in
		heuristic/tools/in/0000.txt heuristic/tools/out/0000.txt
		lost/1.out
		numbered/1/a.in numbered/2/b.in
		questions/A/1.in questions/A/1.out questions/B/in/1 questions/B/out/1
		package/data/secret/1.in package/data/secret/1.ans package/attachments/1.in
		round/F/1.in round/G1/1.in round/G2/1.in
		sources/sol.cpp
		with/tests/1.in with/tests/1.out with/sol.cpp`).with(tree{
		"package/problem.yaml": "name: P",
		"latest":               "-> 2016",
		"z/cut.zip":            "PK",
		"z/one.zip":            zipped(t, pair.entries("wrapper/")),
		"z/sources.zip":        zipped(t, namedFiles("a.cpp").entries("")),
		"z/two.tgz":            tarred(t, append(pair.entries("A/"), entry{"B.zip", zipped(t, pair.entries(""))})),
		"z/web.json":           companionJSON,
	}).write(t)

	var got, warnings []string
	o := Options{Warn: func(message string) { warnings = append(warnings, message) }}
	must(t, Walk(t.Context(), dir, o, func(rel string, p *Problem, err error) error {
		if err != nil {
			wantRefusal(t, err)
			got = append(got, rel+":error")
			return nil
		}
		summary, err := p.Read(t.Context(), &recorder{})
		got = append(got, fmt.Sprintf("%s:%d/%d", rel, summary.Answered, summary.Cases))
		return err
	}))
	wantEqual(t, "problems", strings.Join(got, " "), "2015/A:1/1 2015/A/old:0/1 2015/B:1/1 2016/9:0/2 2016/10:0/2 bad:error "+
		"data/apples:0/1 data/pears:0/1 generated/x:0/1 groups:0/4 heuristic/tools:0/1 numbered/1:0/1 numbered/2:0/1 package:1/1 "+
		"questions/A:1/1 questions/B:1/1 round/F:0/1 round/G1:0/1 round/G2:0/1 with:1/1 "+
		"z/cut.zip:error z/one.zip:1/1 z/two.tgz/A:1/1 z/two.tgz/B.zip:1/1 z/web.json:2/2")
	for _, want := range []string{"latest was passed over", "lost was passed over", "sources.zip holds no tests"} {
		wantMention(t, warnings, want)
	}
}

func TestWalkBoundaries(t *testing.T) {
	for _, c := range []struct{ name, files, want, warning string }{
		{"OBISubtasks", "idade/1/1.in idade/1/1.sol idade/2/1.in idade/2/1.sol", "idade:2", ""},
		{"SubtasksOfALetter", "B/1/1.in B/1/1.out B/2/1.in B/2/1.out", "B:2", ""},
		{"NumberedFolders", "week/1/1.in week/1/1.out week/2/1.in week/2/1.out", "week/1:1 week/2:1", "took 1, 2 as separate problems"},
		{"SecretAsTitle", "day/apples/1.in day/apples/1.out day/secret/1.in day/secret/1.out", "day/apples:1 day/secret:1", ""},
		{"SecretAlone", "p/secret/1.in p/secret/1.out", "p:1", ""},
		{"SecretWithSamples", "p/sample/1.in p/sample/1.out p/secret/1.in p/secret/1.out p/tricky/1.in p/tricky/1.out", "p:3", ""},
		{"TwoVersions", "r/G1/1.in r/G1/1.out r/G2/1.in r/G2/1.out", "r/G1:1 r/G2:1", ""},
		{"StatementExamples", "p/tests/01 p/tests/01.a p/statements/english/example.01 p/statements/english/example.01.a", "p:1", ""},
		{"OtherArchive", "A/1.in A/1.out B.rar", "A:1", "B.rar was passed over"},
		{"UnusualTests", "A/1.in A/1.out B/in/1.json B/out/1.json", "A:1", "B was passed over"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got, warnings []string
			o := Options{Warn: func(message string) { warnings = append(warnings, message) }}
			must(t, Walk(t.Context(), namedFiles(c.files).write(t), o, func(rel string, p *Problem, err error) error {
				must(t, err)
				got = append(got, fmt.Sprintf("%s:%d", rel, len(p.Files)))
				return nil
			}))
			wantEqual(t, "problems", strings.Join(got, " "), c.want)
			wantMention(t, warnings, c.warning)
		})
	}
}

func TestWalkEnds(t *testing.T) {
	var visited []string
	stop := func(rel string, _ *Problem, _ error) error {
		visited = append(visited, rel)
		return io.ErrShortWrite
	}
	wantEqual(t, "error", Walk(t.Context(), namedFiles("1.in B/1.in").write(t), Options{}, stop), io.ErrShortWrite)
	wantEqual(t, "visited", strings.Join(visited, " "), ".")
	wantRefusal(t, Walk(t.Context(), namedFiles("README.md").write(t), Options{}, stop), "no problem")
}
