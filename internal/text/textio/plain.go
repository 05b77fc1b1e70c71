package textio

import (
	"bytes"
	"encoding/binary"
)

// isPlainByWords is isPlain for any processor.
func isPlainByWords(text []byte) bool {
	if bytes.IndexByte(text, '\r') >= 0 || bytes.IndexByte(text, ctrlZ) >= 0 {
		return false
	}
	var seen uint64
	for ; len(text) >= 32; text = text[32:] {
		seen |= word(text) | word(text[8:]) | word(text[16:]) | word(text[24:])
	}
	for _, b := range text {
		seen |= uint64(b)
	}
	return seen&0x8080808080808080 == 0
}

func word(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }
