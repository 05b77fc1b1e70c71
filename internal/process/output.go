package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"pzl/internal/scratch"
	"pzl/store/model"
)

// RunawayKept is how much is kept of the output of a program that was stopped.
const RunawayKept = 64 << 10

const stderrKept = 4 << 10

// capture gathers an output in memory and, once it is large, in a file.
type capture struct {
	limit int64
	size  int64
	start []byte // all of a small output; the first part of a large one
	file  *os.File
	err   error
}

func (c *capture) over() bool { return c.size > c.limit }

// Write always takes everything, so that the program never blocks; finish reports a failure.
func (c *capture) Write(p []byte) (int, error) {
	c.size += int64(len(p))
	switch {
	case c.size <= model.MaxInMemory:
		c.start = append(c.start, p...)
	case !c.over() && c.err == nil:
		c.err = c.spill(p)
	}
	return len(p), nil
}

func (c *capture) spill(p []byte) (err error) {
	if c.file == nil {
		c.file, err = scratch.File("output")
		if err != nil {
			return err
		}
		if _, err := c.file.Write(c.start); err != nil {
			return err
		}
	}
	_, err = c.file.Write(p)
	return err
}

func (c *capture) finish(onlyStart bool) (model.Content, error) {
	if onlyStart {
		c.discard()
		return model.Content{Bytes: bytes.Clone(c.start[:min(len(c.start), RunawayKept)])}, nil
	}
	if c.file == nil && c.err == nil {
		return model.Content{Bytes: c.start}, nil
	}
	if c.err == nil {
		c.err = c.file.Close()
	}
	if c.err != nil {
		c.discard()
		return model.Content{}, fmt.Errorf("keeping a program's output: %w", c.err)
	}
	return model.Content{Large: &model.Large{Size: c.size, Path: c.file.Name()}}, nil
}

func (c *capture) discard() {
	if c.file != nil {
		_ = c.file.Close()
		_ = os.Remove(c.file.Name())
	}
}

// ReadOutput takes in a file that a program has written, up to the output limit. What is no plain file counts as empty.
func ReadOutput(path string, limits model.Limits) (model.Content, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return model.Content{}, nil // the program wrote none
	}
	_ = os.Chmod(path, 0o600) // if that was needed and fails, so does the next
	file, err := os.Open(path)
	if err != nil {
		return model.Content{}, err
	}
	defer file.Close()
	c := capture{limit: mebibytes(limits.OutputMB)}
	if _, err := io.Copy(&c, io.LimitReader(file, c.limit)); err != nil {
		c.discard()
		return model.Content{}, err
	}
	return c.finish(false)
}

// Discard removes the file of a large content that will not be handed on.
func Discard(content model.Content) {
	if content.Large != nil {
		_ = os.Remove(content.Large.Path) // at worst a temporary file stays
	}
}

// errorStream is what is kept of a program's stderr.
type errorStream struct {
	tail    tail
	metrics metricScanner
}

func (s *errorStream) Write(p []byte) (int, error) {
	_, _ = s.metrics.Write(p) // it takes everything
	return s.tail.Write(p)
}

// tail keeps the end of what is written to it.
type tail struct {
	size int
	kept []byte // up to twice the size, so that a short write moves nothing
}

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p[max(0, len(p)-t.size):]...)
	if excess := len(t.kept) - t.size; excess > t.size {
		t.kept = t.kept[:copy(t.kept, t.kept[excess:])]
	}
	return len(p), nil
}

func (t *tail) bytes() []byte { return bytes.Clone(t.kept[max(0, len(t.kept)-t.size):]) }

// WriteFile makes a private copy of a content. Programs and checkers only ever
// get copies: even a file opened for reading can be reopened for writing.
func WriteFile(ctx context.Context, path string, content model.Content) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(copyContent(ctx, f, content), f.Close())
}

func copyContent(ctx context.Context, to *os.File, content model.Content) error {
	if content.Large == nil {
		_, err := to.Write(content.Bytes)
		return err
	}
	from, err := content.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	for err == nil {
		_, err = io.CopyN(to, from, 16<<20)
		if errors.Is(err, io.EOF) {
			return nil
		}
		err = cmp.Or(err, ctx.Err())
	}
	return err
}
