package tetris

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/engine/picture"
	"pzl/store/model"
)

const (
	worseBlock    = "O\n##\n##\n++++++++\n+++++++++\n0L 0H\n"
	floatingBlock = "O\n##\n##\n\n++++++++\n+++++++++\n0L 0H\n"
)

func TestCheckAcceptsAnySpellingAndOrder(t *testing.T) {
	answer := strings.TrimSuffix(solve(t, 1, "S"), "\n")
	blocks := blocksOf(answer)
	slices.Reverse(blocks)
	reversed := strings.Join(blocks, "\n")
	want := Kind.Check([]byte("S"), []byte(answer), []byte(answer))
	for name, output := range map[string]string{
		"reversed":   reversed,
		"blank rows": strings.ReplaceAll(reversed, "S\n", "S\n\n          \n") + "\n\n",
		"cut":        strings.NewReplacer("#     \n", "#\n", "# \n", "#\n").Replace(answer),
		"Windows":    "\ufeff" + strings.ReplaceAll(strings.ToLower(answer), "\n", " \r\n"),
	} {
		j := Kind.Check([]byte("S"), []byte(answer), []byte(output))
		if j.Verdict != model.AC || !bytes.Equal(j.Kept, want.Kept) || !slices.Equal(j.Placements, want.Placements) {
			t.Errorf("%s: %+v", name, j)
		}
	}
}

func TestCheckRecords(t *testing.T) {
	j := Kind.Check([]byte(tetrisCase), nil, []byte(solve(t, 1, tetrisCase)))
	want := []model.Placement{{Piece: 'I', Turns: 1, Col: 2, Row: 1, Lines: 4}}
	if j.Verdict != model.Unjudged || !j.HasScore || j.Score != 4 || string(j.Kept) != "4L 0H 1:2" || !slices.Equal(j.Placements, want) {
		t.Errorf("got %+v", j)
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	edit := func(old, with string) string { return strings.Replace(notchBlock, old, with, 1) }
	o := solve(t, 1, "O")
	overhang := "O,++........,..........,.........."
	for _, c := range []struct {
		input, answer, output, want string
		needsAnswer                 bool
	}{
		{notchCase, notchBlock, "", "found nothing", false},
		{notchCase, notchBlock, "1L 1H 0:8", "line 1: found \"1L 1H 0:8\", expected a piece letter", false},
		{notchCase, notchBlock, edit("O", "T"), "line 1: found the piece T", false},
		{notchCase, notchBlock, edit("#", " "), `line 1: found a block with 3 "#" cells`, false},
		{notchCase, notchBlock, edit("+", " "), "line 1: the field shown lacks the block at column 0, row 1", false},
		{notchCase, notchBlock, "O\n++++++++##\n++++++++##\n2L 0H", "line 1: impossible placement: the piece overlaps", false},
		{notchCase, notchBlock, edit("        ##", "       ## "), "impossible placement at columns 7-9, rows 1-2: the cells are no turn", false},
		{notchCase, notchBlock, floatingBlock, "impossible placement at columns 0-1, rows 3-4: the piece would fall", false},
		{overhang, solve(t, 1, overhang), "O\n++\n##\n##\n0L 0H", "impossible placement at columns 0-1, rows 0-1: dropped straight", false},
		{notchCase, notchBlock, edit("1H", "0H"), "wrong counts: the placement at columns 8-9, rows 1-2 makes 1L 1H, not 1L 0H", false},
		{notchCase, notchBlock, notchBlock + notchBlock, "a tie is repeated", false},
		{notchCase, notchBlock, strings.Repeat(notchBlock, 100), "a tie is repeated", false},
		{notchCase, notchBlock, notchBlock + worseBlock, "not the best", false},
		{notchCase, notchBlock, worseBlock, "not the best: the placement at columns 0-1, rows 2-3 makes 0L 0H, but", true},
		{"O", o, strings.Join(blocksOf(o)[1:], "\n"), "a tie is missing: the placement at columns 0-1, rows 0-1 (0L 0H); found 8 of 9", true},
		{"O", strings.Join(blocksOf(o)[1:], "\n"), o, "the placement at columns 0-1, rows 0-1 makes 0L 0H, but is not among", true},
		{notchCase, edit("1L", "2L"), notchBlock, "the placement at columns 8-9, rows 1-2 makes 1L 1H, but the answer says 2L 1H", true},
		{notchCase, worseBlock, notchBlock, "the placement at columns 8-9, rows 1-2 makes 1L 1H, better than the answer's", true},
	} {
		if j := Kind.Check([]byte(c.input), []byte(c.answer), []byte(c.output)); j.Verdict != model.WA || !strings.HasPrefix(j.Message, c.want) {
			t.Errorf("got %v %q, want %q", j.Verdict, j.Message, c.want)
		}
		if j := Kind.Check([]byte(c.input), nil, []byte(c.output)); (j.Verdict == model.Unjudged) != c.needsAnswer {
			t.Errorf("%q without an answer is %v", c.want, j.Verdict)
		}
	}
}

func TestRawOutputIsNotTakenForCompact(t *testing.T) {
	for _, output := range []string{"1L 1H 0:8", "raw:1L 1H 0:8", "raw:", "", "hello", floatingBlock} {
		kept := Kind.Check([]byte(notchCase), nil, []byte(output)).Kept
		if got := Kind.Expand([]byte(notchCase), kept); string(got) != output {
			t.Errorf("%q came back as %q", output, got)
		}
	}
}

func sceneOf(input, answer, output string) engine.Scene {
	kept := Kind.Check([]byte(input), []byte(answer), []byte(output)).Kept
	return engine.Scene{Input: []byte(input), Answer: []byte(answer), HasAnswer: true, Output: kept, HasOutput: true}
}

func marks(panel picture.Panel, mark picture.Mark) (n int) {
	for _, cell := range panel.Board.Cells {
		if cell.Mark == mark {
			n++
		}
	}
	return n
}

func TestDraw(t *testing.T) {
	d := Kind.Draw(sceneOf(notchCase, notchBlock, floatingBlock), -1)
	if d.Steps != 1 || !d.Replay || marks(d.Panels[0], picture.Cleared) != 10 || marks(d.Panels[0], picture.Flawed) != 1 ||
		marks(d.Panels[1], picture.Flawed) != 4 {
		t.Errorf("a floating piece: %+v", d)
	}
	o := solve(t, 1, "O")
	d = Kind.Draw(sceneOf("O", o, strings.Join(slices.Delete(blocksOf(o), 2, 5), "\n")), -1)
	if d.Steps != 9 || d.Replay || d.Caption != "Piece O: the output lacks this tie" || d.Panels[0].Board.Cells[width+2].Glyph != '#' ||
		d.Panels[0].Board.Cells[width+1].Glyph != 0 {
		t.Errorf("the last step is not the first missing tie: %+v", d)
	}
	d = Kind.Draw(sceneOf("O", o, o), 1)
	if d.Caption != "Piece O: tie 2 of 9" {
		t.Errorf("caption %q", d.Caption)
	}
	d = Kind.Draw(sceneOf("O", o, "oops"), 0)
	if d.Panels[1].Text.Before != "oops" {
		t.Errorf("a malformed output: %+v", d)
	}
	d = Kind.Draw(engine.Scene{Input: []byte(notchCase)}, 7)
	if d.Steps != 1 || d.Panels[1].Title != "Piece" {
		t.Errorf("a bare case: %+v", d)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(notchCase, notchBlock, notchBlock+worseBlock)
	f.Add(notchCase, floatingBlock, "1L 1H 0:8 0L 0H 0:0")
	f.Add("S", solve(f, 2, "S"), solve(f, 2, "S"))
	f.Fuzz(func(t *testing.T, input, answer, output string) {
		j := Kind.Check([]byte(input), []byte(answer), []byte(output))
		again := Kind.Check([]byte(input), []byte(answer), Kind.Expand([]byte(input), j.Kept))
		if again.Verdict != j.Verdict || !bytes.Equal(again.Kept, j.Kept) || (j.Verdict == model.WA) != (j.Message != "") {
			t.Fatalf("%+v, but once kept and expanded, %+v", j, again)
		}
		scene := engine.Scene{Input: []byte(input), Answer: []byte(answer), Output: []byte(output)}
		for i := range 8 {
			scene.HasAnswer, scene.HasOutput = i&1 != 0, i&2 != 0
			if d := Kind.Draw(scene, i/4-1); d.Step < 0 || d.Step >= d.Steps {
				t.Fatalf("step %d of %d", d.Step, d.Steps)
			}
		}
	})
}
