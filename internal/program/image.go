package program

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"pzl/internal/scratch"
)

// image is a finished build, held in memory so that nothing that happens to the cache reaches a run.
type image struct {
	root      string // where it was built
	temporary bool   // root is not in the cache
	entries   []imageEntry
	reading   reading
}

// imageEntry is a folder, a file, or a link with its target for data. A folder comes before what it holds.
type imageEntry struct {
	name string
	mode fs.FileMode
	data []byte
}

func readImage(root string, read reading) (*image, error) {
	m := &image{root: root, reading: read}
	return m, filepath.WalkDir(root, func(file string, found fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		entry := imageEntry{name: "." + file[len(root):], mode: info.Mode()}
		switch {
		case entry.mode.IsRegular():
			entry.data, err = os.ReadFile(file)
		case entry.mode.Type() == fs.ModeSymlink:
			var target string
			target, err = os.Readlink(file)
			entry.data = []byte(target)
		case !entry.mode.IsDir():
			return nil
		}
		m.entries = append(m.entries, entry)
		return err
	})
}

func (m *image) digest() string {
	sum := sha256.New()
	for _, entry := range m.entries {
		fmt.Fprintf(sum, "%q %d %d\n", entry.name, entry.mode, len(entry.data))
		sum.Write(entry.data)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// close removes a build that is not in the cache.
func (m *image) close() error {
	if !m.temporary {
		return nil
	}
	return scratch.RemoveAll(m.root)
}

// write makes the entry at file. Where a text names the folder from, as a generated script may, it will name to.
func (e imageEntry) write(file, from, to string) error {
	data := e.data
	if bytes.IndexByte(data, 0) < 0 && bytes.Contains(data, []byte(from)) {
		data = bytes.ReplaceAll(data, []byte(from), []byte(to))
	}
	switch {
	case e.mode.IsDir():
		return os.MkdirAll(file, 0o700)
	case !e.mode.IsRegular():
		return os.Symlink(string(data), file)
	}
	// A child forked now would hold the file open for writing, and Linux would refuse to run it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(file, data, e.mode.Perm())
}
