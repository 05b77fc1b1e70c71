package tetris

import (
	"bytes"
	"fmt"
	"math/bits"

	"pzl/engine/internal/tetromino"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
)

const expectedCounts = `the counts, such as "1L 0H"`

// block is one placement as an answer or an output shows it.
// A malformed block holds as much as could be read.
type block struct {
	position
	tie
	line    int64
	bad     *flaw
	badLine int64
}

// blockParser turns lines into blocks.
type blockParser struct {
	open    bool
	current block
	stack   stack
	top     int    // the first row in stack that is not blank, or -1
	marks   int    // how many cells are '#'
	marked  [4]int // the first of them, numbered in reading order from the block's first row
}

// feed takes the next line, and reports whether it ended a block, which it then copies to done.
func (p *blockParser) feed(text []byte, line int64, done *block) (ended bool) {
	if blocks, plain := plainRow(text, ' '); plain && p.open {
		p.addRow(blocks, 0)
		return false
	}
	trimmed := trim(text)
	switch {
	case !p.open && len(trimmed) == 0:
	case !p.open, isHeading(trimmed):
		ended = p.end(done)
		*p = blockParser{open: true, current: block{line: line}, top: -1}
		var bad *flaw
		p.current.piece, bad = parseLetter(trimmed)
		p.fail(line, bad)
	case len(trimmed) > 0 && trimmed[0] >= '0' && trimmed[0] <= '9':
		var ok bool
		p.current.counts, ok = parseCounts(trimmed)
		if !ok {
			p.fail(line, &flaw{safetext.Quote(trimmed), expectedCounts})
		}
		p.close(done)
		return true
	default:
		blocks, piece, bad := parseRow(text, true)
		p.fail(line, bad)
		p.addRow(blocks, piece)
	}
	return ended
}

// end reports whether a block was left without its counts, and copies it to done.
func (p *blockParser) end(done *block) bool {
	if !p.open {
		return false
	}
	p.fail(p.current.line, &flaw{"a block that stops after its field", expectedCounts})
	for p.stack.n > 0 && p.stack.rows[(p.stack.n-1)&31] == 0 {
		p.stack.n-- // the blank line before the next block is no row
	}
	p.close(done)
	return true
}

func (p *blockParser) addRow(blocks, piece uint16) {
	if p.top < 0 && blocks|piece != 0 {
		p.top = p.stack.n
	}
	for ; piece != 0; piece &= piece - 1 {
		if p.marks < len(p.marked) {
			p.marked[p.marks] = p.stack.n*width + bits.TrailingZeros16(piece)
		}
		p.marks++
	}
	p.stack.push(blocks)
}

func (p *blockParser) close(done *block) {
	b := &p.current
	b.field = p.stack.field()
	switch rows := p.stack.n - p.top; {
	case p.marks != len(p.marked):
		p.fail(b.line, &flaw{"a block with " + human.PlainPlural(p.marks, `"#" cell`), "the 4 of the piece"})
	case rows > height:
		p.fail(b.line, &flaw{fmt.Sprintf("a block %d rows high", rows), expectedHeight})
	case b.bad == nil:
		for _, n := range p.marked {
			b.cells = b.cells<<8 | cells(n+(height-p.stack.n)*width)
		}
	}
	*done, p.open = *b, false
}

func (p *blockParser) fail(line int64, bad *flaw) {
	if bad != nil && p.current.bad == nil {
		p.current.bad, p.current.badLine = bad, line
	}
}

// parseCounts reads text such as "4L 0H".
func parseCounts(text []byte) (counts, bool) {
	c, rest, ok := cutCounts(text)
	return c, ok && len(rest) == 0
}

func cutCounts(text []byte) (c counts, rest []byte, ok bool) {
	c.lines, text, ok = cutNumber(text, 'L')
	if ok {
		c.holes, rest, ok = cutNumber(trim(text), 'H')
	}
	return c, rest, ok
}

// cutNumber reads up to four digits and a letter in either case.
func cutNumber(text []byte, unit byte) (n int, rest []byte, ok bool) {
	i := 0
	for ; i < min(len(text), 4) && text[i] >= '0' && text[i] <= '9'; i++ {
		n = n*10 + int(text[i]-'0')
	}
	if i == 0 || i == len(text) || text[i]&^('a'-'A') != unit {
		return 0, nil, false
	}
	return n, text[i+1:], true
}

// maxBlocks bounds what is read of one case's text. A text with more repeats itself or is impossible well before.
const maxBlocks = 2 * tetromino.MaxMoves

// parseTies appends the blocks of one case's answer or output, in the order written.
// It stops at the first that is malformed or shows another position, and says why.
func (p *position) parseTies(dst []tie, text []byte) (ties []tie, problem string) {
	var (
		parser blockParser
		b      block
	)
	for line := int64(1); len(dst) <= maxBlocks; line++ {
		if len(text) == 0 && !parser.end(&b) {
			break
		}
		if len(text) > 0 {
			end := bytes.IndexByte(text, '\n')
			if end < 0 {
				end = len(text)
			}
			ended := parser.feed(text[:end], line, &b)
			text = text[min(end+1, len(text)):]
			if !ended {
				continue
			}
		}
		switch {
		case b.bad != nil:
			return dst, fmt.Sprintf("line %d: %s", b.badLine, b.bad)
		case b.piece != p.piece:
			return dst, fmt.Sprintf("line %d: found the piece %c, expected %c", b.line, b.piece.Letter(), p.piece.Letter())
		case b.field != p.field:
			return dst, fmt.Sprintf("line %d: %s", b.line, p.fieldDifference(b.field, b.cells))
		}
		dst = append(dst, b.tie)
	}
	if len(dst) == 0 {
		return dst, "found nothing, expected a block for each best placement"
	}
	return dst, ""
}

// fieldDifference names the first cell, in reading order, at which a block shows another field.
func (p *position) fieldDifference(shown tetromino.Field, piece cells) string {
	marked := piece.field()
	for n := range height * width {
		col, row := n%width, height-1-n/width
		switch has := p.field.Has(col, row); {
		case has && marked.Has(col, row):
			return fmt.Sprintf("impossible placement: the piece overlaps the block at column %d, row %d", col, row)
		case has && !shown.Has(col, row):
			return fmt.Sprintf("the field shown lacks the block at column %d, row %d", col, row)
		case !has && shown.Has(col, row):
			return fmt.Sprintf("the field shown has an extra block at column %d, row %d", col, row)
		}
	}
	return ""
}
