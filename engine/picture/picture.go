// Package picture is the language in which a kind draws a case. The terminal
// and the browser each render it, so a kind has one drawing and neither knows
// any kind by name.
package picture

// Drawing is one step of a case: a crush wave, a move of a game, or all of a still picture.
type Drawing struct {
	Steps   int    // how many there are, at least 1
	Step    int    // which one this is, from 0
	Replay  bool   // the steps are few enough for a terminal to print them all; otherwise it prints the last
	Caption string // what happens in this step
	Panels  []Panel
	Legend  []Key
}

// Panel is a board or a text. Neighbouring panels stand side by side where there is room.
type Panel struct {
	Title string
	Board *Board
	Text  *Text
	Note  string // shown under it
}

// Board is a grid of cells, row by row from the top.
type Board struct {
	Rows, Cols int
	Cells      []Cell
	RowLabels  []string // optional, one a row
	ColLabels  []string // optional, one a column
	Chequered  bool
	Path       []Point // a line through these cells' centres, ending in an arrow
}

// Point is a cell's place, from 0 at the top left.
type Point struct{ Row, Col int }

// Cell is one square. Its glyph and mark carry the meaning; the tone only helps.
type Cell struct {
	Glyph rune // 0 for an empty cell
	Tone  Tone
	Mark  Mark
}

// Tone is a cell's colour: none, neutral, or one of the hues.
type Tone uint8

// The tones. Hue1+n is valid up to Hue7.
const (
	Blank Tone = iota
	Neutral
	Hue1
	Hue2
	Hue3
	Hue4
	Hue5
	Hue6
	Hue7
)

// Mark singles a cell out by shape, so that it shows without colour.
type Mark uint8

// The marks.
const (
	Unmarked Mark = iota
	Moved         // swapped or just placed
	Cleared       // part of a scoring run or a completed row
	Flawed        // a new hole, or an impossible cell
)

// Key explains one kind of cell.
type Key struct {
	Cell    Cell
	Meaning string
}

// Text is an excerpt of raw bytes, split around the part to point at. Renderers escape it.
type Text struct {
	FirstLine             int64 // the line number at which Before starts, from 1
	Before, Marked, After string
	MarkEnd               bool // point at the end of the text, where something is missing
	MidLine               bool // its first line starts before it
	Cut                   bool // there is more after it
}
