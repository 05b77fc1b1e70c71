package crush

import (
	"bytes"
	"strconv"
)

const (
	minSide, maxSide = 3, 100
	pieces           = 5
	swapFields       = 4
)

type size struct{ rows, cols int }

// cell is a row from the top and a column from the left, both from 0.
type cell struct{ row, col int }

type swap struct{ a, b cell }

func (s size) valid() bool { return min(s.rows, s.cols) >= minSide && max(s.rows, s.cols) <= maxSide }

func (s size) holds(c cell) bool { return 0 <= c.row && c.row < s.rows && 0 <= c.col && c.col < s.cols }

// allows reports whether the swap is of two neighbours on a board of this size.
func (s size) allows(m swap) bool {
	down, across := m.a.row-m.b.row, m.a.col-m.b.col
	return s.holds(m.a) && s.holds(m.b) && down*down+across*across == 1
}

// board holds a piece from 1 to 5 in each cell, or 0 where it is empty.
type board struct {
	size
	cells [maxSide][maxSide]byte
}

func (b *board) at(c cell) byte { return b.cells[c.row][c.col] }

// endsRun reports whether c holds the third of three equal pieces, counting from the left or the top.
func (b *board) endsRun(c cell) bool {
	piece := b.at(c)
	return c.col >= 2 && b.cells[c.row][c.col-1] == piece && b.cells[c.row][c.col-2] == piece ||
		c.row >= 2 && b.cells[c.row-1][c.col] == piece && b.cells[c.row-2][c.col] == piece
}

// appendCanonical appends the case: its size, its rows and last its swap.
func (b *board) appendCanonical(dst []byte, m swap) []byte {
	dst = append(appendNumbers(dst, b.rows, b.cols), '\n')
	for row := range b.rows {
		for _, piece := range b.cells[row][:b.cols] {
			dst = append(dst, '0'+piece, ' ')
		}
		dst[len(dst)-1] = '\n'
	}
	return m.appendTo(dst)
}

func (m swap) appendTo(dst []byte) []byte {
	return appendNumbers(dst, m.a.row, m.a.col, m.b.row, m.b.col)
}

func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = append(strconv.AppendInt(dst, int64(n), 10), ' ')
	}
	return dst[:len(dst)-1]
}

// cutNumbers fills numbers from a line that has just those, with single spaces
// and perhaps one at its end. It returns the text after the line.
func cutNumbers(text []byte, numbers []int) (rest []byte, ok bool) {
	const maxDigits = 3
	for i := range numbers {
		n, digits := 0, 0
		for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
			n = n*10 + int(text[digits]-'0')
		}
		if digits == 0 || digits > maxDigits {
			return nil, false
		}
		numbers[i], text = n, bytes.TrimPrefix(text[digits:], []byte(" "))
	}
	rest, ok = bytes.CutPrefix(text, []byte("\n"))
	return rest, ok || len(text) == 0
}

func cutSize(text []byte) (s size, rest []byte, ok bool) {
	var n [2]int
	rest, ok = cutNumbers(text, n[:])
	s = size{n[0], n[1]}
	return s, rest, ok && s.valid()
}

func cutSwap(text []byte, s size) (m swap, rest []byte, ok bool) {
	var n [swapFields]int
	rest, ok = cutNumbers(text, n[:])
	m = swap{cell{n[0], n[1]}, cell{n[2], n[3]}}
	return m, rest, ok && s.allows(m)
}

// splitCanonical returns a case's size, its text from the first row on, and its swap.
func splitCanonical(input []byte) (s size, rows []byte, m swap, ok bool) {
	s, rows, ok = cutSize(input)
	if !ok || len(rows) < 2*s.rows*s.cols {
		return s, nil, m, false
	}
	m, rest, ok := cutSwap(rows[2*s.rows*s.cols:], s)
	return s, rows, m, ok && len(rest) == 0
}

// load reads a canonical case.
func (b *board) load(input []byte) (m swap, ok bool) {
	var rows []byte
	b.size, rows, m, ok = splitCanonical(input)
	if !ok {
		return m, false
	}
	for row := range b.rows {
		for col := range b.cols {
			piece := rows[2*(row*b.cols+col)] - '0'
			if piece < 1 || piece > pieces {
				return m, false
			}
			b.cells[row][col] = piece
		}
	}
	return m, true
}
