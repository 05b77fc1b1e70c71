package crush

import (
	"fmt"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/engine/picture"
)

// frame is one step of a replay.
type frame struct {
	caption string
	board   *picture.Board
	legend  []picture.Key
}

// Draw replays the case: the swap, each wave before it is cleared, and the board at rest.
func (k puzzle) Draw(scene engine.Scene, step int) picture.Drawing {
	s := new(plainSolver)
	m, ok := s.load(scene.Input)
	if !ok {
		return numeric.Unreadable(k.Name(), scene)
	}
	var shown frame
	if step == 0 {
		shown = s.frame(picture.Moved, "swapped", []cell{m.a, m.b})
		shown.caption = fmt.Sprintf("Swap row %d, column %d with row %d, column %d.", m.a.row, m.a.col, m.b.row, m.b.col)
	}
	s.exchange(m)
	waves, total := 0, 0
	for s.findRuns() {
		waves++
		earned := 0
		for _, r := range s.runs {
			earned += r.points()
		}
		total += earned
		if step == waves {
			shown = s.frame(picture.Cleared, "in a run", runCells(s.runs))
			shown.caption = fmt.Sprintf("Wave %d: %s = %d points; %d so far.", waves, describeRuns(s.runs), earned, total)
		}
		s.removeRuns()
		s.fall()
	}
	if shown.board == nil {
		step, shown = waves+1, s.frame(picture.Unmarked, "", nil)
		shown.caption = conclusion(waves, total)
	}
	panel := picture.Panel{Board: shown.board}
	if step == waves+1 {
		panel.Note = numeric.Claims(scene)
	}
	return picture.Drawing{
		Steps: waves + 2, Step: step, Replay: true,
		Caption: shown.caption, Panels: []picture.Panel{panel}, Legend: shown.legend,
	}
}

func conclusion(waves, total int) string {
	switch waves {
	case 0:
		return "The swap makes no run: 0 points."
	case 1:
		return fmt.Sprintf("No run is left: %d points in 1 wave.", total)
	}
	return fmt.Sprintf("No run is left: %d points in %d waves.", total, waves)
}

func runCells(runs []run) []cell {
	var cells []cell
	for _, r := range runs {
		for i := range r.length {
			cells = append(cells, r.cell(i))
		}
	}
	return cells
}

// describeRuns is a sum such as "2 runs of 3 (120) + a run of 4 (120)".
func describeRuns(runs []run) string {
	var counts [maxSide + 1]int
	for _, r := range runs {
		counts[r.length]++
	}
	var terms []string
	for length, count := range counts {
		points := run{length: length}.points()
		switch {
		case count > 0 && len(runs) == 1:
			return fmt.Sprintf("a run of %d", length)
		case count == 1:
			terms = append(terms, fmt.Sprintf("a run of %d (%d)", length, points))
		case count > 1:
			terms = append(terms, fmt.Sprintf("%d runs of %d (%d each)", count, length, points))
		}
	}
	return strings.Join(terms, " + ")
}

func (b *board) frame(mark picture.Mark, meaning string, marked []cell) frame {
	drawn := &picture.Board{
		Rows: b.rows, Cols: b.cols, Cells: make([]picture.Cell, b.rows*b.cols),
		RowLabels: labels(b.rows), ColLabels: labels(b.cols),
	}
	for i := range drawn.Cells {
		if piece := b.cells[i/b.cols][i%b.cols]; piece != 0 {
			drawn.Cells[i] = picture.Cell{Glyph: '0' + rune(piece), Tone: picture.Hue1 + picture.Tone(piece-1)}
		}
	}
	for _, c := range marked {
		drawn.Cells[c.row*b.cols+c.col].Mark = mark
	}
	f := frame{board: drawn}
	if len(marked) > 0 {
		f.legend = []picture.Key{{Cell: drawn.Cells[marked[0].row*b.cols+marked[0].col], Meaning: meaning}}
	}
	return f
}

func labels(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}
