package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/model"
)

const (
	headerBatch = "Pzl-Batch"
	// headerObject names the object that holds a body too large for a message.
	headerObject = "Pzl-Object"
	maxInline    = 512 << 10
	headerRoom   = 1 << 10
	// A download is given up once it has taken longer than this many bytes a second would.
	slowestLink = 50 << 10
)

// payload is what travels as gob.
type payload interface{ model.Batch | report | order }

func encode[T payload](value T) ([]byte, error) {
	var body bytes.Buffer
	err := gob.NewEncoder(&body).Encode(value)
	return body.Bytes(), err
}

func decode[T payload](body io.Reader) (value T, err error) {
	err = gob.NewDecoder(body).Decode(&value)
	return value, err
}

// send queues a batch or its report, and returns the name of the object that it needed, if any.
func send[T payload](ctx context.Context, q *queue, topic, batch string, value T) (object string, err error) {
	msg := nats.NewMsg(subject(q.run, topic))
	msg.Header.Set(headerBatch, batch)
	if msg.Data, err = encode(value); err != nil {
		return "", err
	}
	if int64(len(msg.Data)) > min(maxInline, q.conn.MaxPayload()-headerRoom) {
		object = rand.Text()
		if err := q.upload(ctx, object, model.Content{Bytes: msg.Data}); err != nil {
			return "", err
		}
		msg.Data = nil
		msg.Header.Set(headerObject, object)
	}
	return object, q.retry(ctx, func() error {
		_, err := q.js.PublishMsg(ctx, msg)
		return err
	})
}

func receive[T payload](ctx context.Context, q *queue, msg jetstream.Msg) (value T, err error) {
	object := msg.Headers().Get(headerObject)
	if object == "" {
		return decode[T](bytes.NewReader(msg.Data()))
	}
	var body *bytes.Buffer
	err = q.retry(ctx, func() error {
		body = &bytes.Buffer{}
		return q.download(ctx, object, body)
	})
	if err != nil {
		return value, err
	}
	return decode[T](body)
}

// inputName is the object of a large input or answer. Each batch has its own, so that it can go when the batch is done.
func inputName(batch string, large *model.Large) string { return batch + "/" + large.Digest }

func (q *queue) upload(ctx context.Context, name string, content model.Content) error {
	return q.retry(ctx, func() error {
		reader, err := content.Open()
		if err != nil {
			return err
		}
		defer reader.Close()
		_, err = q.objects.Put(ctx, jetstream.ObjectMeta{Name: name}, reader)
		return err
	})
}

// download copies an object, which the client checks against the digest taken at its upload.
// After an error, to may still be written to.
func (q *queue) download(ctx context.Context, name string, to io.Writer) error {
	info, err := q.objects.GetInfo(ctx, name)
	if err != nil {
		return err
	}
	// Without a deadline, the client would allow five seconds whatever the size.
	ctx, cancel := context.WithTimeout(ctx, q.patience()+time.Duration(info.Size/slowestLink)*time.Second)
	defer cancel()
	object, err := q.objects.Get(ctx, name)
	if err != nil {
		return err
	}
	// A read that waits for a server that has gone does not notice ctx.
	copied := make(chan error, 1)
	go func() {
		defer object.Close()
		_, err := io.Copy(to, object)
		copied <- err
	}()
	select {
	case err := <-copied:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// downloadFile puts an object in a new file of dir. It must have the wanted size, and the digest if one is known.
func (q *queue) downloadFile(ctx context.Context, name, dir string, want model.Large) (path string, err error) {
	var got model.Large
	err = q.retry(ctx, func() error {
		file, err := os.CreateTemp(dir, "pzl-received-")
		if err != nil {
			return err
		}
		sum := sha256.New()
		if err = q.download(ctx, name, io.MultiWriter(file, sum)); err == nil {
			got.Path, got.Digest = file.Name(), hex.EncodeToString(sum.Sum(nil))
			got.Size, err = file.Seek(0, io.SeekCurrent)
		}
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(file.Name())
		}
		return err
	})
	if err == nil && (got.Size != want.Size || want.Digest != "" && got.Digest != want.Digest) {
		return "", errors.Join(fmt.Errorf("a file of %d bytes arrived damaged", want.Size), os.Remove(got.Path))
	}
	return got.Path, err
}

// discard frees the server's space early. What it misses goes with the run's object store.
func (q *queue) discard(ctx context.Context, names ...string) {
	for _, name := range names {
		if name != "" {
			_ = q.objects.Delete(ctx, name)
		}
	}
}

// isLocal tells a failure of this machine's disk from one of the network or the other side.
func isLocal(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}
