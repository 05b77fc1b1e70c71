package crush

import (
	"fmt"

	"pzl/engine/internal/numeric"
	"pzl/internal/fault"
)

const (
	sizeFields = 2
	// maxLookAhead is how much of a file may be read to tell its order.
	maxLookAhead = numeric.MaxHeld / 2
)

// layout is how a case is spread over lines. Where it has a row a line, a line
// of the wrong length is a slip to report; otherwise line breaks mean nothing.
type layout struct {
	size
	start, body numeric.Place // before and after the size
	line        int64
	heading     int // how many values are on the line of the size
	inRows      bool
}

func (l layout) fields() int { return l.rows*l.cols + swapFields }

// headed reports whether the size has a line to itself or shares it only with the swap.
func (l layout) headed() bool { return l.heading == sizeFields || l.heading == sizeFields+swapFields }

// readLayout reads a case's size and looks at the lines after it.
func (p *parser) readLayout() (layout, *fault.Fault) {
	s := p.scanner
	l := layout{start: s.Here(), line: s.Line()}
	l.heading = s.CountLine()
	afterHeading := s.Here()
	s.Back(l.start)
	var sides [sizeFields]int
	for i, name := range [sizeFields]string{"rows N", "columns M"} {
		token := s.Next()
		if !token.Within(minSide, maxSide) {
			return l, unexpected(token, fmt.Sprintf("the number of %s, from %d to %d", name, minSide, maxSide))
		}
		sides[i] = int(token.Value)
	}
	l.size, l.body = size{sides[0], sides[1]}, s.Here()
	if l.heading > sizeFields+swapFields || l.heading == l.cols && !l.headed() {
		return l, nil
	}

	s.Back(afterHeading)
	fitting, wide := 0, 0
	for range l.rows + 1 {
		count := s.CountLine()
		if count == l.cols {
			fitting++
		}
		if count >= minSide {
			wide++
		}
	}
	// Lines that look like rows, yet not of the stated width, are rows unless the case ends where a line does.
	l.inRows = 2*fitting >= l.rows || l.heading == sizeFields && wide >= minSide && !(p.skipFields(l) && s.AtLineEnd())
	p.inRows = p.inRows || l.inRows
	return l, nil
}

// skipFields goes to the end of a case by counting tokens, and reports whether there were enough.
func (p *parser) skipFields(l layout) bool {
	p.scanner.Back(l.body)
	for range l.fields() {
		if len(p.scanner.Next().Text) == 0 {
			return false
		}
	}
	return true
}

// checkLines finds the first line of the wrong length in a case that has a row a line.
func (p *parser) checkLines(l layout, order string) *fault.Fault {
	s := p.scanner
	// A size typed down the page, a number a line, is let through as well.
	if l.heading > sizeFields && (order != moveFirst || !l.headed()) {
		return &fault.Fault{Line: l.line, Found: numeric.Values(l.heading), Expected: "the size N M alone"}
	}
	s.Back(l.body)
	swapAt := l.rows
	if order == moveFirst {
		swapAt = 0
	}
	for i, row := 0, 0; i <= l.rows; i++ {
		want := l.cols
		if i == swapAt {
			want = swapFields
		}
		if count := s.TakeLines(want); count != want {
			expected := fmt.Sprintf("the %d pieces of row %d", want, row)
			if i == swapAt {
				expected = "the swap I1 J1 I2 J2"
			}
			return &fault.Fault{Line: s.Line(), Found: numeric.Values(count), Expected: fmt.Sprintf("%s (%s order)", expected, order)}
		}
		if i != swapAt {
			row++
		}
	}
	return nil
}

// skipBad goes to where the case after a bad one most likely starts, and reports whether that can be told.
func (p *parser) skipBad(l layout) bool {
	s := p.scanner
	switch {
	case l.valid() && !l.inRows && !(l.heading == sizeFields && p.inRows):
		p.skipFields(l)
		return true
	case !l.valid() && !p.inRows && l.heading > sizeFields+swapFields:
		return false
	}
	s.Back(l.start)
	s.CountLine()
	if l.valid() {
		// With the right number of lines, a short row that looks like a size misleads nobody.
		afterHeading := s.Here()
		for range l.rows {
			s.CountLine()
		}
		if l.heading != sizeFields+swapFields {
			s.CountLine()
		}
		if p.atHeading(l) {
			return true
		}
		s.Back(afterHeading)
	}
	for s.Start() && s.Held() < maxLookAhead && !p.atHeading(l) {
		s.CountLine()
	}
	return true
}

// atHeading reports whether the file ends here, or the next line is shaped like the start of a case.
func (p *parser) atHeading(like layout) bool {
	s := p.scanner
	defer s.Back(s.Here())
	count := s.CountLine()
	if count == sizeFields+swapFields && like.heading == count {
		return like.cols != count || s.Line() > like.line+int64(like.rows)
	}
	return count == 0 || count == sizeFields && s.CountLine() != sizeFields
}
