package tetrisgame

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/engine/picture"
	"pzl/store/model"
)

// read lists what a reader yields: "input", "input=answer", "fault: …" or a last "final: …".
func read(input, answers string) (got []string) {
	src := engine.Source{Name: "in", Input: strings.NewReader(input)}
	if answers != "" {
		src.AnswerName, src.Answers = "ans", strings.NewReader(answers)
	}
	var c model.Case
	for r := Kind.Read(src); ; {
		err := r.Next(&c)
		if bad, ok := errors.AsType[*model.Fault](err); ok {
			got = append(got, "fault: "+bad.Error())
			continue
		}
		if errors.Is(err, io.EOF) {
			return got
		} else if err != nil {
			return append(got, "final: "+err.Error())
		}
		got = append(got, string(c.Input.Bytes))
		if c.HasAnswer {
			got[len(got)-1] += "=" + string(c.Answer.Bytes)
		}
	}
}

func TestSpellings(t *testing.T) {
	for _, text := range []string{
		"18 IO\n4\n", "18 io\r\n4 \r\n", "18 IO\r4", "\ufeff18\tIO \t\n\n \n04\n\x1a", " 18\u00a0I O\n4",
		"\xff\xfe1\x008\x00 \x00I\x00O\x00\n\x004\x00",
	} {
		if got := read(text, ""); !slices.Equal(got, []string{"18 IO", "4"}) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestReadFaultsAndAnswers(t *testing.T) {
	for _, c := range []struct {
		input, answers string
		want           []string
	}{
		{"3 I\n25 I\n18I\n\n18 IOX\n9 T", "", []string{
			`fault: in:1: case 1: found "3", expected the field's height`, `fault: in:2: case 2: found "25"`,
			`fault: in:3: case 3: found "18I"`, `fault: in:5: case 4: found "X" as piece 3`, "9 T",
		}},
		{"4 " + strings.Repeat("I", maxPieces+1), "", []string{"fault: in:1: case 1: found 1000001 pieces"}},
		{"4 " + strings.Repeat("I", maxPieces), "", []string{"4 III"}},
		{"4 I\n4 X\n4 O\n4 TT", "\n0:0\n0:1\r\n 0:2\t0:5 \n\n\n", []string{"4 I=", "fault: ", "4 O=0:1", "4 TT=0:2 0:5"}},
		{"4 I\n4 O\n4 T", "0:0\n", []string{"4 I=0:0", "final: in has 3 cases but ans has 1 answer"}},
		{"4 I", "0:0\n\n0:0\n", []string{"4 I=0:0", "final: in has 1 case but ans has 3 answers"}},
	} {
		if got := read(c.input, c.answers); !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("got %.100q, want %q", got, c.want)
		}
	}
}

func TestFilterStopsPrintingAtABadCase(t *testing.T) {
	var out strings.Builder
	err := Kind.Filter(t.Context(), 1, engine.Source{Input: strings.NewReader("4 II\n4\n4 X\n4 I\n2 I\n")}, &out)
	if list, ok := errors.AsType[*model.FaultList](err); !ok || len(list.Faults) != 2 || out.String() != "0:0 0:4\n\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestGenerate(t *testing.T) {
	inputs := generate(t, engine.GenOptions{Count: 2})
	if g, err := parseGame(inputs[1]); err != nil || len(inputs) != 2 || g.height != 18 || len(g.letters) != 1000 {
		t.Errorf("got %.20q, %v", inputs, err)
	}
	for _, options := range []engine.GenOptions{{Height: 3}, {Height: 25}, {Pieces: maxPieces + 1}, {Rows: 5}, {Count: -1}} {
		if err := Kind.Generate(io.Discard, options); !model.IsInput(err) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

func TestScores(t *testing.T) {
	for _, c := range []struct {
		input, output string
		want          float64
	}{
		{"4 IIO", "", 0},
		{"4 IIO", "0:0 0:4", 0},
		{"4 IIO", "2:0\t0:4\r\n3:8\r\n", 40},
		{"4 OOOOO", "0:0 0:2 0:4 0:6 0:8", 100},
		{"4 IIIIIIIIL", "1:0 1:1 1:2 1:3 1:4 1:5 1:6 1:7 0:8", 40},
		{"6 IIIIIIIIOI", "1:0 1:1 1:2 1:3 1:4 1:5 1:6 1:7 0:8", 100},
		{"6 IIIIIIIIII", "1:0 1:1 1:2 1:3 1:4 1:5 1:6 1:7 1:8 1:9", 1200},
		{"6 IIIIIIIII", "0:0 0:0 0:0 0:4 0:4 0:4 1:8 1:9", 300},
	} {
		j := Kind.Check([]byte(c.input), []byte("ignored"), []byte(c.output))
		if j.Verdict != model.AC || !j.HasScore || j.Score != c.want || len(j.Placements) != len(strings.Fields(c.output)) {
			t.Errorf("%s with %q: got %+v, want %v", c.input, c.output, j, c.want)
		}
	}
	got := Kind.Check([]byte("9 IISO"), nil, []byte("2:0 0:4 3:7 0:0")).Placements[2:]
	if want := []model.Placement{{Piece: 'S', Turns: 1, Col: 7}, {Piece: 'O', Row: 1}}; !slices.Equal(got, want) {
		t.Errorf("placements are %+v, want %+v", got, want)
	}
}

func TestIllegalMoves(t *testing.T) {
	for _, c := range [][3]string{
		{"4 II", "0:0 0:7", `move 2, "0:7": the piece I is off the side`},
		{"4 I", "0:-1", `move 1, "0:-1": the piece I is off the side`},
		{"4 I", "4:0", `move 1, "4:0": expected TURNS:COLUMN`},
		{"4 I", "0 0", `move 1, "0": expected TURNS:COLUMN`},
		{"4 I", "0:18446744073709551616", `move 1, "0:18446744073709551616": expected`},
		{"4 I", "0:0 0:0", `move 2, "0:0": the game has only 1 piece`},
		// The last piece would fit once its row had cleared.
		{"4 IIIIIIIIIO", "1:0 1:1 1:2 1:3 1:4 1:5 1:6 1:7 1:8 0:8", `move 10, "0:8": the piece O sticks out of the top`},
	} {
		if j := Kind.Check([]byte(c[0]), nil, []byte(c[1])); j.Verdict != model.WA || j.HasScore || !strings.HasPrefix(j.Message, c[2]) {
			t.Errorf("got %v %q, want %q", j.Verdict, j.Message, c[2])
		}
	}
}

func TestDraw(t *testing.T) {
	scene := engine.Scene{Input: []byte("4 IIOIT"), Output: []byte("0:0 0:4 0:8 1:9 0:0"), HasOutput: true}
	for _, c := range []struct {
		step    int
		caption string
		mark    picture.Mark
		marked  int
	}{
		{0, "5 pieces on a field 4 high, 4 moves", picture.Moved, 0},
		{1, "Move 1 of 4, piece I: 0 lines and 0 points so far", picture.Moved, 4},
		{3, "Move 3 of 4, piece O, clears 1 for 40: 1 line and 40 points so far", picture.Cleared, 10},
		{-1, "Move 4 of 4, piece I, illegal: 1 line and 40 points so far", picture.Flawed, 4},
		{99, "Move 4 of 4, piece I, illegal: 1 line and 40 points so far", picture.Flawed, 4},
	} {
		d := Kind.Draw(scene, c.step)
		marked := slices.DeleteFunc(d.Panels[0].Board.Cells, func(cell picture.Cell) bool { return cell.Mark != c.mark })
		if d.Caption != c.caption || len(marked) != c.marked || d.Steps != 5 || d.Replay {
			t.Errorf("step %d of %d: %q with %d marked", c.step, d.Steps, d.Caption, len(marked))
		}
	}
	if d := Kind.Draw(engine.Scene{Input: scene.Input}, 0); d.Steps != 1 || d.Panels[0].Note != "next: IIOIT" {
		t.Errorf("a bare case: %+v", d)
	}
}

func TestRecognize(t *testing.T) {
	for texts, want := range map[[2]string]bool{
		{"18 IOTSZLJ\n10 iotsz\n", ""}: true,
		{"18 IOTSZLXJ\n", ""}:          true,
		{"30 IOTSZLJ\n", ""}:           true,
		{"4 II\n", "0:0 0:4\n"}:        true,
		{"18 IOTSZLJ\n", "YES\n"}:      false,
		{"5 LLLLLL\n", ""}:             false,
		{"4 LIST\n", ""}:               false,
		{"12 HELLO\n", ""}:             false,
		{"5\n7\n", "1:30\n"}:           false,
		{"4 4 6 2\n", ""}:              false,
		{"", ""}:                       false,
	} {
		if got := Kind.Recognize([]engine.Sample{{Input: []byte(texts[0]), Answer: []byte(texts[1])}}); got != want {
			t.Errorf("%q: got %v", texts, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("18 IOTSZLJ\n\n4 ssssssssssss\n5\n", "0:0\n\n\n")
	f.Fuzz(func(t *testing.T, input, answers string) {
		Kind.Recognize([]engine.Sample{{Input: []byte(input), Answer: []byte(answers)}})
		for _, got := range read(input, answers) {
			c, _, _ := strings.Cut(got, "=")
			if strings.HasPrefix(c, "f") || len(c) > 100 {
				continue
			}
			if again := read(string(Kind.AppendCase(nil, []byte(c), "")), ""); !slices.Equal(again, []string{c}) {
				t.Fatalf("%q reads back as %q", c, again)
			}
			for version := 1; version <= 3; version++ {
				play(t, Kind.NewSolver(version), []byte(c))
			}
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add("4 IIOIT", "0:0 0:4 0:8 1:9 0:0\n", 2)
	f.Add("24 IIIIIII", "1:0 1:0 1:0 1:0 1:0 1:0 1:-1", -1)
	f.Add("4 O", "\xfe\xff\x000\x00:\x000\x00\n", 1)
	f.Fuzz(func(t *testing.T, input, output string, step int) {
		j := Kind.Check([]byte(input), nil, []byte(output))
		if j.Score > 120*float64(len(j.Placements)) || (j.Verdict == model.AC) != (j.Message == "") {
			t.Fatalf("%+v", j)
		}
		again := Kind.Check([]byte(input), nil, Kind.Expand([]byte(input), j.Kept))
		if j.Verdict == model.AC && (again.Verdict != model.AC || !slices.Equal(again.Placements, j.Placements)) {
			t.Fatalf("%+v, but once kept and expanded, %+v", j, again)
		}
		if d := Kind.Draw(engine.Scene{Input: []byte(input), Output: j.Kept, HasOutput: true}, step); d.Step < 0 || d.Step >= d.Steps {
			t.Fatalf("step %d of %d", d.Step, d.Steps)
		}
	})
}
