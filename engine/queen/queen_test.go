package queen_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pzl/engine"
	"pzl/engine/internal/kindtest"
	"pzl/engine/queen"
	"pzl/store/model"
)

func TestMain(m *testing.M) { kindtest.Main(m) }

const sample = "4 4 6 2\n3 5 3 5\n5 5 4 3\n0 0 0 0\n"

func TestSpellings(t *testing.T) {
	files := kindtest.Spellings(sample)
	files["no terminator"] = "4 4 6 2\n3 5 3 5\n5 5 4 3"
	files["broken anywhere"] = "4 4 6\n2 3 5 3 5 5\n5 4 3 0 0 0 0"
	files["a case on two lines"] = "4 4\n6 2\n3 5 3 5\n5 5 4 3\n0 0 0 0"
	files["two cases on a line"] = "04 +4 6 2 3 5 3 5\n5 5 4 3\n0 0 0 0"
	for name, file := range files {
		if got := kindtest.Solve(t, queen.Kind, file, ""); got != "1\n0\n2\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEveryCase(t *testing.T) {
	var file strings.Builder
	for n := range 4096 {
		fmt.Fprintln(&file, n>>9+1, n>>6&7+1, n>>3&7+1, n&7+1)
	}
	out := kindtest.Solve(t, queen.Kind, file.String(), "")
	for answer, want := range map[string]int{"0\n": 64, "1\n": 1456, "2\n": 2576} {
		if got := strings.Count(out, answer); got != want {
			t.Errorf("%d cases give %q, want %d", got, answer, want)
		}
	}
}

func TestRead(t *testing.T) {
	const aLine = "expected the 4 numbers X1 Y1 X2 Y2, as this file has a case a line"
	for _, c := range []struct {
		name, input, answers string
		want                 []string
	}{
		{"empty", "", "", nil},
		{"answers", "4 4 6 2//3 5 3 5", "01//0", []string{"1: 4 4 6 2 = 1", "3: 3 5 3 5 = 0"}},
		{"off the board", "4 9 6 2/3 5 3 5", "1 0", []string{"in:1: case 1: found 9, expected Y1 from 1 to 8", "2: 3 5 3 5 = 0"}},
		{"a zero is no terminator", "0 4 6 2 3 5 3 5", "", []string{"in:1: case 1: found 0, expected X1 from 1 to 8", "1: 3 5 3 5"}},
		{"short and long lines", "4 4 6/3 5 3 5 1/5 5 4 3/0 0 0 0", "1/0/2", []string{
			"in:1: case 1: found a line of 3 values, " + aLine,
			"in:2: case 2: found a line of 5 values, " + aLine,
			"3: 5 5 4 3 = 2",
		}},
		{"commas", "4,4,6,2/3 5 3 5", "", []string{`in:1: case 1: found "4,4,6,2" alone on a line, ` + aLine, "2: 3 5 3 5"}},
		{"cut short", "4 4 6 2 3 5/", "", []string{"1: 4 4 6 2", "in:1: case 2: found the end of the file, expected X2 from 1 to 8"}},
		{"a word as answer", "4 4 6 2/3 5 3 5", "/one/0", []string{
			`ans:2: case 1: found "one", expected a whole number as the answer`, "2: 3 5 3 5 = 0",
		}},
		{"few answers", sample, "1", []string{"1: 4 4 6 2 = 1", "final: in has 3 cases but ans has 1 answer"}},
		{"many answers", "4 4 6 2", "1 2 0", []string{"1: 4 4 6 2 = 1", "final: in has 1 case but ans has 3 answers"}},
		{"endless token", strings.Repeat("1", 17<<20), "", []string{"final: in:1: found over 16 MiB of text in one case, expected less"}},
	} {
		if got := kindtest.Read(t, queen.Kind, kindtest.Source(c.input, c.answers)); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestLineLongerThanAnyBuffer(t *testing.T) {
	const count = 2_200_000
	var out strings.Builder
	err := queen.Kind.Filter(t.Context(), 2, kindtest.Source(strings.Repeat("4 4 6 2 ", count), ""), &out)
	if err != nil || out.String() != strings.Repeat("1\n", count) {
		t.Errorf("got %d bytes, %v", out.Len(), err)
	}
}

func TestDataAfterTerminator(t *testing.T) {
	var warnings []string
	src := kindtest.Source("4 4 6 2/0 0 0 0//1 1 1 1", "")
	src.Warn = func(message string) { warnings = append(warnings, message) }
	cases := kindtest.Read(t, queen.Kind, src)
	if len(cases) != 1 || !slices.Equal(warnings, []string{"in:4: ignored what follows the closing 0 0 0 0 on line 2"}) {
		t.Errorf("read %q with warnings %q", cases, warnings)
	}
}

func TestFilterStopsPrintingAtFirstFault(t *testing.T) {
	var (
		out  strings.Builder
		list *model.FaultList
	)
	err := queen.Kind.Filter(t.Context(), 2, kindtest.Source(strings.Repeat("4 4 6 2/9 9 9 9/", 30), ""), &out)
	if out.String() != "1\n" || !errors.As(err, &list) || len(list.Faults) != model.MaxFaults || !list.More {
		t.Errorf("printed %q, then %v", &out, err)
	}
}

func TestFilterCountsTheTidyLinesBeforeAFault(t *testing.T) {
	const tidy = 20_000 // more than one read holds
	for _, bad := range []string{"0 4 6 2", "4 9 6 2", "4 4 / 2", "4 4 6 9", "4!4 6 2", "4 4 6 2 1"} {
		var out strings.Builder
		input := strings.NewReader("\n" + strings.Repeat("4 4 6 2\n", tidy) + bad + "\n4 4 6 2\n")
		err := queen.Kind.Filter(t.Context(), 2, engine.Source{Name: "in", Input: input}, &out)
		if out.String() != strings.Repeat("1\n", tidy) || !strings.HasPrefix(fmt.Sprint(err), "in:20002: case 20001: ") {
			t.Errorf("%s: printed %d bytes, then %v", bad, out.Len(), err)
		}
	}
}

func TestGeneratedFilesRoundTrip(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		options := engine.GenOptions{Count: rapid.Int64Range(1, 50).Draw(rt, "count"), Seed: rapid.Uint64().Draw(rt, "seed")}
		events := kindtest.Read(t, queen.Kind, kindtest.Source(kindtest.Generate(t, queen.Kind, options), ""))
		var again []byte
		for _, event := range events {
			_, input, _ := strings.Cut(event, ": ")
			again = queen.Kind.AppendCase(again, []byte(input), "")
		}
		if int64(len(events)) != options.Count || string(again)+queen.Kind.Traits().Terminator != kindtest.Generate(t, queen.Kind, options) {
			rt.Fatalf("read back %q", events)
		}
	})
	if err := queen.Kind.Generate(io.Discard, engine.GenOptions{Rows: 5}); !model.IsInput(err) {
		t.Errorf("a size gave %v", err)
	}
}

func TestDraw(t *testing.T) {
	const want = `2 moves: (3, 5) to (3, 2) to (1, 2).
   1  2  3  4  5  6  7  8
1  . (2) .  :  .  :  .  :
2  :  +  :  .  :  .  :  .
3  . (1) +  +  Q  :  .  :
4  :  .  :  .  :  .  :  .
`
	scene := engine.Scene{Input: []byte("3 5 1 2"), Answer: []byte("2"), HasAnswer: true, Output: []byte("1"), HasOutput: true}
	if got := kindtest.Render(t, queen.Kind, scene, 0); !strings.HasPrefix(got, want) || !strings.Contains(got, "answer 2, output 1") {
		t.Errorf("got\n%s", got)
	}
}

func BenchmarkReadSolveCheck(b *testing.B) {
	next := kindtest.HotPath(b, queen.Kind, 2, int64(b.N))
	b.ResetTimer()
	for range b.N {
		next()
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range kindtest.Spellings(sample) {
		f.Add([]byte(file), []byte("1\n0\n2\n"))
	}
	f.Add([]byte("4 4 6 2"), []byte("x"))
	f.Fuzz(func(t *testing.T, input, answers []byte) { kindtest.Fuzz(t, queen.Kind, input, answers) })
}
