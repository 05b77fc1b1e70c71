package crush_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pzl/engine"
	"pzl/engine/crush"
	"pzl/engine/internal/kindtest"
	"pzl/store/model"
)

func TestMain(m *testing.M) { kindtest.Main(m) }

const (
	cascade  = "5 5/2 3 3 1 4/1 1 2 3 4/1 1 2 2 3/3 2 1 2 3/4 4 3 3 1/3 2 3 1"
	oneRun   = "5 5/2 3 3 1 4/1 1 2 3 4/1 1 2 2 3/3 2 1 2 3/4 4 3 3 1/4 3 4 4"
	crossing = "3 4/3 4 3 3/3 4 1 4/4 1 4 4/2 0 2 1"
	runOfSix = "3 6/3 3 2 2 1 3/3 2 2 3 1 1/2 3 3 1 2 2/2 3 1 3"
	bothWays = "3 4/2 1 2 2/2 3 1 2/1 3 2 3/1 2 1 3"
	small    = "3 3/1 2 3/3 4 5/1 2 3/0 0 0 1"
)

var orders = crush.Kind.Traits().Orders

func file(order string, cases ...string) string {
	var text []byte
	for _, c := range cases {
		text = crush.Kind.AppendCase(text, []byte(kindtest.Lines(c)), order)
	}
	return string(text)
}

func TestExamplesInEverySpelling(t *testing.T) {
	for _, order := range orders {
		files := kindtest.Spellings(file(order, bothWays, cascade, oneRun, crossing, runOfSix, small))
		if order == "move-first" {
			files["swap beside the size"] = strings.NewReplacer("3 4\n1 2 1 3", "3 4 1 2 1 3", "5 5\n", "5 5 ", "3 6\n", "3 6 ").Replace(files["clean"])
		}
		files["swap on two lines"] = strings.Replace(files["clean"], "\n3 2 3 1\n", "\n3 2\n3 1\n", 1)
		for name, text := range files {
			if got := kindtest.Solve(t, crush.Kind, text, ""); got != "60\n180\n60\n120\n300\n0\n" {
				t.Errorf("%s, %s: got %q", order, name, got)
			}
		}
	}
}

func TestFoldedAtAnyWidth(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		options := drawOptions(rt, 8)
		options.Count = 12
		text := kindtest.Generate(t, crush.Kind, options)
		var folded strings.Builder
		for values := range slices.Chunk(strings.Fields(text), rapid.IntRange(1, 12).Draw(rt, "width")) {
			fmt.Fprintln(&folded, strings.Join(values, " "))
		}
		if kindtest.Solve(t, crush.Kind, folded.String(), options.Order) != kindtest.Solve(t, crush.Kind, text, "") {
			rt.Fatalf("folding changed the answers of %q", &folded)
		}
	})
}

func TestOrderInDoubt(t *testing.T) {
	text := file("", bothWays)
	for order, want := range map[string]string{"board-first": "60\n", "move-first": "0\n"} {
		if got := kindtest.Solve(t, crush.Kind, text, order); got != want {
			t.Errorf("%s: got %q", order, got)
		}
	}
	for input, want := range map[string]string{text: "nothing in the file settles", strings.Repeat(text+strings.Repeat(" ", 1<<16), 130): "first 8 MiB"} {
		got := kindtest.Read(t, crush.Kind, kindtest.Source(input, ""))
		if len(got) != 1 || !strings.HasPrefix(got[0], "final: in:1: ") || !strings.Contains(got[0], want) || !strings.Contains(got[0], "option Order") {
			t.Errorf("got %q", got)
		}
	}
}

// Each bad case is followed by a good one, which must keep its own answer.
func TestFaults(t *testing.T) {
	for _, c := range []struct{ bad, want string }{
		{"999999999 999999999", "in:1: case 1: found 999999999, expected the number of rows N, from 3 to 100"},
		{"3 2/1 2/2 1/1 2/0 0 0 1", "in:1: case 1: found 2, expected the number of columns M, from 3 to 100"},
		{"3 3/1 2 3/3 6 5/1 2 3/0 0 0 1", "in:3: case 1: found 6, expected a piece from 1 to 5 at row 1, column 1"},
		{"3 3/1 2 3/3 4/1 2 3/0 0 0 1", "in:3: case 1: found a line of 2 values, expected the 3 pieces of row 1 (board-first order)"},
		{"3 3/1 2 3/3 4 5 1/1 2 3/0 0 0 1", "in:3: case 1: found a line of 4 values, expected the 3 pieces of row 1 (board-first order)"},
		{"3 3/1 2 3/1 2 3/0 0 0 1", "in:4: case 1: found a line of 4 values, expected the 3 pieces of row 2 (board-first order)"},
		{"3 3/1 2 3/3 4 5/1 2 3/3 4 5/0 0 0 1", "in:5: case 1: found a line of 3 values, expected the swap I1 J1 I2 J2 (board-first order)"},
		{"3 3/1 2 3/3 4 5/1 2 3", "in:5: case 1: found a line of 2 values, expected the swap I1 J1 I2 J2 (board-first order)"},
		{"3 5/1 2 3/3 4 5/1 2 3/0 0 0 1", "in:2: case 1: found a line of 3 values, expected the 5 pieces of row 0 (board-first order)"},
		{"3 3 3/1 2 3/3 4 5/1 2 3/0 0 0 1", "in:1: case 1: found a line of 3 values, expected the size N M alone"},
		{"3 3/123/345/123/0 0 0 1", "in:2: case 1: found 123, expected a piece from 1 to 5 at row 0, column 0"},
		{"3 3/1 2 3/1 4 5/1 2 3/0 0 0 1", "in:4: case 1: found three 1s in a line, ending at row 2, column 0, expected no run before the swap"},
		{"3 3/1 2 3/3 4 5/1 2 3/0 0 1 1", "in:5: case 1: found the swap 0 0 1 1, expected two cells that share a side"},
		{"3 3/1 2 3/3 4 5/1 2 3/0 2 0 3", "in:5: case 1: found 3, expected the swap's column J2, from 0 to 2"},
		{"3 3 1 2 3 3 4 5 1 2 x 0 0 0 1", `in:1: case 1: found "x", expected a piece from 1 to 5 at row 2, column 2`},
	} {
		got := kindtest.Read(t, crush.Kind, kindtest.Source(c.bad+"/"+cascade, "0/180"))
		good := fmt.Sprintf("%d: %s = 180", strings.Count(c.bad, "/")+2, cascade)
		if len(got) != 2 || got[0] != c.want || got[1] != good {
			t.Errorf("%s:\n got %q\nwant %q", c.bad, got, []string{c.want, good})
		}
	}
}

func TestBadSizeWithoutLines(t *testing.T) {
	for _, gap := range []string{" ", "/"} {
		text := strings.NewReplacer(" ", gap, "/", gap).Replace(cascade + "/2 3/" + cascade)
		got := kindtest.Read(t, crush.Kind, kindtest.Source(text, ""))
		if len(got) != 2 || !strings.HasSuffix(got[1], "the start of the next case cannot be told") {
			t.Errorf("got %q", got)
		}
	}
}

// A value dropped, added or spoilt anywhere costs that case and no other.
func TestOneSlipCostsOneCase(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		options := drawOptions(rt, 7)
		options.Count = 3
		lines := strings.Split(kindtest.Generate(t, crush.Kind, options), "\n")
		want := kindtest.Read(t, crush.Kind, kindtest.Source(strings.Join(lines, "\n"), "1 2 3"))
		at := rapid.IntRange(0, len(lines)-2).Draw(rt, "line")
		_, shorter, _ := strings.Cut(lines[at], " ")
		lines[at] = rapid.SampledFrom([]string{shorter, lines[at] + " 1", "x " + shorter}).Draw(rt, "slip")
		got := kindtest.Read(t, crush.Kind, kindtest.Source(strings.Join(lines, "\n"), "1 2 3"))
		bad := at / (options.Rows + 2)
		for i := range want {
			if len(got) != len(want) || i != bad && got[i] != want[i] || i == bad && !strings.HasPrefix(got[i], "in:") {
				rt.Fatalf("%q gave %q", lines, got)
			}
		}
	})
}

func drawOptions(rt *rapid.T, maxSide int) engine.GenOptions {
	return engine.GenOptions{
		Count: 1, Seed: rapid.Uint64().Draw(rt, "seed"), Order: rapid.SampledFrom(orders).Draw(rt, "order"),
		Rows: rapid.IntRange(3, maxSide).Draw(rt, "rows"), Cols: rapid.IntRange(3, maxSide).Draw(rt, "cols"),
	}
}

func TestGeneratedFilesRoundTrip(t *testing.T) {
	for _, maxSide := range []int{4, 100} {
		rapid.Check(t, func(rt *rapid.T) {
			options := drawOptions(rt, maxSide)
			text := kindtest.Generate(t, crush.Kind, options)
			var c model.Case
			reader := crush.Kind.Read(kindtest.Source(text, ""))
			if err := reader.Next(&c); err != nil || reader.Order() != options.Order {
				rt.Fatalf("read as %s: %v", reader.Order(), err)
			}
			if again := file(options.Order, string(c.Input.Bytes)); again != text {
				rt.Fatalf("%q came back as %q", text, again)
			}
			if answer := kindtest.Solve(t, crush.Kind, text, ""); answer == "0\n" && options.Rows*options.Cols > 200 {
				rt.Fatal("the swap scores nothing")
			}
		})
	}
	for _, options := range []engine.GenOptions{{Rows: 2}, {Cols: 101}, {Height: 4}, {Order: "x"}, {Count: -1}} {
		if err := crush.Kind.Generate(io.Discard, options); !model.IsInput(err) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

// Few kinds of piece make long runs, crosses and deep cascades common.
func TestVersionsAgreeOnCrowdedBoards(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		o := drawOptions(rt, 100)
		kinds := rapid.Permutation([]byte("12345")).Draw(rt, "pieces")[:3]
		text := fmt.Appendf(nil, "%d %d\n", o.Rows, o.Cols)
		for i, state := 0, o.Seed; i < o.Rows*o.Cols; {
			state = state*6364136223846793005 + 1442695040888963407
			piece, n := kinds[state>>33%3], len(text)
			if i%o.Cols >= 2 && text[n-2] == piece && text[n-4] == piece ||
				i/o.Cols >= 2 && text[n-2*o.Cols] == piece && text[n-4*o.Cols] == piece {
				continue
			}
			text = append(text, piece, ' ')
			i++
			if i%o.Cols == 0 {
				text[n+1] = '\n'
			}
		}
		var cases strings.Builder
		for col := range min(o.Cols-1, 4) {
			fmt.Fprintf(&cases, "%s%d %d %[2]d %[4]d\n", text, o.Rows-1, col, col+1)
		}
		kindtest.Solve(t, crush.Kind, cases.String(), "board-first")
	})
}

func TestDraw(t *testing.T) {
	scene := engine.Scene{Input: []byte(kindtest.Lines(cascade))}
	for step, want := range map[int]string{
		0:  "\n3  3 (2)(1) 2  3\n",
		1:  "Wave 1: 2 runs of 3 (60 each) = 120 points; 120 so far.",
		2:  "\n3 [3][3][3] 2  3\n",
		3:  "No run is left: 180 points in 2 waves.",
		99: "\n0  .  .  .  1  4\n",
		-1: "\n0  .  .  .  1  4\n",
	} {
		if got := kindtest.Render(t, crush.Kind, scene, step); !strings.Contains(got, want) {
			t.Errorf("step %d lacks %q:\n%s", step, want, got)
		}
	}
	if d := crush.Kind.Draw(scene, -1); d.Steps != 4 || d.Step != 3 || !d.Replay {
		t.Errorf("the last step is %d of %d", d.Step, d.Steps)
	}
}

func FuzzRead(f *testing.F) {
	for _, order := range orders {
		for _, text := range kindtest.Spellings(file(order, bothWays, small, runOfSix)) {
			f.Add([]byte(text), []byte("60\n0\n300\n"))
		}
	}
	f.Add([]byte(kindtest.Lines(cascade)), []byte("x"))
	f.Fuzz(func(t *testing.T, input, answers []byte) { kindtest.Fuzz(t, crush.Kind, input, answers) })
}
