package tetris

import (
	"encoding/binary"
	"slices"
	"strconv"

	"pzl/engine/internal/tetromino"
)

const (
	rowSize   = width + 1 // with the line break
	fieldSize = height * rowSize
	everyByte = 0x0101010101010101
)

// fieldText is all 18 rows as they are printed.
type fieldText [fieldSize]byte

// appendField appends the lowest rows from the top, each followed by end.
// Eight columns are spelled at once: a word holds a byte of each, for eight rows.
func (p *position) appendField(dst []byte, rows int, empty, end byte) []byte {
	size := len(dst) + rows*rowSize
	dst = slices.Grow(dst, rows*rowSize)[:size]
	var left, right uint64
	for row := range rows {
		if row%8 == 0 {
			left, right = 0, uint64(uint8(p.field[8]>>row))|uint64(uint8(p.field[9]>>row))<<8
			for col, blocks := range p.field[:8] {
				left |= uint64(uint8(blocks>>row)) << (8 * col)
			}
		}
		text := dst[size-(row+1)*rowSize:][:rowSize]
		binary.LittleEndian.PutUint64(text, (left&everyByte)*uint64('+'^empty)^uint64(empty)*everyByte)
		binary.LittleEndian.PutUint16(text[8:], uint16((right&everyByte)*uint64('+'^empty)^uint64(empty)*everyByte))
		text[width] = end
		left, right = left>>1, right>>1
	}
	return dst
}

// appendCanonical appends the comma form, without blank top rows.
func (p *position) appendCanonical(dst []byte) []byte {
	dst = p.appendField(append(dst, p.piece.Letter(), ','), p.field.Height(), '.', ',')
	return dst[:len(dst)-1]
}

// appendRows appends the letter and the lowest rows, a line each.
func (p *position) appendRows(dst []byte, rows int) []byte {
	return p.appendField(append(dst, p.piece.Letter(), '\n'), rows, ' ', '\n')
}

// emptyField is the text of 18 empty rows.
var emptyField = fieldText(new(position).appendField(nil, height, ' ', '\n'))

// appendBlocks appends a block for each tie, at least minRows high, and a final newline.
func (p *position) appendBlocks(dst []byte, ties []tie, minRows int) []byte {
	field, stacked := emptyField, p.field.Height()
	p.appendField(field[:(height-stacked)*rowSize], stacked, ' ', '\n')
	return field.appendBlocks(dst, p.piece, ties, max(minRows, stacked))
}

// appendBlocks spares spelling the field again where the file's own text will do.
func (c *fileCase) appendBlocks(dst []byte, ties []tie) []byte {
	if c.text == nil {
		return c.position.appendBlocks(dst, ties, c.rows)
	}
	return c.text.appendBlocks(dst, c.piece, ties, c.rows)
}

func (field *fieldText) appendBlocks(dst []byte, piece tetromino.Piece, ties []tie, minRows int) []byte {
	for i, t := range ties {
		if i > 0 {
			dst = append(dst, '\n')
		}
		rows := max(minRows, t.cells.top())
		dst = append(append(dst, piece.Letter(), '\n'), field[(height-rows)*rowSize:]...)
		mark := func(n uint8) { dst[len(dst)-fieldSize+int(n+n/width)] = '#' } // after a line break for each row above it
		mark(uint8(t.cells))
		mark(uint8(t.cells >> 8))
		mark(uint8(t.cells >> 16))
		mark(uint8(t.cells >> 24))
		dst = append(t.append(dst), '\n')
	}
	return dst
}

// appendAnswer appends ties as canonical text, which has no final newline.
func (p *position) appendAnswer(dst []byte, ties []tie) []byte {
	dst = p.appendBlocks(dst, ties, 0)
	return dst[:len(dst)-1]
}

func (c counts) append(dst []byte) []byte {
	return append(appendNumber(append(appendNumber(dst, c.lines), "L "...), c.holes), 'H')
}

func appendNumber(dst []byte, n int) []byte {
	if n < 10 {
		return append(dst, byte('0'+n))
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
