package tetrisgame

import (
	"bytes"
	"fmt"
	"math/bits"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/text/textio"
	"pzl/store/model"
)

// turn is one move of a replay.
type turn struct {
	no            int // from 1
	before        tetromino.Field
	move          tetromino.Move // its Shape is nil if the token gave none
	cleared       int
	holes         int
	lines, points int    // so far, this move included
	problem       string // why the move is illegal
}

// replay plays an output's moves one at a time, up to the first illegal one.
type replay struct {
	game
	turn
	field tetromino.Field
	rest  []byte
}

func newReplay(g game, output []byte) *replay { return &replay{game: g, rest: textio.Clean(output)} }

// next plays a move, legal or not, and reports whether there was one.
func (r *replay) next() bool {
	token, rest := cutToken(r.rest)
	if len(token) == 0 || r.problem != "" {
		return false
	}
	r.rest = rest
	r.turn = turn{no: r.no + 1, before: r.field, lines: r.lines, points: r.points}
	if problem := r.play(token); problem != "" {
		r.problem = fmt.Sprintf("move %d, %s: %s", r.no, safetext.Quote(token), problem)
	}
	return true
}

func (r *replay) play(token []byte) (problem string) {
	if r.no > len(r.letters) {
		return "the game has only " + human.PlainPlural(len(r.letters), "piece")
	}
	turns, col, ok := parseMove(token)
	if !ok || turns > 3 {
		return "expected TURNS:COLUMN with 0 to 3 turns, such as 1:4"
	}
	shape, sky := r.piece(r.no-1).Turned(turns), r.field.Skyline()
	r.move = tetromino.Move{Shape: shape, Col: col}
	if offTheSide(r.move) {
		return fmt.Sprintf("the piece %c is off the side; turned so, its column is 0 to %d", shape.Piece.Letter(), width-shape.Width)
	}
	r.move = sky.Drop(shape, col)
	if r.move.Top() > r.height {
		return fmt.Sprintf("the piece %c sticks out of the top of the %d rows", shape.Piece.Letter(), r.height)
	}
	completed := r.field.Put(r.move)
	r.field.Clear(completed)
	r.cleared, r.holes = bits.OnesCount32(completed), sky.NewHoles(r.move)
	r.lines += r.cleared
	r.points += points[r.cleared]
	return ""
}

func offTheSide(m tetromino.Move) bool { return m.Col < 0 || m.Col+m.Shape.Width > width }

func parseMove(token []byte) (turns, col int, ok bool) {
	before, after, _ := bytes.Cut(token, []byte(":"))
	after, negative := bytes.CutPrefix(after, []byte("-"))
	turns, turnsOK := parseNumber(before)
	col, colOK := parseNumber(after)
	if negative {
		col = -col
	}
	return turns, col, turnsOK && colOK
}

// Check never looks at the answer: any legal game is right.
func (kind) Check(input, _, output []byte) engine.Judgement {
	j := engine.Judgement{Verdict: model.WA, Kept: bytes.TrimSuffix(output, []byte("\n"))}
	g, err := parseGame(input)
	if err != nil {
		j.Message = err.Error()
		return j
	}
	j.Placements = make([]model.Placement, 0, min(len(g.letters), (len(output)+1)/len("0:0 ")))
	r := newReplay(g, output)
	for r.next() && r.problem == "" {
		j.Placements = append(j.Placements, r.move.Placement(r.cleared, r.holes))
	}
	j.Message = r.problem
	if j.Message == "" {
		j.Verdict, j.HasScore, j.Score = model.AC, true, float64(r.points)
		j.Kept = bytes.TrimSuffix(textio.Clean(output), []byte("\n")) // in UTF-16 the last byte is half a character
	}
	return j
}

func (kind) Expand(_, kept []byte) []byte { return appendTokens([]byte{}, textio.Clean(kept)) }
