// Package scratch makes temporary files, and clears those that a killed pzl left. It imports nothing of ours.
//
// Each name holds the process that made it, so that it takes no lock to tell what is abandoned.
package scratch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Dir makes a private folder and returns its absolute path, which holds in a child's folder too.
func Dir(purpose string) (string, error) {
	Sweep()
	dir, err := os.MkdirTemp("", pattern(purpose))
	if err != nil {
		return "", fmt.Errorf("making a temporary folder: %w", err)
	}
	return filepath.Abs(dir)
}

// File makes a private file.
func File(purpose string) (*os.File, error) {
	Sweep()
	file, err := os.CreateTemp("", pattern(purpose))
	if err != nil {
		return nil, fmt.Errorf("making a temporary file: %w", err)
	}
	return file, nil
}

func pattern(purpose string) string { return "pzl-" + purpose + "-*" + ownMark() }

// Sweep clears the system's temporary folder of what dead processes left, the first time that it is called.
var Sweep = sync.OnceFunc(func() { RemoveAbandoned(os.TempDir(), "pzl-") })

// Unfinished names a file or folder beside path, to be renamed to it once it is whole.
func Unfinished(path string) string {
	RemoveAbandoned(filepath.Dir(path), "")
	return path + ownMark()
}

// RemoveAbandoned removes the entries of dir, among those with a prefix, whose process has died.
func RemoveAbandoned(dir, prefix string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // here and below, what stays can wait for the next process
	for _, name := range names {
		if strings.HasPrefix(name, prefix) && isAbandoned(name) {
			_ = RemoveAll(filepath.Join(dir, name))
		}
	}
}

// RemoveAll is os.RemoveAll for a folder in which a program may have changed permissions.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal below reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
