package queen

import (
	"cmp"
	"fmt"
	"strconv"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/engine/picture"
)

var (
	startCell  = picture.Cell{Glyph: 'Q', Tone: picture.Hue1}
	passedCell = picture.Cell{Glyph: '+', Tone: picture.Neutral}
)

func stopCell(move int) picture.Cell {
	return picture.Cell{Glyph: '0' + rune(move), Tone: picture.Hue2, Mark: picture.Moved}
}

func (s square) String() string { return fmt.Sprintf("(%d, %d)", s.row, s.col) }

func (p puzzle) Draw(scene engine.Scene, _ int) picture.Drawing {
	if !isCanonical(scene.Input) {
		return numeric.Unreadable(p.Name(), scene)
	}
	from, to := squares(scene.Input)
	board := &picture.Board{Rows: side, Cols: side, Cells: make([]picture.Cell, side*side), Chequered: true}
	for n := 1; n <= side; n++ {
		board.RowLabels = append(board.RowLabels, strconv.Itoa(n))
	}
	board.ColLabels = board.RowLabels
	put := func(s square, cell picture.Cell) { board.Cells[(s.row-1)*side+s.col-1] = cell }
	put(from, startCell)
	drawing := picture.Drawing{
		Steps:  1,
		Panels: []picture.Panel{{Board: board, Note: numeric.Claims(scene)}},
		Legend: []picture.Key{{Cell: startCell, Meaning: "start"}},
	}

	stops := []square{from, to}
	switch closedFormMoves(from, to) {
	case 0:
		drawing.Caption = fmt.Sprintf("No move: the queen is on %v already.", to)
		return drawing
	case 1:
		drawing.Caption = fmt.Sprintf("1 move: %v to %v.", from, to)
	default:
		corner := square{from.row, to.col}
		stops = []square{from, corner, to}
		drawing.Caption = fmt.Sprintf("2 moves: %v to %v to %v.", from, corner, to)
	}
	passed := false
	for move, stop := range stops {
		board.Path = append(board.Path, picture.Point{Row: stop.row - 1, Col: stop.col - 1})
		if move == 0 {
			continue
		}
		for at := stops[move-1].towards(stop); at != stop; at = at.towards(stop) {
			put(at, passedCell)
			passed = true
		}
		put(stop, stopCell(move))
		drawing.Legend = append(drawing.Legend, picture.Key{Cell: stopCell(move), Meaning: fmt.Sprintf("after move %d", move)})
	}
	if passed {
		drawing.Legend = append(drawing.Legend, picture.Key{Cell: passedCell, Meaning: "passed over"})
	}
	return drawing
}

// towards is the next square on a straight line to goal.
func (s square) towards(goal square) square {
	return s.plus(square{cmp.Compare(goal.row, s.row), cmp.Compare(goal.col, s.col)})
}
