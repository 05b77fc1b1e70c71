package tetrisgame

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"pzl/engine"
	"pzl/engine/internal/lines"
	"pzl/engine/internal/tetromino"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/text/textio"
	"pzl/store/model"
)

// game is a case. Its letters all name pieces.
type game struct {
	height  int
	letters []byte
}

func (g game) piece(i int) tetromino.Piece {
	piece, _ := tetromino.Parse(g.letters[i])
	return piece
}

// parseGame reads a canonical input.
func parseGame(input []byte) (game, error) {
	head, letters, _ := bytes.Cut(input, []byte(" "))
	height, ok := parseHeight(head)
	if !ok || len(bytes.TrimLeft(letters, tetromino.Letters)) > 0 {
		return game{}, model.Inputf("%s is not a tetris-game case in canonical form", safetext.Quote(input))
	}
	return game{height, letters}, nil
}

func parseHeight(text []byte) (int, bool) {
	height, ok := parseNumber(text)
	return height, ok && height >= minHeight && height <= maxHeight
}

// parseNumber reads up to nine digits.
func parseNumber(text []byte) (n int, ok bool) {
	for _, digit := range text {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		n = n*10 + int(digit-'0')
	}
	return n, len(text) > 0 && len(text) <= 9
}

// cutToken splits off the first word. It is empty at the end of the text.
func cutToken(text []byte) (token, rest []byte) {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	end := 0
	for end < len(text) && !isSpace(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' || b == '\r' }

func isBlank(line []byte) bool {
	token, _ := cutToken(line)
	return len(token) == 0
}

// appendTokens appends the words of text with one space between them.
func appendTokens(dst, text []byte) []byte {
	start := len(dst)
	for token, rest := cutToken(text); len(token) > 0; token, rest = cutToken(rest) {
		dst = append(append(dst, token...), ' ')
	}
	return dst[:max(start, len(dst)-1)]
}

// appendCanonical appends the case on a line, or returns a fault that lacks only its place.
func appendCanonical(dst, line []byte) ([]byte, *model.Fault) {
	head, rest := cutToken(line)
	height, ok := parseHeight(head)
	if !ok {
		return dst, &model.Fault{Found: safetext.Quote(head), Expected: "the field's height, 4 to 24, and then a space"}
	}
	dst = append(strconv.AppendInt(dst, int64(height), 10), ' ')
	start := len(dst)
	for i, letter := range rest {
		if piece, ok := tetromino.Parse(letter); ok {
			dst = append(dst, piece.Letter())
		} else if !isSpace(letter) {
			_, size := utf8.DecodeRune(rest[i:])
			found := fmt.Sprintf("%s as piece %d", safetext.Quote(rest[i:i+size]), len(dst)-start+1)
			return dst, &model.Fault{Found: found, Expected: "a piece letter: I, O, T, S, Z, L or J"}
		}
	}
	if pieces := len(dst) - start; pieces > maxPieces {
		return dst, &model.Fault{Found: human.PlainPlural(pieces, "piece"), Expected: "at most 1,000,000"}
	}
	return bytes.TrimSuffix(dst, []byte(" ")), nil
}

type reader struct {
	src             engine.Source
	lines, answers  *lines.Reader // answers is nil without an answer file
	count, answered int64
	input, answer   []byte
}

func (kind) Read(src engine.Source) engine.Reader {
	r := &reader{src: src, lines: lines.NewReader(src.Name, src.Input), answer: []byte{}}
	if src.Answers != nil {
		r.answers = lines.NewReader(src.AnswerName, src.Answers)
	}
	return r
}

func (*reader) Order() string { return "" }

func (r *reader) Next(c *model.Case) error {
	for line, ok := r.lines.Next(); ok; line, ok = r.lines.Next() {
		if isBlank(line) {
			continue
		}
		r.count++
		*c = model.Case{ID: c.ID, No: c.No, Line: r.lines.Line()}
		if r.answers != nil {
			answer, ok := r.answers.Next()
			if !ok {
				continue // the remaining cases need only be counted
			}
			r.answered++
			r.answer = appendTokens(r.answer[:0], answer)
			c.Answer.Bytes, c.HasAnswer = r.answer, true
		}
		var bad *model.Fault
		r.input, bad = appendCanonical(r.input[:0], line)
		if bad != nil {
			bad.File, bad.Line, bad.Case = r.src.Name, c.Line, r.count
			return bad
		}
		c.Input.Bytes = r.input
		return nil
	}
	return cmp.Or(r.lines.Err(), r.compareCounts(), io.EOF)
}

// compareCounts reads the rest of the answers. Blank lines at their very end are no games.
func (r *reader) compareCounts() error {
	if r.answers == nil {
		return nil
	}
	for line, ok := r.answers.Next(); ok; line, ok = r.answers.Next() {
		if !isBlank(line) {
			r.answered = r.answers.Line()
		}
	}
	if err := r.answers.Err(); err != nil || r.answered == r.count {
		return err
	}
	return model.Inputf("%s has %s but %s has %s, one a line; an empty line is a game with no moves",
		r.src.Name, human.PlainPlural(r.count, "case"), r.src.AnswerName, human.PlainPlural(r.answered, "answer"))
}

// Recognize wants most lines to be a number and a word of piece letters, with a slip at most in
// every ten, and too many pieces to be chance. Answers, if any, must begin with a move.
func (kind) Recognize(samples []engine.Sample) bool {
	const fewestPieces, fewestKinds = 5, 4
	var games, others, pieces int
	var seen [len(tetromino.Letters)]bool
	kinds, withMoves := 0, false
	for _, sample := range samples {
		if token, _ := cutToken(textio.Clean(sample.Answer)); len(token) > 0 {
			if _, _, ok := parseMove(token); !ok {
				return false
			}
			withMoves = true
		}
		for line := range bytes.Lines(textio.Clean(sample.Input)) {
			head, rest := cutToken(line)
			letters, known := appendTokens(nil, rest), 0
			for _, letter := range letters {
				if piece, ok := tetromino.Parse(letter); ok {
					known++
					if !seen[piece] {
						seen[piece], kinds = true, kinds+1
					}
				}
			}
			strays := len(letters) - known - bytes.Count(letters, []byte(" "))
			if _, ok := parseNumber(head); ok && known > strays && strays <= max(1, known/10) {
				games, pieces = games+1, pieces+known
			} else if len(head) > 0 {
				others++
			}
		}
	}
	return games > others && (withMoves || pieces >= fewestPieces && kinds >= fewestKinds)
}
