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
	// headerObject names the object that holds a body too large for a message.
	headerObject = "Pzl-Object"
	maxInline    = 512 << 10
	headerRoom   = 1 << 10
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

// send queues a batch or its report, and returns the name of the object that it needed, if any.
func send[T payload](ctx context.Context, q *queue, topic, batch string, value T) (object string, err error) {
	msg := nats.NewMsg(subject(q.run, topic))
	msg.Header.Set(headerBatch, batch)
	msg.Data, err = encode(value)
	if err != nil {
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
	var body bytes.Buffer
	if err := q.download(ctx, object, &body); err != nil {
		return value, err
	}
	return decode[T](&body)
}
