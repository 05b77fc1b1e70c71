package queen

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/store/model"
)

const (
	fields   = 4
	caseSize = len("4 4 6 2")
)

var fieldNames = [fields]string{"X1", "Y1", "X2", "Y2"}

// isCanonical reports whether text is four digits from 1 to 8 with a space between them.
func isCanonical(text []byte) bool {
	if len(text) != caseSize {
		return false
	}
	// Less "1 1 ", a digit is 0 to 7 and a space is 0. A byte that borrows is left with high bits.
	const lowest, spare = '1' | ' '<<8 | '1'<<16 | ' '<<24, 0x00070007
	front, back := binary.LittleEndian.Uint32(text), binary.BigEndian.Uint32(text[3:])
	return ((front-lowest)|(back-lowest))&^spare == 0
}

func squares(input []byte) (from, to square) {
	digit := func(i int) int { return int(input[2*i] - '0') }
	return square{digit(0), digit(1)}, square{digit(2), digit(3)}
}

type parser struct {
	src     engine.Source
	scanner *numeric.Scanner
	started bool
	// byLine says that the file has a case a line, so that a line of another length is a slip
	// and not a case that goes on into the next line.
	byLine      bool
	lineChecked int64 // the last line known to end with a case
	terminated  bool
	cases       int64
	input       [caseSize]byte
}

func newParser(src engine.Source) *parser {
	return &parser{src: src, scanner: numeric.NewScanner(src.Name, src.Input)}
}

func (p *parser) Input() []byte { return p.input[:] }

func (*parser) Order() string { return "" }

func (p *parser) Next() (line int64, err error) {
	s := p.scanner
	if !p.started {
		if p.src.Order != "" {
			return 0, model.Inputf("queen files have only one order; leave out option Order")
		}
		p.started, p.byLine = true, s.Start() && hasCaseALine(s)
	}
	if p.terminated || !s.Start() {
		return 0, p.end()
	}
	p.cases++
	line = s.Line()
	if text := s.Window(caseSize + 1); len(text) > caseSize && isCanonical(text[:caseSize]) {
		if after := text[caseSize]; after == '\n' || after == ' ' && !p.byLine {
			p.input = [caseSize]byte(text)
			s.Skip(caseSize, 0)
			if after == '\n' {
				s.Skip(1, 1)
			}
			return line, nil
		}
	}
	f := p.readUntidy()
	switch {
	case p.terminated:
		if s.Start() && p.src.Warn != nil {
			p.src.Warn(fmt.Sprintf("%s:%d: ignored what follows the closing 0 0 0 0 on line %d", p.src.Name, s.Line(), line))
		}
		return 0, p.end()
	case f == nil:
		return line, nil
	case s.Err() != nil:
		return 0, s.Err()
	}
	f.File, f.Case = p.src.Name, p.cases
	return line, f
}

// solveTidyLines answers the canonical lines that come next in the text already read, a word at a time.
// A call of Next for each would take several times longer than solving it.
func (p *parser) solveTidyLines(dst []byte, moves solver) []byte {
	const (
		lineSize = caseSize + 1
		lowest   = 0x0a31_2031_2031_2031 // "1 1 1 1\n"
		spare    = 0x0007_0007_0007_0007
	)
	lines := 0
	for text := p.scanner.Window(0); len(text) >= lineSize; text = text[lineSize:] {
		word := binary.LittleEndian.Uint64(text) - lowest
		if word&^spare != 0 { // as in isCanonical
			break
		}
		from, to := square{1 + int(uint16(word)), 1 + int(uint16(word>>16))}, square{1 + int(uint16(word>>32)), 1 + int(word>>48)}
		dst = append(dst, '0'+byte(moves(from, to)), '\n')
		lines++
	}
	p.cases += int64(lines)
	p.scanner.Skip(lines*lineSize, lines)
	return dst
}

func (p *parser) end() error {
	if err := p.scanner.Err(); err != nil {
		return err
	}
	return io.EOF
}

// readUntidy reads a case or the terminator, however it is spaced.
func (p *parser) readUntidy() *model.Fault {
	s := p.scanner
	start, line := s.Here(), s.Line()
	var first *model.Fault
	zeros := 0
	p.input = [caseSize]byte([]byte(terminator))
	for i, name := range fieldNames {
		token := s.Next()
		p.input[2*i] = '0' + byte(token.Value)
		if token.Within(0, 0) {
			zeros++
		}
		if first == nil && !token.Within(1, side) {
			first = &model.Fault{Line: token.Line, Found: token.String(), Expected: name + " from 1 to 8"}
		}
	}
	if zeros == fields && (!p.byLine || s.Line() == line || s.AtLineEnd()) {
		p.terminated = true
		return nil
	}
	if !p.byLine || s.Line() == line && (line == p.lineChecked || first == nil && s.AtLineEnd()) {
		return first
	}
	end := s.Here()
	s.Back(start)
	if count := s.TakeLines(fields); count%fields != 0 {
		found := numeric.Values(count)
		if count == 1 {
			s.Back(start)
			found = s.Next().String() + " alone on a line"
		}
		return &model.Fault{Line: line, Found: found, Expected: "the 4 numbers X1 Y1 X2 Y2, as this file has a case a line"}
	}
	p.lineChecked = line
	s.Back(end)
	return first
}

// hasCaseALine judges the file's layout by its start.
func hasCaseALine(s *numeric.Scanner) bool {
	const enough = 4 << 10
	text := s.Window(enough)
	whole := len(text) < enough
	var lines, exact, near, values int
	for line := range bytes.Lines(text[:min(len(text), enough)]) {
		count := len(bytes.Fields(line))
		values += count
		if count > 0 {
			lines++
		}
		if count == fields {
			exact++
		}
		if fields-1 <= count && count <= fields+1 {
			near++
		}
	}
	// A short file that cannot be right as tokens gets the plainer messages of lines.
	return 2*exact >= lines || whole && values%fields != 0 && 2*near > lines
}
