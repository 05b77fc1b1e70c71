package importer

import (
	"context"
	"errors"
	"io"
	"os"

	"pzl/internal/scratch"
)

// spool is a temporary file for bytes that arrive once and are read several times.
type spool struct {
	*os.File
	size     int64
	unlinked bool
}

func newSpool() (*spool, error) {
	file, err := scratch.File("import")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, even a killed import leaves nothing behind.
	return &spool{File: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

// keep appends r's bytes and makes them n's content.
func (s *spool) keep(n *node, r io.Reader) error {
	start := s.size
	size, err := io.Copy(s.File, r)
	s.size += size
	n.size = size
	n.content = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(s.File, start, size)), nil }
	return err
}

func (s *spool) Close() error {
	err := s.File.Close()
	if !s.unlinked {
		err = errors.Join(err, os.Remove(s.Name()))
	}
	return err
}

// interruptible ends a long copy when its context does.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
