//go:build !amd64

package textio

// isPlain reports whether text is ASCII that needs no change.
func isPlain(text []byte) bool { return isPlainByWords(text) }
