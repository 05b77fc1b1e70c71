package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"time"

	"pzl/store/model"
)

const (
	// A file is stored as objects of this size, the last one shorter. The client sends all of an object
	// without waiting for the server, which drops what its disk cannot keep up with beyond 128 MB.
	partSize = 4 << 20
	// A download is given up once it has taken longer than this many bytes a second would.
	slowestLink = 50 << 10
)

func partName(name string, part int) string { return name + "/" + strconv.Itoa(part) }

// inputName names a large input or answer. Each batch has its own, so that it can go when the batch is done.
func inputName(batch string, large *model.Large) string { return batch + "/" + large.Digest }

func (q *queue) upload(ctx context.Context, name string, content model.Content) error {
	reader, err := content.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	var data bytes.Buffer
	for part := 0; part == 0 || data.Len() == partSize; part++ {
		data.Reset()
		if _, err := data.ReadFrom(io.LimitReader(reader, partSize)); err != nil {
			return err
		}
		err := q.retry(ctx, func() error {
			_, err := q.objects.PutBytes(ctx, partName(name, part), data.Bytes())
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) download(ctx context.Context, name string, to io.Writer) error {
	var data []byte
	for part := 0; part == 0 || len(data) == partSize; part++ {
		err := q.retry(ctx, func() (err error) {
			data, err = q.get(ctx, partName(name, part))
			return err
		})
		if err == nil {
			_, err = to.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// get reads an object, which the client checks against the digest taken at its upload.
func (q *queue) get(ctx context.Context, name string) ([]byte, error) {
	info, err := q.objects.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	// Without a deadline, the client would allow five seconds whatever the size.
	ctx, cancel := context.WithTimeout(ctx, q.redelivery()+time.Duration(info.Size/slowestLink)*time.Second)
	defer cancel()
	// A read that waits for a server that has gone does not notice that ctx is cancelled.
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = q.objects.GetBytes(ctx, name)
		read <- err
	}()
	select {
	case err := <-read:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// downloadFile makes a new file in dir. It must have the wanted size, and the digest if one is known.
func (q *queue) downloadFile(ctx context.Context, name, dir string, want model.Large) (path string, err error) {
	file, err := os.CreateTemp(dir, "pzl-received-")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	err = q.download(ctx, name, io.MultiWriter(file, sum))
	size, seekErr := file.Seek(0, io.SeekCurrent)
	err = errors.Join(err, seekErr, file.Close())
	if err == nil && (size != want.Size || want.Digest != "" && hex.EncodeToString(sum.Sum(nil)) != want.Digest) {
		err = fmt.Errorf("a file of %d bytes arrived damaged", want.Size)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// discard frees the server's space early. What it misses goes with the run's object store.
func (q *queue) discard(ctx context.Context, names ...string) {
	for _, name := range names {
		for part := 0; name != "" && q.objects.Delete(ctx, partName(name, part)) == nil; {
			part++
		}
	}
}

// isLocal tells a failure of this machine's disk from one of the network or the other side.
func isLocal(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}
