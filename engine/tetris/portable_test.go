package tetris

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
)

func TestSearchAgreesWithThePortableWay(t *testing.T) {
	const tower = 1<<(height-1) - 1
	// The most holes that a piece can make, with and without a line.
	positions := []position{
		{field: tetromino.Field{0, 0, 0, tower, 2 * tower, 2 * tower, 2 * tower, 2 * tower, 2 * tower, 2 * tower}},
		{field: tetromino.Field{0, 0, 0, tower, 2 * tower, tower, 2 * tower, 2 * tower, 2 * tower, 2 * tower}},
	}
	random := rand.New(rand.NewPCG(2, 0))
	for range 20_000 {
		positions = append(positions, wildPosition(random))
	}
	for _, p := range positions {
		for piece := range tetromino.Letters {
			p.piece = tetromino.Piece(piece)
			want := p.appendBestByWords(nil)
			slices.SortFunc(want, inReadingOrder)
			if got := searchBitboards(nil, &p); !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", p.appendCanonical(nil), got, want)
			}
		}
	}
}

func TestReadingAFieldAgreesWithThePortableWay(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for at := range len(paddedField{}) {
		for _, b := range []byte("+ \n.#\x00\xab") {
			p := wildPosition(random)
			var text paddedField
			p.appendField(text[:0], height, ' ', '\n')
			text[at] = b
			valid := at >= fieldSize || b == emptyField[at] || b == '+' && emptyField[at] == ' '
			var got, want tetromino.Field
			if readField(&got, &text) != valid || readFieldByWords(&want, &text) != valid || valid && got != want {
				t.Fatalf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}

// A file that comes a byte at a time never has a whole case in the buffer, and so is read by lines.
func TestTidyCasesReadAsByLines(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for range 300 {
		var text []byte
		for range 5 {
			p := wildPosition(random)
			text = p.appendRows(text, height)
		}
		at := [...]int{random.IntN(len(text)), random.IntN(5) * (fieldSize + 2)}[random.IntN(2)]
		text[at] = "+ \n.,xiI"[random.IntN(8)]
		var want strings.Builder
		wantErr := Kind.Filter(t.Context(), 2, engine.Source{Name: "in", Input: iotest.OneByteReader(bytes.NewReader(text))}, &want)
		got, err := filter(2, string(text))
		if got != want.String() || (err == nil) != (wantErr == nil) || err != nil && err.Error() != wantErr.Error() {
			t.Fatalf("%q: got %v, want %v", text, err, wantErr)
		}
	}
}
