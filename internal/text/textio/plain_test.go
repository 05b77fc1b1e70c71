package textio

import (
	"bytes"
	"testing"
)

func TestEveryByteIsSeenInEveryPlace(t *testing.T) {
	for size := range 100 {
		// The bytes on both sides would spoil it, if they were looked at.
		text := append(append([]byte{'\r'}, bytes.Repeat([]byte{'a'}, size)...), '\r')[1 : 1+size]
		for at := range text {
			for b := range 256 {
				text[at] = byte(b)
				want := b < 0x80 && b != '\r' && b != ctrlZ
				if isPlain(text) != want || isPlainByWords(text) != want {
					t.Fatalf("%q: got %v, and %v by words", text, isPlain(text), isPlainByWords(text))
				}
			}
			text[at] = 'a'
		}
	}
}
