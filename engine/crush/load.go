package crush

import "encoding/binary"

const (
	wordSize = 8 // bytes of text read at once: four pieces, each with the byte after it
	lanes    = 4
	laneBits = 16
	eachLane = 0x0001000100010001
)

// load reads rows of text that start stride bytes apart, and reports whether each is pieces with
// single spaces between them. What ends a row is not looked at. The text must go on for a word after the rows.
func (p *planes) load(s size, text []byte, stride int) bool {
	p.size = s
	clear(p.columns[:margin+s.cols+margin])
	if !p.transpose(text, stride) {
		return false
	}
	full := only(s.rows).below()
	for i := range s.cols {
		// Three bits can also spell 0, 6 and 7.
		if c := &p.columns[margin+i]; c.filled() != full || !c.twos.and(c.fours).empty() {
			return false
		}
	}
	return true
}

// transposeByWords fills the empty columns, and reports whether the rows are digits under 8 with single spaces between them.
func (p *planes) transposeByWords(text []byte, stride int) bool {
	s := p.size
	for col := 0; col < s.cols; col += lanes {
		columns := p.columns[margin+col : margin+min(col+lanes, s.cols)]
		var stray uint64
		for height := 0; height < s.rows; height += laneBits {
			count := min(laneBits, s.rows-height)
			ones, twos, fours, seen := gather(text[(s.rows-height-count)*stride+2*col:], stride, count)
			stray |= seen
			for i := range columns {
				c, lane, shift := &columns[i], uint(i*laneBits)%64, uint(height)%64
				a, b, d := uint64(uint16(ones>>lane))<<shift, uint64(uint16(twos>>lane))<<shift, uint64(uint16(fours>>lane))<<shift
				if height < 64 {
					c.ones.low, c.twos.low, c.fours.low = c.ones.low|a, c.twos.low|b, c.fours.low|d
				} else {
					c.ones.high, c.twos.high, c.fours.high = c.ones.high|a, c.twos.high|b, c.fours.high|d
				}
			}
		}
		inRow := uint(2*(s.cols-col)-1) * 8
		if stray&^(7*eachLane)&(1<<inRow-1) != 0 {
			return false
		}
	}
	return true
}

// gather turns a word of each of count rows into four lanes, one a column, for each binary digit.
// Seen has every bit in which any word differs from "0 0 0 0 ".
func gather(text []byte, stride, count int) (ones, twos, fours, seen uint64) {
	for at := 0; count > 0; at, count = at+stride, count-1 {
		word := binary.LittleEndian.Uint64(text[at:at+wordSize]) ^ (('0' | ' '<<8) * eachLane)
		seen |= word
		ones = 2*ones + word&eachLane
		twos = 2*twos + word>>1&eachLane
		fours = 2*fours + word>>2&eachLane
	}
	return ones, twos, fours, seen
}

// loadCanonical reads a canonical case, whose swap is the text that load needs after the rows.
func (p *planes) loadCanonical(input []byte) (m swap, ok bool) {
	s, rows, m, ok := splitCanonical(input)
	return m, ok && p.load(s, rows, 2*s.cols)
}
