package textio

import "golang.org/x/sys/cpu"

const vectorSize = 32

// isPlain reports whether text is ASCII that needs no change.
func isPlain(text []byte) bool {
	if cpu.X86.HasAVX2 && len(text) >= vectorSize {
		return isPlainAVX2(text)
	}
	return isPlainByWords(text)
}

// isPlainAVX2 needs at least vectorSize bytes.
//
//go:noescape
func isPlainAVX2(text []byte) bool
