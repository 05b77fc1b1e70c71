package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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

// inspect reads the header without SQLite, which might recover or convert a file that is not ours.
// It must come before any connection: closing a file drops the process's POSIX locks on it.
func (s *Store) inspect(knownVersion int) (fileState, error) {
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
	if version := int(binary.BigEndian.Uint32(header[userVersionOffset:])); version > knownVersion {
		return state, s.tooNew(version, knownVersion)
	}
	return state, nil
}
