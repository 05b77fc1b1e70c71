package web

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pzl/engine/picture"
)

const (
	pitch       = 10 // SVG units from one cell's centre to the next
	largeSide   = 32 // a board with a longer side gets a close-up
	closeUpSide = 14
)

// board is a grid as a few SVG elements: one path for each tone and each mark, and one text
// for each row. An element for each cell would make a 100×100 board slow to step through.
type board struct {
	ViewBox       string
	Width, Height int // in pixels, where there is room
	Description   string
	Large         bool
	Faded         bool // its unmarked cells stand back
	Layers        []layer
	Glyphs        []glyphRow
	Labels        []label
}

// layer is one SVG path.
type layer struct{ Class, Path string }

type glyphRow struct {
	Class    string
	Xs, Text string
	Y        int
}

// label is a text at a place, in a board or a chart.
type label struct {
	Class, Text string
	X, Y        float64
}

func whole(b *picture.Board) image.Rectangle { return image.Rect(0, 0, b.Cols, b.Rows) }

// newBoard draws the cells inside a window. Cell (row, col) has its centre at (col, row) times the pitch.
func newBoard(b *picture.Board, window image.Rectangle) *board {
	side := max(window.Dx(), window.Dy())
	v := &board{Large: side > largeSide, Description: fmt.Sprintf("A board of %d rows and %d columns", window.Dy(), window.Dx())}
	v.addCells(b, window)
	v.addArrows(b.Path)

	edge := window.Min.Mul(pitch).Sub(image.Pt(pitch/2, pitch/2))
	box := image.Rectangle{Min: edge, Max: edge.Add(window.Size().Mul(pitch))}.Inset(-1)
	every, margin := 1, pitch
	if v.Large {
		every, margin = 5, 2*pitch
	}
	if len(b.RowLabels) >= window.Max.Y {
		box.Min.X -= margin
		for row := window.Min.Y; row < window.Max.Y; row += every {
			v.Labels = append(v.Labels, label{"end", b.RowLabels[row], float64(edge.X - 2), float64(row * pitch)})
		}
	}
	if len(b.ColLabels) >= window.Max.X {
		box.Min.Y -= margin * 3 / 4
		for col := window.Min.X; col < window.Max.X; col += every {
			v.Labels = append(v.Labels, label{"middle", b.ColLabels[col], float64(col * pitch), float64(edge.Y - margin*2/5)})
		}
	}
	cellPixels := min(max(400/side, 22), 44)
	if len(b.RowLabels) == 0 || !b.Chequered && side <= 16 {
		cellPixels = min(cellPixels, 34)
	}
	v.ViewBox = fmt.Sprintf("%d %d %d %d", box.Min.X, box.Min.Y, box.Dx(), box.Dy())
	v.Width, v.Height = box.Dx()*cellPixels/pitch, box.Dy()*cellPixels/pitch
	return v
}

// markShapes are drawn from a cell's centre. They differ in shape, so that they need no colour.
var markShapes = map[picture.Mark]layer{
	picture.Moved:   {"moved", "m-3.9 0a3.9 3.9 0 1 0 7.8 0a3.9 3.9 0 1 0-7.8 0"},
	picture.Cleared: {"cleared", "m-4.4-4.4h8.8v8.8h-8.8z"},
	picture.Flawed:  {"flawed", "m0-4.7l4.7 4.7l-4.7 4.7l-4.7-4.7z"},
}

func (v *board) addCells(b *picture.Board, window image.Rectangle) {
	paths := make(map[string][]byte)
	// A tile is a line of no length, whose square ends the style sheet makes a cell wide.
	const tile = "h0"
	put := func(class string, col, row int, shape string) {
		paths[class] = fmt.Appendf(paths[class], "M%d %d%s", col*pitch, row*pitch, shape)
	}
	for row := window.Min.Y; row < window.Max.Y; row++ {
		for col := window.Min.X; col < window.Max.X; col++ {
			cell := b.Cells[row*b.Cols+col]
			switch {
			case cell.Tone != picture.Blank && cell.Mark != picture.Unmarked:
				put("tile lit tone"+strconv.Itoa(int(cell.Tone)), col, row, tile)
			case cell.Tone != picture.Blank:
				put("tile tone"+strconv.Itoa(int(cell.Tone)), col, row, tile)
			case b.Chequered && (row+col)%2 == 1:
				put("tile dark", col, row, tile)
			default:
				put("tile empty", col, row, tile)
			}
			if shape, ok := markShapes[cell.Mark]; ok {
				put("with "+shape.Class, col, row, shape.Path)
				v.Faded = v.Faded || v.Large
			}
			if cell.Mark == picture.Cleared || cell.Mark == picture.Flawed {
				put("under halo", col, row, markShapes[cell.Mark].Path) // keeps the mark clear on a dark page
			}
			v.Faded = v.Faded || cell.Mark == picture.Cleared
		}
		v.addGlyphs(b.Cells[row*b.Cols:][:window.Max.X], row, window.Min.X)
	}
	for class, path := range paths {
		v.Layers = append(v.Layers, layer{class, string(path)})
	}
	slices.SortFunc(v.Layers, func(a, b layer) int { return strings.Compare(a.Class, b.Class) }) // tiles, under, with
}

// addGlyphs keeps those on a tile apart from those on the bare board, as they need different inks.
func (v *board) addGlyphs(cells []picture.Cell, row, from int) {
	for _, class := range []string{"inked", "bare"} {
		var xs []string
		var text []rune
		for col := from; col < len(cells); col++ {
			glyph := cells[col].Glyph
			if glyph == 0 || glyph == ' ' || (cells[col].Tone == picture.Blank) != (class == "bare") {
				continue
			}
			if !unicode.IsPrint(glyph) {
				glyph = '?'
			}
			xs, text = append(xs, strconv.Itoa(col*pitch)), append(text, glyph)
		}
		if len(text) > 0 {
			v.Glyphs = append(v.Glyphs, glyphRow{class, strings.Join(xs, " "), string(text), row * pitch})
		}
	}
}

// addArrows stops each leg short of its ends, to leave their glyphs clear.
func (v *board) addArrows(path []picture.Point) {
	const gap, head = 4.2, 2
	for i := 1; i < len(path); i++ {
		from, to := complex(float64(path[i-1].Col), float64(path[i-1].Row))*pitch, complex(float64(path[i].Col), float64(path[i].Row))*pitch
		if from == to {
			continue
		}
		along := (to - from) / complex(math.Hypot(real(to-from), imag(to-from)), 0)
		at := func(z complex128) string { return coordinate(real(z)) + " " + coordinate(imag(z)) }
		tip := to - gap*along
		v.Layers = append(v.Layers, layer{"arrow", "M" + at(from+gap*along) + "L" + at(tip) +
			"M" + at(tip-head*along*(1+0.8i)) + "L" + at(tip) + "L" + at(tip-head*along*(1-0.8i))})
	}
}

// withCloseUp sets the marked part of a large board beside the whole of it.
func withCloseUp(overview panel, b *picture.Board) []panel {
	var marked []image.Point
	for i, cell := range b.Cells[:b.Rows*b.Cols] {
		if cell.Mark != picture.Unmarked {
			marked = append(marked, image.Pt(i%b.Cols, i/b.Cols))
		}
	}
	if len(marked) == 0 {
		return []panel{overview}
	}
	// It takes in, from the first mark on, as many as will fit.
	var area image.Rectangle
	inside := 0
	for _, at := range marked {
		if wider := area.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}); max(wider.Dx(), wider.Dy()) <= closeUpSide {
			area, inside = wider, inside+1
		}
	}
	start := func(low, high, length int) int { return max(0, min((low+high-closeUpSide+1)/2, length-closeUpSide)) }
	corner := image.Pt(start(area.Min.X, area.Max.X, b.Cols), start(area.Min.Y, area.Max.Y, b.Rows))
	window := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(closeUpSide, closeUpSide))}.Intersect(whole(b))
	overview.Board.Layers = append(overview.Board.Layers, layer{"window", fmt.Sprintf("M%d %dh%dv%dh-%[3]dz",
		corner.X*pitch-pitch/2, corner.Y*pitch-pitch/2, window.Dx()*pitch, window.Dy()*pitch)})
	closeUp := panel{Title: "Close-up", Board: newBoard(b, window), Note: "the part in the dashed frame"}
	if inside < len(marked) {
		closeUp.Note += fmt.Sprintf(", with %d of the %d marked cells", inside, len(marked))
	}
	return []panel{overview, closeUp}
}
