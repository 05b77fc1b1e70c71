package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"io"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/judge"
	"pzl/store/model"
)

const (
	headerBatch = "Pzl-Batch"
	// A body too large for a message is a file, with this name and digest.
	headerFile   = "Pzl-File"
	headerDigest = "Pzl-Digest"
	maxInline    = 512 << 10
)

// payload is what travels as gob.
type payload interface{ judge.Batch | report | setup }

func encode[T payload](value T) ([]byte, error) {
	var body bytes.Buffer
	err := gob.NewEncoder(&body).Encode(value)
	return body.Bytes(), err
}

func decode[T payload](body io.Reader) (value T, err error) {
	err = gob.NewDecoder(body).Decode(&value)
	return value, err
}

// send queues a batch or its report, and says whether that needed a file. What is the user's word for it.
func send[T payload](ctx context.Context, q *queue, topic, batch, what string, value T) (inFile bool, err error) {
	msg := nats.NewMsg(subject(q.run, topic))
	msg.Header.Set(headerBatch, batch)
	msg.Data, err = encode(value)
	if err != nil {
		return false, err
	}
	inFile = int64(len(msg.Data)) > min(maxInline, q.maxBody())
	if inFile {
		name := fileOf(batch, rand.Text())
		if err := q.upload(ctx, name, what, model.Content{Bytes: msg.Data}); err != nil {
			return inFile, err
		}
		msg.Header.Set(headerFile, name)
		msg.Header.Set(headerDigest, digestOf(msg.Data))
		msg.Data = nil
	}
	return inFile, q.whenRoom(ctx, what, int64(msg.Size()), func() error {
		return q.retry(ctx, func() error {
			_, err := q.js.PublishMsg(ctx, msg)
			return err
		})
	})
}

func receive[T payload](ctx context.Context, q *queue, msg jetstream.Msg) (value T, err error) {
	name := msg.Headers().Get(headerFile)
	if name == "" {
		return decode[T](bytes.NewReader(msg.Data()))
	}
	var body bytes.Buffer
	if err := q.download(ctx, name, &body); err != nil {
		return value, err
	}
	if digestOf(body.Bytes()) != msg.Headers().Get(headerDigest) {
		return value, errDamaged(int64(body.Len()))
	}
	return decode[T](&body)
}
