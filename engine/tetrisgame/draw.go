package tetrisgame

import (
	"fmt"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/engine/picture"
	"pzl/internal/text/human"
)

// Draw shows the output's game or, failing that, the answer's. Step N is move N, and step 0 the start.
func (kind) Draw(scene engine.Scene, step int) picture.Drawing {
	g, err := parseGame(scene.Input)
	if err != nil {
		return picture.Drawing{Steps: 1, Caption: err.Error()}
	}
	title, moves := "Field", []byte(nil)
	if scene.HasOutput {
		title, moves = "Output", scene.Output
	} else if scene.HasAnswer {
		title, moves = "Answer", scene.Answer
	}
	var shown turn
	r := newReplay(g, moves)
	for r.next() {
		if step < 0 || r.no <= step {
			shown = r.turn
		}
	}

	view, rows := tetromino.View{Field: shown.before, Impossible: shown.problem != ""}, g.height
	panel := picture.Panel{Title: title, Note: g.upcoming(shown.no)}
	switch m := shown.move; {
	case m.Shape == nil:
		panel.Board = view.Board(rows)
	case offTheSide(m):
		view.Piece, panel.Board = m.Shape.Piece, tetromino.PastTheWall(shown.before, m, rows)
	default:
		view.Piece = m.Shape.Piece
		view.Cells.Put(m)
		panel.Board = view.Board(max(rows, m.Top()))
	}
	for i := range panel.Board.Rows - g.height {
		panel.Board.RowLabels[i] = "^" // above the field
	}
	if shown.problem != "" {
		panel.Note = shown.problem
	}
	panels := []picture.Panel{panel}
	return picture.Drawing{
		Steps: r.no + 1, Step: shown.no, Caption: g.caption(&shown, r.no),
		Panels: panels, Legend: tetromino.Legend(view.Piece, panels),
	}
}

// Parting is the first move at which two outputs for one game differ, if there is one.
func (kind) Parting(a, b engine.Scene) (step int, found bool) {
	g, err := parseGame(a.Input)
	if err != nil {
		return 0, false
	}
	first, second := newReplay(g, a.Output), newReplay(g, b.Output)
	for {
		firstMoved, secondMoved := first.next(), second.next()
		if !firstMoved && !secondMoved {
			return 0, false
		}
		if first.turn != second.turn {
			return max(first.no, second.no), true
		}
	}
}

func (g game) caption(t *turn, moves int) string {
	if t.no == 0 {
		return fmt.Sprintf("%s on a field %d high, %s", human.PlainPlural(len(g.letters), "piece"), g.height, human.PlainPlural(moves, "move"))
	}
	caption := fmt.Sprintf("Move %d of %d", t.no, moves)
	if t.no <= len(g.letters) {
		caption += fmt.Sprintf(", piece %c", g.letters[t.no-1])
	}
	switch {
	case t.problem != "":
		caption += ", illegal"
	case t.cleared > 0:
		caption += fmt.Sprintf(", clears %d for %d", t.cleared, points[t.cleared])
	}
	return fmt.Sprintf("%s: %s and %d points so far", caption, human.PlainPlural(t.lines, "line"), t.points)
}

// upcoming lists the first few pieces that have not been played.
func (g game) upcoming(played int) string {
	const shown = 10
	switch rest := g.letters[min(played, len(g.letters)):]; {
	case len(rest) == 0:
		return "no pieces left"
	case len(rest) <= shown:
		return fmt.Sprintf("next: %s", rest)
	default:
		return fmt.Sprintf("next: %s and %d more", rest[:shown], len(rest)-shown)
	}
}
