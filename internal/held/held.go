// Package held knows which archives this process has open. Closing any descriptor of a file drops all of the process's
// POSIX locks on it, SQLite's among them, so code that reads the user's folders must not open these. It imports nothing of ours.
package held

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

var (
	mutex    sync.Mutex
	archives []string
)

// Add counts an archive as open until release is called.
func Add(path string) (release func()) {
	mutex.Lock()
	defer mutex.Unlock()
	archives = append(archives, path)
	return sync.OnceFunc(func() {
		mutex.Lock()
		defer mutex.Unlock()
		at := slices.Index(archives, path)
		archives = slices.Delete(archives, at, at+1)
	})
}

// Paths lists the open archives.
func Paths() []string {
	mutex.Lock()
	defer mutex.Unlock()
	return slices.Clone(archives)
}

// Has reports whether a file is an open archive or one of its side files. The size spares most files a look at the disk.
func Has(path string, size int64) bool {
	mutex.Lock()
	defer mutex.Unlock()
	return slices.ContainsFunc(archives, func(archive string) bool {
		const leastPage = 512
		if size%leastPage != 0 && !strings.HasPrefix(filepath.Base(path), filepath.Base(archive)) {
			return false
		}
		info, err := os.Stat(path)
		return err == nil && slices.ContainsFunc([]string{"", "-wal", "-shm"}, func(suffix string) bool { return is(info, archive+suffix) })
	})
}

func is(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}
