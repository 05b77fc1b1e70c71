package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"pzl/internal/held"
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
	empty    bool // absent, or of no length
	writable bool
}

// opening is held while a file is read other than through SQLite, so that no other store connects to it meanwhile.
var opening sync.Mutex

func isHeld(path string) bool { return held.Has(path, 0) }

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// claim finds the state of the file, and counts it as open until the store is closed.
func (s *Store) claim() (file fileState, err error) {
	opening.Lock()
	defer opening.Unlock()
	if isHeld(s.path) { // it was inspected then, and SQLite will find out if it is read-only
		file.writable = true
	} else if file, err = s.inspect(); err != nil {
		return file, err
	}
	s.release = held.Add(s.path)
	return file, nil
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
