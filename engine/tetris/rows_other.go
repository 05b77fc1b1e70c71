//go:build !amd64

package tetris

import "pzl/engine/internal/tetromino"

func readField(field *tetromino.Field, text *paddedField) bool { return readFieldByWords(field, text) }
