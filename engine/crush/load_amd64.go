package crush

import "golang.org/x/sys/cpu"

// vectorLanes is how many pieces a vector of text holds, each with the byte after it.
const vectorLanes = 16

// transpose is transposeByWords, sixteen columns at a time where it can be.
func (p *planes) transpose(text []byte, stride int) bool {
	if !cpu.X86.HasAVX2 || p.cols < vectorLanes {
		return p.transposeByWords(text, stride)
	}
	for next := 0; next < p.cols; next += vectorLanes {
		col := min(next, p.cols-vectorLanes) // the last strip overlaps the one before, and so stays within the rows
		stray := transposeAVX2((*[vectorLanes]column)(p.columns[margin+col:]), text[2*col:p.rows*stride], stride, p.rows)
		if col+vectorLanes == p.cols {
			stray &^= 1 << (2*vectorLanes - 1) // what ends a row
		}
		if stray != 0 {
			return false
		}
	}
	return true
}

// transposeAVX2 fills columns from the first 32 bytes of each row. Its result has a bit for each
// of those bytes that in some row is not the digit under 8, or the space, that belongs there.
//
//go:noescape
func transposeAVX2(columns *[vectorLanes]column, text []byte, stride, rows int) (stray uint32)
