package tetromino

import (
	"strings"
	"testing"

	"pzl/engine/picture"
)

func spell(s *Shape) string {
	var rows []string
	for row := s.Height - 1; row >= 0; row-- {
		text := ""
		for _, cells := range s.Cols[:s.Width] {
			text += string(".#"[cells>>row&1])
		}
		rows = append(rows, text)
	}
	return strings.Join(rows, "/")
}

func TestShapesTurnClockwise(t *testing.T) {
	for letter, want := range map[byte]string{
		'I': "#### #/#/#/#",
		'o': "##/##",
		'T': "###/.#. .#/##/.# .#./### #./##/#.",
		'S': ".##/##. #./##/.#",
		'z': "##./.## .#/##/#.",
		'L': "#./#./## ###/#.. ##/.#/.# ..#/###",
		'J': ".#/.#/## #../### ##/#./#. ###/..#",
	} {
		piece, _ := Parse(letter)
		var got []string
		for turns := range piece.Shapes() {
			got = append(got, spell(piece.Turned(turns)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%c turns as %q, want %q", letter, got, want)
		}
	}
}

func TestParseTakesOnlyLetters(t *testing.T) {
	for b := range 256 {
		if _, ok := Parse(byte(b)); ok != (strings.IndexByte("IOTSZLJiotszlj", byte(b)) >= 0) {
			t.Errorf("Parse(%q) reports %v", byte(b), ok)
		}
	}
}

func TestClearRowsThatLieApart(t *testing.T) {
	f := Field{0b111111, 0b110101, 0b011101, 0b10101, 0b10101, 0b10101, 0b10101, 0b10101, 0b10101, 0b10101}
	f.Clear(f.FullRows())
	if want := (Field{0b111, 0b100, 0b010}); f != want {
		t.Errorf("got %b, want %b", f, want)
	}
}

func TestBoardMarksRowsAndNewHoles(t *testing.T) {
	field := Field{2, 3, 3, 3, 3, 3, 3, 3, 0, 1}
	piece, _ := Parse('O')
	sky := field.Skyline()
	view := View{Field: field, Piece: piece}
	view.Cells.Put(sky.Drop(piece.Turned(0), 8))
	board, got := view.Board(3), ""
	for _, cell := range board.Cells {
		got += string(".mcf"[cell.Mark])
	}
	if want := "........mm" + "cccccccccc" + "........f."; got != want {
		t.Errorf("marks are %s, want %s", got, want)
	}
	if legend := Legend(piece, []picture.Panel{{Board: board}}); len(legend) != 5 {
		t.Errorf("legend is %v, want all but the impossible piece", legend)
	}
}
