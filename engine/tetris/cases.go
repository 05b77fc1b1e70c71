package tetris

import (
	"bytes"
	"fmt"
	"io"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// fileCase is a case as a file spelled it.
type fileCase struct {
	position
	line int64
	rows int
	text *fieldText // where the file had it in that very form, or nil
}

// caseReader streams the cases of an input file.
type caseReader struct {
	name    string
	lines   *lineReader
	count   int64  // cases so far, good and bad
	ahead   []byte // the line that starts the next case
	current draft
	spacing spacing
	warn    func(string)
}

// draft is a case while its lines come in.
type draft struct {
	fileCase
	stack   stack
	blanks  int  // blank lines that are rows only if another row follows
	padding int  // blank lines straight after the letter
	closed  bool // the rows stood on the letter's line, so no more may follow
	bad     *model.Fault
}

func newCaseReader(src engine.Source) *caseReader {
	return &caseReader{name: src.Name, lines: newLineReader(src.Name, src.Input), warn: src.Warn}
}

// next returns a case, valid until the next call, or what is wrong with one that it passed over.
// An error is final; io.EOF is the end.
func (r *caseReader) next() (*fileCase, *model.Fault, error) {
	if r.takeTidy() {
		return &r.current.fileCase, nil, nil
	}
	for len(trim(r.ahead)) == 0 {
		var ok bool
		r.ahead, ok = r.lines.next()
		if !ok {
			return nil, nil, r.end()
		}
	}
	r.count++
	r.current = draft{fileCase: fileCase{line: r.lines.line}}
	indent := r.start(r.ahead)
	r.ahead = nil
	for r.ahead == nil {
		r.addPlainRows()
		line, ok := r.lines.next()
		if !ok {
			break
		}
		r.addLine(line)
	}
	if r.ahead == nil && r.lines.err != nil {
		return nil, nil, r.lines.err
	}
	r.finish(indent)
	if r.current.bad != nil {
		return nil, r.current.bad, nil
	}
	return &r.current.fileCase, nil, nil
}

// takeTidy takes a valid case that is a letter and 18 rows of ten cells, with the next case's letter straight after.
// It leaves anything else untouched for the reading by lines, which alone words faults.
func (r *caseReader) takeTidy() bool {
	text, c := r.lines.unread, &r.current.fileCase
	if len(r.ahead) != 1 || !r.spacing.double || len(text) < len(paddedField{}) || text[fieldSize+1] != '\n' {
		return false
	}
	piece, isLetter := tetromino.Parse(r.ahead[0])
	_, letterFollows := tetromino.Parse(text[fieldSize])
	c.piece = piece
	if !isLetter || !letterFollows || !readField(&c.field, (*paddedField)(text)) || !c.hasRoom() {
		return false
	}
	c.line, c.rows, c.text = r.lines.line, height, (*fieldText)(text)
	r.count++
	r.ahead = text[fieldSize : fieldSize+1]
	r.lines.skip(height+1, fieldSize+2)
	return true
}

func (r *caseReader) end() error {
	if err := r.lines.err; err != nil {
		return err
	}
	if r.spacing.collapsed() && r.warn != nil {
		r.warn(fmt.Sprintf("%s:%d: this row is short and has gaps, and no row holds two spaces together; "+
			`if the field was copied from a web page it has lost spaces, so write "." for empty cells`, r.name, r.spacing.shortLine))
	}
	r.warn = nil
	return io.EOF
}

// start reads a case's first line, and returns how far its letter is indented.
func (r *caseReader) start(line []byte) (indent int) {
	head, rows, _ := bytes.Cut(line, []byte(","))
	piece, bad := parseLetter(trim(head))
	r.current.piece = piece
	r.fail(r.current.line, bad)
	r.current.closed = len(trim(rows)) > 0
	if r.current.closed {
		r.addRows(rows)
		return 0
	}
	return len(trimRight(head)) - len(trim(head))
}

// addPlainRows takes rows of ten cells straight from the buffer, several times faster than line by line.
func (r *caseReader) addPlainRows() {
	d := &r.current
	if d.closed || d.blanks > 0 || !r.spacing.double {
		return
	}
	text, rows := r.lines.unread, 0
	for ; len(text) >= rowSize && text[width] == '\n'; text = text[rowSize:] {
		blocks, ok := plainRow(text[:width], ' ')
		if !ok {
			break
		}
		d.stack.rows[(d.stack.n+rows)&31] = blocks
		rows++
	}
	d.stack.n += rows
	r.lines.skip(rows, rows*rowSize)
}

// addLine reads a line of the current case, or sets it aside if it starts the next.
func (r *caseReader) addLine(line []byte) {
	head, _, _ := bytes.Cut(line, []byte(","))
	switch {
	case isHeading(trim(head)):
		r.ahead = line
	case !r.current.closed:
		r.addRows(line)
	case len(trim(line)) > 0:
		r.ahead = line
	}
}

// addRows reads one row, or several joined by commas.
func (r *caseReader) addRows(text []byte) {
	for more := true; more; {
		var row []byte
		row, text, more = bytes.Cut(text, []byte(","))
		if blocks, plain := plainRow(row, '.'); plain {
			r.addRow(row, blocks)
		} else if isSeparator(row) {
			r.current.blanks++
		} else {
			blocks, _, bad := parseRow(row, false)
			r.fail(r.lines.line, bad)
			r.addRow(row, blocks)
		}
		more = more && !isSeparator(text) // a comma may end the line
	}
}

// isSeparator reports whether text is blank, and less than a row of ten spaces.
func isSeparator(text []byte) bool {
	return len(trimRight(text)) == 0 && !bytes.HasPrefix(text, []byte("          "))
}

func (r *caseReader) addRow(text []byte, blocks uint16) {
	d := &r.current
	if d.stack.n == 0 {
		d.padding = d.blanks
	}
	for ; d.blanks > 0; d.blanks-- {
		d.stack.push(0)
	}
	d.stack.push(blocks)
	if !r.spacing.double {
		r.spacing.note(text, r.lines.line)
	}
}

// finish checks what concerns the case as a whole.
func (r *caseReader) finish(indent int) {
	d := &r.current
	d.field, d.rows = d.stack.field(), d.stack.n
	if d.rows-d.padding == height { // blank lines above a whole field are no rows
		d.rows = height
	}
	switch {
	case d.rows > height:
		r.fail(d.line, &flaw{fmt.Sprintf("a field of %d rows", d.rows), expectedHeight})
	case indent > 0 && d.field.Height() > 0 && d.field[0] == 0:
		r.fail(d.line, &flaw{"a letter and rows that are all indented", "no indent, since spaces in a row are empty cells"})
	case !d.hasRoom():
		found := "a field with no room for the piece " + safetext.Quote([]byte{d.piece.Letter()})
		r.fail(d.line, &flaw{found, "a place where it rests wholly inside the 18 rows"})
	}
}

// fail notes a flaw, unless it is nil or the case already has one.
func (r *caseReader) fail(line int64, bad *flaw) {
	if bad != nil && r.current.bad == nil {
		r.current.bad = bad.at(r.name, line)
		r.current.bad.Case = r.count
	}
}

// spacing watches a file's rows for signs that a web page collapsed their spaces.
type spacing struct {
	double    bool  // a row holds two spaces together
	full      bool  // a row is ten wide
	shortLine int64 // of the first short row with a gap
}

func (s *spacing) note(row []byte, line int64) {
	if len(row) >= width {
		row, s.full = row[:width], true
	} else {
		row = trimRight(row)
		if s.shortLine == 0 && bytes.IndexByte(row, ' ') >= 0 {
			s.shortLine = line
		}
	}
	s.double = bytes.Contains(row, []byte("  "))
}

func (s *spacing) collapsed() bool { return s.full && s.shortLine > 0 && !s.double }
