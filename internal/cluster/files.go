package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"pzl/store/model"
)

// A file is kept in the run's stream, a chunk to a subject. NATS's object store would need a second stream, a consumer
// for each download and a record of each deletion, all of which count against an account's limits.
const (
	maxChunk = 256 << 10
	// A file moves a part at a time, whose chunks are all on their way at once.
	partSize = 1 << 20
	// maxParts bounds the memory of a connection's transfers, on both of its ends.
	maxParts       = 8
	leastChunkWait = 2 * time.Second

	// Each chunk says how long the file is and how it was cut, since users of one server may have different limits.
	headerSize  = "Pzl-Size"
	headerChunk = "Pzl-Chunk"
)

var errNoFile = errors.New("a file is missing on the server")

// fileOf names a file that goes when its batch is done, at the latest.
func fileOf(batch, name string) string { return batch + "/" + name }

// token is safe in a subject, whoever chose the name.
func token(name string) string { return digestOf([]byte(name))[:32] }

func batchPrefix(run, batch string) string { return subject(run, topicFile) + "." + token(batch) + "." }

func filePrefix(run, name string) string {
	batch, _, _ := strings.Cut(name, "/")
	return batchPrefix(run, batch) + token(name) + "."
}

func chunkSubject(run, name string, offset int64) string {
	return filePrefix(run, name) + strconv.FormatInt(offset, 10)
}

// upload stores a file. What is the user's word for it.
func (q *queue) upload(ctx context.Context, name, what string, content model.Content) error {
	return q.whenRoom(ctx, what, content.Size(), func() error {
		err := q.putFile(ctx, name, content)
		if isFull(err) {
			q.discard(ctx, name) // so that others can finish theirs
		}
		return err
	})
}

func (q *queue) putFile(ctx context.Context, name string, content model.Content) error {
	reader, err := content.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	size, chunk := content.Size(), min(maxChunk, q.maxBody())
	buffer := make([]byte, min(size, partSize/chunk*chunk))
	for offset := int64(0); offset == 0 || offset < size; offset += max(1, int64(len(buffer))) {
		part := buffer[:min(int64(len(buffer)), size-offset)]
		if _, err := io.ReadFull(reader, part); err != nil {
			return err
		}
		err := q.movePart(ctx, part, chunk, func(ctx context.Context, at int64, data []byte) error {
			msg := &nats.Msg{Subject: chunkSubject(q.run, name, offset+at), Data: data, Header: nats.Header{
				headerSize: {strconv.FormatInt(size, 10)}, headerChunk: {strconv.FormatInt(chunk, 10)},
			}}
			_, err := q.js.PublishMsg(ctx, msg)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) download(ctx context.Context, name string, to io.Writer) error {
	var first *jetstream.RawStreamMsg
	err := q.movePart(ctx, nil, maxChunk, func(ctx context.Context, _ int64, _ []byte) (err error) {
		first, err = q.getChunk(ctx, name, 0)
		return err
	})
	if err != nil {
		return err
	}
	size, sizeErr := strconv.ParseInt(first.Header.Get(headerSize), 10, 64)
	chunk, chunkErr := strconv.ParseInt(first.Header.Get(headerChunk), 10, 64)
	if sizeErr != nil || chunkErr != nil || chunk < leastPayload-headerRoom || chunk > maxChunk || int64(len(first.Data)) != min(size, chunk) {
		return errDamaged(size)
	}
	if _, err := to.Write(first.Data); err != nil {
		return err
	}
	buffer := make([]byte, min(size, partSize/chunk*chunk))
	for offset := chunk; offset < size; offset += int64(len(buffer)) {
		part := buffer[:min(int64(len(buffer)), size-offset)]
		err := q.movePart(ctx, part, chunk, func(ctx context.Context, at int64, data []byte) error {
			msg, err := q.getChunk(ctx, name, offset+at)
			if err != nil {
				return err
			}
			copy(data, msg.Data)
			return nil
		})
		if err == nil {
			_, err = to.Write(part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) getChunk(ctx context.Context, name string, offset int64) (*jetstream.RawStreamMsg, error) {
	msg, err := q.stream.GetLastMsgForSubject(ctx, chunkSubject(q.run, name, offset))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, errNoFile
	}
	return msg, err
}

// movePart calls move for all the chunks of a part at once. An empty part has one.
func (q *queue) movePart(ctx context.Context, part []byte, chunk int64, move func(ctx context.Context, at int64, data []byte) error) error {
	select {
	case q.parts <- struct{}{}:
		defer func() { <-q.parts }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// One failure does not cancel the others, or a chunk could arrive after its file was discarded.
	var group errgroup.Group
	size := int64(len(part))
	for at := int64(0); at == 0 || at < size; at += chunk {
		group.Go(func() error {
			return q.persist(ctx, func(ctx context.Context) error { return move(ctx, at, part[at:min(at+chunk, size)]) })
		})
	}
	return group.Wait()
}

// persist retries the move of a chunk. A lost server takes requests with it, and a slow link looks the same at first,
// so the first try is as brief as this link has shown it can be, and those that time out grow longer.
func (q *queue) persist(ctx context.Context, move func(context.Context) error) error {
	limit := leastChunkWait + 2*time.Duration(q.slowestChunk.Load())
	return q.retry(ctx, func() error {
		trying, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		start := time.Now()
		err := move(trying)
		if took := int64(time.Since(start)); err == nil && took > q.slowestChunk.Load() {
			q.slowestChunk.Store(took)
		}
		if trying.Err() != nil {
			limit *= 4
		}
		return err
	})
}

func errDamaged(size int64) error { return fmt.Errorf("a file of %d bytes arrived damaged", size) }

// downloadFile makes a new file in dir. It must have the wanted size and digest.
func (q *queue) downloadFile(ctx context.Context, name, dir string, want model.Large) (path string, err error) {
	file, err := os.CreateTemp(dir, "pzl-received-")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	err = q.download(ctx, name, io.MultiWriter(file, sum))
	size, seekErr := file.Seek(0, io.SeekCurrent)
	err = errors.Join(err, seekErr, file.Close())
	if err == nil && (size != want.Size || hex.EncodeToString(sum.Sum(nil)) != want.Digest) {
		err = errDamaged(want.Size)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func digestOfFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// discard frees the server's space early. What it misses goes with the run's stream.
func (q *queue) discard(ctx context.Context, names ...string) {
	for _, name := range names {
		_ = q.stream.Purge(ctx, jetstream.WithPurgeSubject(filePrefix(q.run, name)+"*"))
	}
}

// discardBatch is discard for all of a batch's files, those that lost workers left among them.
func (q *queue) discardBatch(ctx context.Context, batch string) {
	_ = q.retry(ctx, func() error { return q.stream.Purge(ctx, jetstream.WithPurgeSubject(batchPrefix(q.run, batch)+">")) })
}

// isLocal tells a failure of this machine's disk from one of the network or the other side.
func isLocal(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}
