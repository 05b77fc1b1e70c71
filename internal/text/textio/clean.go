package textio

import (
	"bytes"
	"io"
)

// Clean is NewReader for text in memory. It returns text itself if nothing needs changing.
func Clean(text []byte) []byte {
	if isPlain(text) {
		return text
	}
	cleaned, _ := io.ReadAll(NewReader(bytes.NewReader(text))) // reading memory cannot fail
	return cleaned
}
