package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// applicationID marks a SQLite file as a pzl archive. It spells "pzl1".
const applicationID = 0x707a6c31

// The layout of a SQLite file's header.
const (
	sqliteMagic         = "SQLite format 3\x00"
	headerSize          = 100
	userVersionOffset   = 60
	applicationIDOffset = 68
)

type fileState struct {
	path     string
	empty    bool // absent, or of no length
	writable bool
}

// opened has the archives that this process has open. Closing a file drops all of the process's POSIX
// locks on it, SQLite's among them, so nothing but SQLite may open these.
var opened = struct {
	sync.Mutex
	files map[*Store]fileState
}{files: make(map[*Store]fileState)}

// findOpened needs opened to be locked.
func findOpened(path string) (fileState, bool) {
	for _, file := range opened.files {
		if file.path == path || sameFile(file.path, path) {
			return file, true
		}
	}
	return fileState{}, false
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// claim finds the state of the file, and counts it as open until the store is closed.
func (s *Store) claim() (file fileState, err error) {
	opened.Lock()
	defer opened.Unlock()
	file, known := findOpened(s.path)
	if !known || !exists(s.path) {
		if file, err = s.inspect(); err != nil {
			return file, err
		}
	}
	opened.files[s] = fileState{path: s.path, writable: file.writable || file.empty}
	return file, nil
}

func (s *Store) release() {
	opened.Lock()
	defer opened.Unlock()
	delete(opened.files, s)
}

// inspect reads the header without SQLite, which might recover or convert a file that is not ours.
func (s *Store) inspect() (fileState, error) {
	info, err := os.Stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fileState{empty: true}, nil
	case err != nil:
		return fileState{}, err
	case !info.Mode().IsRegular():
		return fileState{}, fmt.Errorf("%s is not a file, so it cannot be an archive; name one with option Path", s.name)
	case info.Size() == 0:
		return fileState{empty: true}, nil
	}
	file, err := os.OpenFile(s.path, os.O_RDWR, 0)
	state := fileState{writable: err == nil}
	if err != nil {
		if file, err = os.Open(s.path); err != nil {
			return state, err
		}
	}
	defer file.Close()

	header := make([]byte, headerSize)
	if _, err := io.ReadFull(file, header); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return state, err
	}
	if string(header[:len(sqliteMagic)]) != sqliteMagic {
		return state, fmt.Errorf("%s is not a SQLite database, so it is no pzl archive; it was left as it is", s.name)
	}
	if binary.BigEndian.Uint32(header[applicationIDOffset:]) != applicationID {
		return state, fmt.Errorf("%s is another program's SQLite database, not a pzl archive; it was left as it is", s.name)
	}
	if version := int(binary.BigEndian.Uint32(header[userVersionOffset:])); version > len(s.scripts) {
		return state, s.tooNew(version)
	}
	return state, nil
}
