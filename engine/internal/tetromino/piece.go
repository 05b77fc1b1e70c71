// Package tetromino is the seven pieces and the bitboard field that the tetris kinds share.
// Columns count from 0 at the left wall and rows from 0 at the floor. It knows no file format, and chooses no move.
package tetromino

import (
	"math/bits"
	"slices"
)

// Letters names the pieces, in the order of their numbers.
const Letters = "IOTSZLJ"

// Piece is a tetromino: an index into Letters.
type Piece uint8

// Shape is a piece turned one way, in the smallest box that holds it.
type Shape struct {
	Piece         Piece
	Turns         int // the fewest clockwise quarter turns that give it
	Width, Height int
	Cols          [4]uint32 // the cells of each column; bit 0 is the box's lowest row
	Bottoms       [4]int    // the lowest cell of each column; past Width, too high ever to touch
}

var shapes = [len(Letters)][]Shape{
	allTurns(0, "####"),
	allTurns(1, "##", "##"),
	allTurns(2, "###", ".#."),
	allTurns(3, ".##", "##."),
	allTurns(4, "##.", ".##"),
	allTurns(5, "#.", "#.", "##"),
	allTurns(6, ".#", ".#", "##"),
}

// byLetter is one more than the piece that each byte names, or 0.
var byLetter = func() (table [256]Piece) {
	for i, letter := range Letters {
		table[letter], table[letter+'a'-'A'] = Piece(i+1), Piece(i+1)
	}
	return table
}()

// Parse reads a piece's letter, in either case.
func Parse(letter byte) (Piece, bool) { return byLetter[letter] - 1, byLetter[letter] != 0 }

// Letter is the piece's name, in upper case.
func (p Piece) Letter() byte { return Letters[p] }

// Shapes lists the piece's different shapes by their turns. Callers must not change them.
func (p Piece) Shapes() []Shape { return shapes[p] }

// Turned is the piece after any number of clockwise quarter turns.
func (p Piece) Turned(turns int) *Shape { return &shapes[p][turns%len(shapes[p])] }

// allTurns turns a piece, given by its rows from the top, until its shape repeats.
func allTurns(p Piece, rows ...string) []Shape {
	s := Shape{Piece: p, Width: len(rows[0]), Height: len(rows)}
	for i, row := range rows {
		for col := range row {
			if row[col] == '#' {
				s.Cols[col] |= 1 << (s.Height - 1 - i)
			}
		}
	}
	var all []Shape
	for !slices.ContainsFunc(all, func(seen Shape) bool { return seen.Cols == s.Cols }) {
		for col := range s.Bottoms {
			s.Bottoms[col] = bits.TrailingZeros32(s.Cols[col])
		}
		all = append(all, s)
		s = s.clockwise()
	}
	return all
}

func (s *Shape) clockwise() Shape {
	turned := Shape{Piece: s.Piece, Turns: s.Turns + 1, Width: s.Height, Height: s.Width}
	for col := range s.Width {
		for row := range s.Height {
			turned.Cols[row] |= (s.Cols[col] >> row & 1) << (s.Width - 1 - col)
		}
	}
	return turned
}
