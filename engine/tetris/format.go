package tetris

import (
	"encoding/binary"
	"slices"
	"strconv"
)

const (
	rowSize   = width + 1 // with the line break
	everyByte = 0x0101010101010101
)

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

// appendBlocks appends a block for each tie, at least minRows high, and a final newline.
func (p *position) appendBlocks(dst []byte, ties []tie, minRows int) []byte {
	var room [height * rowSize]byte
	minRows = max(minRows, p.field.Height())
	field := p.appendField(room[:0], min(minRows+4, height), ' ', '\n')
	for i, t := range ties {
		if i > 0 {
			dst = append(dst, '\n')
		}
		rows := max(minRows, t.cells.top())
		if rows*rowSize > len(field) { // a wrong answer's piece may float
			field = p.appendField(room[:0], height, ' ', '\n')
		}
		dst = append(append(dst, p.piece.Letter(), '\n'), field[len(field)-rows*rowSize:]...)
		for k := range 4 {
			col, row := t.cells.at(k)
			dst[len(dst)-(row+1)*rowSize+col] = '#'
		}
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
