package tetris

import (
	"bytes"

	"pzl/engine"
	"pzl/internal/text/textio"
)

// Recognize wants nearly every line to be a piece's letter or a row; where no row has a block,
// every line. Answers that are not blocks belong to another problem.
func (kind) Recognize(samples []engine.Sample) bool {
	var letters, rows, others, blocks, otherAnswers int
	for _, sample := range samples {
		started := false
		for line := range bytes.Lines(textio.Clean(sample.Input)) {
			for part := range bytes.SplitSeq(bytes.TrimSuffix(line, []byte("\n")), []byte(",")) {
				_, badLetter := parseLetter(trim(part))
				cells, _, badRow := parseRow(part, false)
				switch {
				case badLetter == nil:
					letters++
					started = true
				case isHeading(trim(part)):
					others++
					started = true
				case badRow == nil && cells == 0:
				case badRow == nil && started:
					rows++
				case !started || !resemblesRow(part):
					others++
				}
			}
		}
		if showsBlock(sample.Answer) {
			blocks++
		} else if len(bytes.TrimSpace(sample.Answer)) > 0 {
			otherAnswers++
		}
	}
	if blocks > 0 {
		return letters > 0 && blocks >= otherAnswers && others <= letters+rows
	}
	return otherAnswers == 0 && letters > 0 && (others == 0 || rows > 0 && 3*others <= letters+rows)
}

// resemblesRow reports whether text is a row with a slip in it: a tab, a stray character or a cell too many.
func resemblesRow(text []byte) bool {
	text = trimRight(text)
	strays := 0
	for _, b := range text {
		if b != '+' && b != '.' && !isBlank(b) {
			strays++
		}
	}
	return len(text) <= width+2 && strays <= 1 && bytes.Count(text, []byte("+")) > strays
}

// showsBlock reports whether text holds a well-formed block.
func showsBlock(text []byte) bool {
	var (
		parser blockParser
		b      block
	)
	for line := range bytes.Lines(textio.Clean(text)) {
		if parser.feed(bytes.TrimSuffix(line, []byte("\n")), 0, &b) && b.bad == nil {
			return true
		}
	}
	return false
}
