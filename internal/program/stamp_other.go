//go:build !unix

package program

import "os"

// stamp changes when a file is written. It is zero for a missing file.
type stamp struct {
	size, modified int64
	mode           os.FileMode
}

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode()}
}
