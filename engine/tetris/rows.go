package tetris

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf8"

	"pzl/engine/internal/tetromino"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const (
	expectedLetter = "a piece letter: I, O, T, S, Z, L or J"
	expectedHeight = "at most 18 rows"
)

// flaw is what is wrong with a line.
type flaw struct{ found, expected string }

func (f *flaw) String() string { return fmt.Sprintf("found %s, expected %s", f.found, f.expected) }

func (f *flaw) at(file string, line int64) *model.Fault {
	return &model.Fault{File: file, Line: line, Found: f.found, Expected: f.expected}
}

// stack gathers a field's rows from the top, each a mask with bit 0 for the left column.
// It counts any number of rows, but keeps only the last few, which hold any valid field.
type stack struct {
	rows [32]uint16
	n    int
}

func (s *stack) push(row uint16) {
	s.rows[s.n&31] = row
	s.n++
}

// spread puts bit i of a five-column half row at bit 12*i, so that one word gathers twelve rows of five columns.
var spread = func() (table [32]uint64) {
	for half := range table {
		for col := range 5 {
			table[half] |= uint64(half>>col&1) << (12 * col)
		}
	}
	return table
}()

// field stands the last 18 rows on the floor.
func (s *stack) field() (f tetromino.Field) {
	rows := min(s.n, height)
	for base := 0; base < rows; base += 12 {
		var left, right uint64
		for row := min(base+12, rows) - 1; row >= base; row-- {
			mask := s.rows[(s.n-1-row)&31]
			left, right = left<<1|spread[mask&31], right<<1|spread[mask>>5&31]
		}
		for col := range 5 {
			f[col] |= uint32(left&0xfff) << base
			f[col+5] |= uint32(right&0xfff) << base
			left, right = left>>12, right>>12
		}
	}
	return f
}

// plainRow reads a row of exactly ten cells, each '+' or empty, a word at a time.
// It relies on '+' being odd and both ' ' and '.' even.
func plainRow(text []byte, empty byte) (blocks uint16, ok bool) {
	if len(text) != width {
		return 0, false
	}
	const gather = 0x0102040810204080 // moves the low bit of each byte into the top byte
	blank, toBlock := uint64(empty)*everyByte, uint64('+'^empty)
	left, right := binary.LittleEndian.Uint64(text)^blank, binary.LittleEndian.Uint64(text[2:])^blank
	l, r := left&everyByte, right&everyByte
	return uint16(l*gather>>56 | r*gather>>56<<2), l*toBlock == left && r*toBlock == right
}

// paddedField is a fieldText and the bytes after it that a vector may read with its last row.
type paddedField [fieldSize - rowSize + 16]byte

// readFieldByWords reads 18 rows, and reports whether each is ten cells, '+' or a space, and a line break.
func readFieldByWords(field *tetromino.Field, text *paddedField) bool {
	var rows stack
	for at := 0; at < fieldSize; at += rowSize {
		blocks, ok := plainRow(text[at:at+width], ' ')
		if !ok || text[at+width] != '\n' {
			return false
		}
		rows.push(blocks)
	}
	*field = rows.field()
	return true
}

// parseRow reads any row. A '#' is a flaw unless the row belongs to a block.
// A flawed row still gives the cells that could be read.
func parseRow(text []byte, inBlock bool) (blocks, piece uint16, bad *flaw) {
	text = trimRight(text)
	for col, b := range text {
		switch {
		case b == ' ', b == '.':
		case b == '+':
			blocks |= 1 << col
		case b == '#' && inBlock:
			piece |= 1 << col
		case bad == nil:
			bad = strayCell(text, col)
		}
	}
	if bad == nil && len(text) > width {
		bad = &flaw{fmt.Sprintf("a row %d wide, %s", len(text), safetext.Quote(text)), "at most 10 cells"}
	}
	return blocks & (1<<width - 1), piece & (1<<width - 1), bad
}

func strayCell(row []byte, col int) *flaw {
	if row[col] == '\t' {
		return &flaw{"a tab in the row " + safetext.Quote(row), "spaces or dots, since a tab's width is unknown"}
	}
	_, size := utf8.DecodeRune(row[col:])
	found := safetext.Quote(row[col:col+size]) + " in the row " + safetext.Quote(row)
	return &flaw{found, `"+" for a block and a space or "." for an empty cell`}
}

func trimRight(text []byte) []byte {
	for len(text) > 0 && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func trim(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	return trimRight(text)
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// isHeading reports whether trimmed text is one character that cannot be a row.
// A wrong letter still starts a case, so that it spoils only its own.
func isHeading(text []byte) bool {
	_, size := utf8.DecodeRune(text)
	return size > 0 && size == len(text) && text[0] != '+' && text[0] != '.' && text[0] != '#'
}

func parseLetter(text []byte) (tetromino.Piece, *flaw) {
	if len(text) == 1 {
		if piece, ok := tetromino.Parse(text[0]); ok {
			return piece, nil
		}
	}
	return 0, &flaw{safetext.Quote(text), expectedLetter}
}

// parsePosition reads a canonical input.
func parsePosition(input []byte) (position, error) {
	var rows stack
	letter, rest, more := bytes.Cut(input, []byte(","))
	piece, bad := parseLetter(letter)
	for more && bad == nil {
		blocks, ok := plainRow(rest[:min(len(rest), width)], '.')
		more = len(rest) > width
		if !ok || more && rest[width] != ',' || rows.n == height {
			return position{}, model.Inputf("%s is not a tetris case in canonical form", safetext.Quote(input))
		}
		rows.push(blocks)
		rest = rest[min(len(rest), rowSize):]
	}
	if bad != nil {
		return position{}, model.Inputf("%s", bad)
	}
	return position{piece, rows.field()}, nil
}
