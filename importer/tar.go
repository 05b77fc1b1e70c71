package importer

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"

	"pzl/store/model"
)

// readTar copies the files' bytes into one spool, since a tar stream cannot be read out of order.
func (a *archive) readTar(ctx context.Context, n *node) error {
	whole := *n
	whole.size = 0 // the limit on expansion applies to an archive, not the one on a file
	file, err := whole.open()
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var stream io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if stream, err = gzip.NewReader(buffered); err != nil {
			return a.damaged(err)
		}
	}
	bodies, err := newSpool()
	if err != nil {
		return err
	}
	a.file = bodies
	// Headers and padding expand too, so the stream itself is bounded, with room for a header and a long name an entry.
	stream = interruptible{ctx, io.LimitReader(stream, a.allowance.limit+maxEntries*2048)}
	for r := tar.NewReader(stream); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, stream)
			if err == nil { // gzip's checksum comes last
				return nil
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return a.damaged(err)
		}
		if err := a.addTarEntry(header, namedReader{io.NopCloser(r), n.shown + " is damaged"}, bodies); err != nil {
			return err
		}
	}
}

func (a *archive) addTarEntry(header *tar.Header, body io.Reader, bodies *spool) error {
	if header.Typeflag == tar.TypeXGlobalHeader {
		return a.count()
	}
	placed, err := a.place(header.Name, header.FileInfo().Mode(), uint64(header.Size))
	switch {
	case err != nil:
		return err
	case header.Typeflag == tar.TypeLink:
		// A hard link is a second name for an earlier entry.
		first, err := folder{root: a.root}.find(entryName(header.Linkname))
		if err != nil || first.content == nil {
			return model.Inputf("%s: the entry %q is a link to %q, which the archive does not hold", a.root.shown, header.Name, header.Linkname)
		}
		placed.size, placed.content = first.size, first.content
		return a.spend(uint64(first.size))
	case placed.isLink():
		placed.link = entryName(header.Linkname)
	case placed.mode.IsRegular():
		return bodies.keep(placed, body)
	}
	return nil
}
