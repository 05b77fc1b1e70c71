package importer

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"pzl/store/model"
)

func (a *archive) readZip(ctx context.Context, n *node) error {
	file, err := a.seekable(ctx, n)
	if err != nil {
		return err
	}
	r, err := zip.NewReader(file, n.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // place names the entry
		return a.damaged(err)
	}
	for _, entry := range r.File {
		const encrypted = 1
		if entry.Flags&encrypted != 0 {
			return model.Inputf("%s needs a password; unpack it and import the folder", n.shown)
		}
		mode := entry.Mode()
		if strings.HasSuffix(entry.Name, `\`) {
			mode = fs.ModeDir
		}
		placed, err := a.place(entry.Name, mode, entry.UncompressedSize64)
		if err != nil {
			return err
		}
		placed.content = entry.Open
		if placed.isLink() {
			target, err := (&node{shown: placed.shown, content: entry.Open}).head(maxPathLength)
			if err != nil {
				return err
			}
			placed.link = entryName(string(target))
		}
	}
	return ctx.Err()
}

func (a *archive) seekable(ctx context.Context, n *node) (io.ReaderAt, error) {
	if !n.archived {
		file, err := os.Open(n.origin)
		if err != nil {
			return nil, unreadable(n.shown, err)
		}
		a.file = file
		return file, nil
	}
	r, err := n.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	copied, err := newSpool()
	if err != nil {
		return nil, err
	}
	a.file = copied
	return copied, copied.keep(&node{}, interruptible{ctx, r})
}
