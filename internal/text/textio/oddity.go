package textio

import "bytes"

// Oddity says, from a text's first eight bytes, what a program that reads it byte by byte would stumble on. It is empty if nothing.
func Oddity(start []byte) string {
	isLetter := func(b byte) bool { return b >= '\t' && b < 0x7f }
	switch {
	case bytes.HasPrefix(start, []byte("\xef\xbb\xbf")):
		return "starts with a byte order mark"
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")),
		len(start) >= 4 && start[1] == 0 && start[3] == 0 && isLetter(start[0]) && isLetter(start[2]),
		len(start) >= 4 && start[0] == 0 && start[2] == 0 && isLetter(start[1]) && isLetter(start[3]):
		return "is in UTF-16"
	}
	return ""
}
