package crush

import (
	"fmt"

	"pzl/engine/internal/numeric"
	"pzl/store/model"
)

const (
	sizeFields = 2
	// crowded is more values than share the line of a size in a file that has a row a line.
	crowded = sizeFields + swapFields + 1
	// maxBadLines is how far after a bad case's first line the next case is looked for.
	maxBadLines = 10 * maxSide
)

// layout is how a case is spread over lines. Where it has a row a line, a line
// of the wrong length is a slip to report; otherwise line breaks mean nothing.
type layout struct {
	size
	start, body numeric.Place // before and after the size
	line        int64
	heading     int // how many values are on the line of the size, counted only to crowded
	inRows      bool
}

func (l layout) fields() int { return l.rows*l.cols + swapFields }

// headed reports whether the size has a line to itself or shares it only with the swap.
func (l layout) headed() bool { return l.heading == sizeFields || l.heading == sizeFields+swapFields }

func (l layout) badHeading() *model.Fault {
	return &model.Fault{Line: l.line, Found: numeric.Values(l.heading), Expected: "the size N M alone"}
}

// readLayout reads a case's size and looks at the lines after it.
func (p *parser) readLayout() (layout, *model.Fault) {
	s := p.scanner
	l := layout{start: s.Here(), line: s.Line()}
	l.heading = s.CountUpTo(crowded)
	afterHeading := s.Here()
	if l.line == p.endLine {
		l.heading = crowded // it shares its line with the case before
	}
	s.Back(l.start)
	var sides [sizeFields]int
	if rows := s.Next(); rows.Within(1, maxBadLines) {
		l.rows = int(rows.Value) // even a size out of range helps to find the next case
	}
	s.Back(l.start)
	for i, name := range [sizeFields]string{"rows N", "columns M"} {
		token := s.Next()
		if !token.Within(minSide, maxSide) {
			return l, unexpected(token, fmt.Sprintf("the number of %s, from %d to %d", name, minSide, maxSide))
		}
		sides[i] = int(token.Value)
	}
	if l.heading < sizeFields && !s.AtLineEnd() && (p.inRows || p.cases <= 1 && p.rowsFollow(l)) {
		return l, l.badHeading()
	}
	l.size, l.body = size{sides[0], sides[1]}, s.Here()
	if l.heading == crowded {
		return l, nil
	}

	s.Back(afterHeading)
	fitting, wide, widest := 0, 0, 0
	for range l.rows + 1 {
		count := s.CountLine()
		widest = max(widest, count)
		if count == l.cols {
			fitting++
		}
		if count >= minSide {
			wide++
		}
	}
	if !p.inRows && l.heading == widest && l.heading > sizeFields { // text folded at one width, which may be the board's
		return l, nil
	}
	// Lines that look like rows, yet not of the stated width, are rows unless the case ends where a line does.
	l.inRows = 2*fitting >= l.rows || l.heading == sizeFields && wide >= minSide && (!p.skipFields(l) || !s.AtLineEnd())
	p.inRows = p.inRows || l.inRows
	return l, nil
}

// rowsFollow reports whether two lines of one width and later a size come after the current line.
func (p *parser) rowsFollow(l layout) bool {
	s := p.scanner
	defer s.Back(s.Here())
	s.CountLine()
	width := s.CountLine()
	return width >= minSide && s.CountLine() == width && p.findHeading(l)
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
func (p *parser) checkLines(l layout, order string) *model.Fault {
	s := p.scanner
	if l.heading > sizeFields && (order != moveFirst || !l.headed()) {
		return l.badHeading()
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
			return &model.Fault{Line: s.Line(), Found: numeric.Values(count), Expected: fmt.Sprintf("%s (%s order)", expected, order)}
		}
		if i != swapAt {
			row++
		}
	}
	return nil
}

// skipBad goes to where the case after a bad one most likely starts, and reports whether that can be told.
func (p *parser) skipBad(l layout) bool {
	byLines := p.inRows || l.heading < crowded
	switch {
	case byLines && p.findHeading(l):
		return true
	case l.valid() && !l.inRows:
		p.skipFields(l)
		p.endLine = p.scanner.Line()
		return true
	}
	return (p.inRows || l.headed()) && p.scanner.CountLine() == 0
}

// findHeading goes to the next line that starts a case, or as far as it looked for one.
func (p *parser) findHeading(l layout) bool {
	s := p.scanner
	s.Back(l.start)
	s.CountLine()
	afterHeading := s.Here()
	// With the stated number of lines, a short row that looks like a size misleads nobody.
	if l.headed() && l.rows > 0 {
		for range l.rows {
			s.CountLine()
		}
		if l.heading == sizeFields {
			s.CountLine()
		}
		end := s.Here()
		if p.atHeading(l) || l.cols <= minSide && s.CountLine() == 0 {
			s.Back(end)
			return true
		}
		s.Back(afterHeading)
	}
	for range maxBadLines {
		if p.atHeading(l) {
			return true
		}
		if s.CountLine() == 0 {
			break
		}
	}
	return false
}

// atHeading reports whether the next line is shaped like the start of a case.
func (p *parser) atHeading(like layout) bool {
	s := p.scanner
	defer s.Back(s.Here())
	count := s.CountLine()
	if count == sizeFields+swapFields && like.heading == count {
		return like.cols != count || s.Line() > like.line+int64(like.rows)
	}
	if count != sizeFields {
		return false
	}
	// A row typed without spaces is one value.
	next := s.CountLine()
	return next > sizeFields || p.inRows && next == 1
}
