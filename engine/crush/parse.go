package crush

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"pzl/engine"
	"pzl/engine/internal/numeric"
	"pzl/store/model"
)

type parser struct {
	src     engine.Source
	scanner *numeric.Scanner
	order   string
	started bool
	inRows  bool // some case has had a row a line
	cases   int64
	endLine int64 // where the last case that was read token by token ended

	// The case just read.
	planes planes
	swap   swap
	input  []byte // its canonical text, if it was untidy
	rows   []byte // its rows in the scanner's window, if it was tidy
	board  board
}

func newParser(src engine.Source) *parser {
	return &parser{src: src, scanner: numeric.NewScanner(src.Name, src.Input), order: src.Order}
}

func (p *parser) Order() string { return p.order }

func (p *parser) Input() []byte {
	if p.rows == nil {
		return p.input
	}
	s := p.planes.size
	p.input = append(appendNumbers(p.input[:0], s.rows, s.cols), '\n')
	for at := 0; at < len(p.rows); at += len(p.rows) / s.rows {
		p.input = append(append(p.input, p.rows[at:at+2*s.cols-1]...), '\n')
	}
	p.input = p.swap.appendTo(p.input)
	return p.input
}

func (p *parser) Next() (line int64, err error) {
	s := p.scanner
	if !p.started {
		if err := checkOrder(p.order); err != nil {
			return 0, err
		}
		if p.order == "" {
			if p.order, err = p.settleOrder(); err != nil {
				return 0, err
			}
		}
		p.started, p.endLine = true, 0
	}
	if !s.Start() {
		return 0, cmp.Or(s.Err(), io.EOF)
	}
	p.cases++
	line = s.Line()
	if p.readTidy() {
		p.inRows = p.inRows || line != p.endLine
		return line, nil
	}
	p.rows = nil
	l, f := p.readUntidy(p.order)
	if f == nil {
		p.input = p.board.appendCanonical(p.input[:0], p.swap)
		p.planes.loadCanonical(p.input)
		return line, nil
	}
	if err := s.Err(); err != nil {
		return 0, err
	}
	f.File, f.Case = p.src.Name, p.cases
	if !p.skipBad(l) {
		return 0, model.Inputf("%s; the start of the next case cannot be told", f.Error())
	}
	return line, f
}

// readTidy takes a valid case written a row a line with single spaces, a word at a time.
// It leaves anything else untouched for readUntidy, which alone words faults.
func (p *parser) readTidy() bool {
	const longest = len("100 100 \n") + maxSide*(2*maxSide+1) + len("099 099 099 099 \n")
	text := p.scanner.Window(longest + wordSize)
	s, rest, ok := cutSize(text)
	if ok && p.order == moveFirst {
		p.swap, rest, ok = cutSwap(rest, s)
	}
	width := 2*s.cols - 1
	if !ok || len(rest) <= width {
		return false
	}
	stride := width + 1
	padded := rest[width] == ' '
	if padded {
		stride++
	}
	if len(rest) < s.rows*stride+wordSize {
		return false
	}
	for at := 0; at < s.rows*stride; at += stride {
		if rest[at+stride-1] != '\n' || padded && rest[at+width] != ' ' {
			return false
		}
	}
	if !p.planes.load(s, rest, stride) || p.planes.hasRun() {
		return false
	}
	p.rows, rest = rest[:s.rows*stride], rest[s.rows*stride:]
	if p.order == boardFirst {
		p.swap, rest, ok = cutSwap(rest, s)
		if !ok {
			return false
		}
	}
	taken := text[:len(text)-len(rest)]
	if !bytes.HasSuffix(taken, []byte("\n")) {
		return false
	}
	p.scanner.Skip(len(taken), s.rows+2)
	return true
}

// readUntidy reads a case into p.board and p.swap, however it is spaced.
func (p *parser) readUntidy(order string) (layout, *model.Fault) {
	l, f := p.readLayout()
	if f == nil && l.inRows {
		f = p.checkLines(l, order)
	}
	if f == nil {
		f = p.readFields(l, order)
	}
	return l, f
}

func (p *parser) readFields(l layout, order string) *model.Fault {
	p.scanner.Back(l.body)
	first, second := p.readBoard, p.readSwap
	if order == moveFirst {
		first, second = second, first
	}
	if f := first(l.size); f != nil {
		return f
	}
	if f := second(l.size); f != nil {
		return f
	}
	p.endLine = p.scanner.Line()
	return nil
}

func (p *parser) readBoard(s size) *model.Fault {
	p.board.size = s
	for row := range s.rows {
		for col := range s.cols {
			token := p.scanner.Next()
			if !token.Within(1, pieces) {
				return unexpected(token, fmt.Sprintf("a piece from 1 to %d at row %d, column %d", pieces, row, col))
			}
			p.board.cells[row][col] = byte(token.Value)
			if p.board.endsRun(cell{row, col}) {
				return &model.Fault{
					Line:     token.Line,
					Found:    fmt.Sprintf("three %ds in a line, ending at row %d, column %d", token.Value, row, col),
					Expected: "no run before the swap",
				}
			}
		}
	}
	return nil
}

func (p *parser) readSwap(s size) *model.Fault {
	var n [swapFields]int
	for i, name := range [swapFields]string{"row I1", "column J1", "row I2", "column J2"} {
		token, highest := p.scanner.Next(), [2]int{s.rows, s.cols}[i%2]-1
		if !token.Within(0, highest) {
			return unexpected(token, fmt.Sprintf("the swap's %s, from 0 to %d", name, highest))
		}
		n[i] = int(token.Value)
	}
	p.swap = swap{cell{n[0], n[1]}, cell{n[2], n[3]}}
	if !s.allows(p.swap) {
		return &model.Fault{
			Line:     p.scanner.Line(),
			Found:    fmt.Sprintf("the swap %s", p.swap.appendTo(nil)),
			Expected: "two cells that share a side",
		}
	}
	return nil
}

func unexpected(token numeric.Token, expected string) *model.Fault {
	return &model.Fault{Line: token.Line, Found: token.String(), Expected: expected}
}
