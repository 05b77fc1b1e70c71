//go:build unix

package program

import "golang.org/x/sys/unix"

// stamp changes when a file is written or replaced, even if its time is then set back. It is zero for a missing file.
type stamp struct {
	inode             uint64
	size              int64
	modified, changed unix.Timespec
}

func stampOf(file string) stamp {
	var s unix.Stat_t
	if unix.Stat(file, &s) != nil {
		return stamp{}
	}
	return stamp{inode: s.Ino, size: s.Size, modified: s.Mtim, changed: s.Ctim}
}
