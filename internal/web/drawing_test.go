package web

import (
	"flag"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pzl/engine/picture"
)

func TestLargeBoardIsLightAndHasACloseUp(t *testing.T) {
	b := &picture.Board{Rows: 100, Cols: 100}
	for i := range 100 * 100 {
		b.Cells = append(b.Cells, picture.Cell{Glyph: '1' + rune(i%5), Tone: picture.Hue1 + picture.Tone(i%5)})
	}
	for i := range 100 {
		b.RowLabels = append(b.RowLabels, strconv.Itoa(i))
	}
	for _, at := range []int{99, 199, 299, 9900} {
		b.Cells[at].Mark = picture.Cleared
	}
	f := newFrame(picture.Drawing{Steps: 1, Panels: []picture.Panel{{Board: b}}})
	html, err := render(f)
	if err != nil {
		t.Fatal(err)
	}
	if elements := strings.Count(html, "<text") + strings.Count(html, "<path"); elements > 200 || len(html) > 200<<10 {
		t.Errorf("%d elements in %d bytes", elements, len(html))
	}
	wantTexts(t, "the frame", html, "with 3 of the 4 marked cells", `class="window" d="M855 -5h140v140h-140z"`)
	if got := f.Panels[1].Board.Glyphs[0].Text; got != "23451234512345" {
		t.Errorf("the close-up starts with %s", got)
	}
}

func TestExcerptShowsWhatIsMarked(t *testing.T) {
	got := newExcerpt(&picture.Text{FirstLine: 9, Before: "a\r\nb", Marked: " \n", After: "\x00\n", MarkEnd: true}).Lines
	want := []textLine{
		{9, []piece{{"a", false}}, false},
		{10, []piece{{"b", false}, {`·\n`, true}}, true},
		{11, []piece{{`\x00`, false}}, false},
		{12, []piece{{"<end>", true}}, true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAnyValuesGetAnAxis(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.Float64().Draw(t, "x"), rapid.Float64().Draw(t, "y")
		if rapid.Bool().Draw(t, "equal") {
			y = x
		}
		for _, a := range []axis{linearAxis(min(x, y), max(x, y), scoreUnit), fittingAxis(min(x, y), max(x, y), scoreUnit)} {
			if share := a.share(x); len(a.ticks) < 2 || len(a.ticks) > 8 || math.IsNaN(share) || share < 0 || share > 1 {
				t.Fatalf("%v is at %v of %+v", x, share, a)
			}
		}
	})
}
