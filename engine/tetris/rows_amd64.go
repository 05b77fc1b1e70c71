package tetris

import (
	"golang.org/x/sys/cpu"

	"pzl/engine/internal/tetromino"
)

// readField is readFieldByWords, a row at a time where it can be.
func readField(field *tetromino.Field, text *paddedField) bool {
	if cpu.X86.HasAVX2 {
		return readFieldAVX2(field, text)
	}
	return readFieldByWords(field, text)
}

//go:noescape
func readFieldAVX2(field *tetromino.Field, text *paddedField) bool
