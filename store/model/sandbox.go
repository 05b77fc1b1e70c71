package model

import "slices"

// Sandbox says whether programs and their builds are confined to their own files. The zero value leaves them free.
type Sandbox struct {
	On   bool
	Read []string // more folders that confined programs may read
}

// Equal reports whether results from one sandbox can stand for the other's. That fails either way: a free
// program may have read the answers, and a confined one have failed for want of a file.
func (s Sandbox) Equal(other Sandbox) bool {
	return s.On == other.On && slices.Equal(s.Read, other.Read)
}
