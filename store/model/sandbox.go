package model

// Sandbox says whether programs and their builds are confined to their own files. The zero value leaves them free.
type Sandbox struct {
	On   bool
	Read []string // more folders that confined programs may read
}
