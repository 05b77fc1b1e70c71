package tetrisgame

import (
	"bytes"
	"iter"
	"slices"

	"pzl/engine/internal/shrink"
	"pzl/engine/internal/tetromino"
)

// finePieces is the longest game that is changed a piece at a time. A longer one would take too many runs.
const finePieces = 32

// Smaller comes to an end because each step leaves fewer pieces or rows, or else earlier letters.
// A game keeps at least one piece.
func (kind) Smaller(input []byte) iter.Seq[[]byte] {
	return shrink.Distinct(func(yield func([]byte) bool) {
		g, err := parseGame(input)
		if err != nil {
			return
		}
		for _, step := range [...]func(func(game) bool) bool{g.lower, g.shorter, g.merged, g.plainer, g.lowerAndShorter} {
			if !step(func(next game) bool { return yield(next.canonical()) }) {
				return
			}
		}
	})
}

func (g game) lower(yield func(game) bool) bool {
	for height := minHeight; height < g.height; height++ {
		if !yield(game{height, g.letters}) {
			return false
		}
	}
	return true
}

func (g game) shorter(yield func(game) bool) bool {
	for _, cut := range shrink.Spans(len(g.letters)) {
		if !yield(game{g.height, slices.Concat(g.letters[:cut.From], g.letters[cut.To:])}) {
			return false
		}
	}
	return true
}

// merged turns all the pieces of one letter into an earlier one.
func (g game) merged(yield func(game) bool) bool {
	letters := []byte(tetromino.Letters)
	for kept := range letters {
		for lost := kept + 1; lost < len(letters); lost++ {
			next := bytes.ReplaceAll(g.letters, letters[lost:lost+1], letters[kept:kept+1])
			if !bytes.Equal(next, g.letters) && !yield(game{g.height, next}) {
				return false
			}
		}
	}
	return true
}

// plainer turns one piece into an earlier letter.
func (g game) plainer(yield func(game) bool) bool {
	if len(g.letters) > finePieces {
		return true
	}
	for i := range g.letters {
		for piece := range g.piece(i) {
			next := slices.Clone(g.letters)
			next[i] = piece.Letter()
			if !yield(game{g.height, next}) {
				return false
			}
		}
	}
	return true
}

// lowerAndShorter is for faults at the top of the field, which fewer pieces reach only if it comes down too.
func (g game) lowerAndShorter(yield func(game) bool) bool {
	return g.height == minHeight || game{g.height - 1, g.letters}.shorter(yield)
}
