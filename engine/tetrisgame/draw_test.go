package tetrisgame

import (
	"strings"
	"testing"

	"pzl/engine"
)

func played(game, moves string) engine.Scene {
	return engine.Scene{Input: []byte(game), Output: []byte(moves), HasOutput: true}
}

func TestAMoveOffTheSideIsDrawnOutside(t *testing.T) {
	for moves, want := range map[string][]string{
		"0:6 0:8":    {"0123456789>>", "........####", "......++++//"},
		"0:6 0:-1":   {"<0123456789", "/..........", "####...++++"},
		"0:6 0:5000": {"0123456789>>>>>", "........../////", "......++++/####"},
	} {
		board := Kind.Draw(played("4 II", moves), -1).Panels[0].Board
		var cells strings.Builder
		for _, cell := range board.Cells[2*board.Cols:] {
			cells.WriteRune(cell.Glyph)
		}
		got := strings.Join(board.ColLabels, "") + strings.ReplaceAll(cells.String(), "\x00", ".")
		if got != strings.Join(want, "") {
			t.Errorf("%s gives %s, want %s", moves, got, want)
		}
	}
}

func TestParting(t *testing.T) {
	for other, want := range map[string]int{"0:0 2:4 0:8": 0, "0:0 0:5 0:8": 2, "0:0 0:4": 3, "0:0 0:4 0:8 0:0": 4, "x": 1} {
		step, found := kind{}.Parting(played("4 IIOT", "0:0 0:4 0:8"), played("4 IIOT", other))
		if step != want || found != (want > 0) {
			t.Errorf("%q parts at %d (%t), want %d", other, step, found, want)
		}
	}
}
