package cluster

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// shortage tells a run's coordinator that the server has no room for something.
type shortage struct {
	What   string        `json:"what"`
	Bytes  int64         `json:"bytes"`
	Waited time.Duration `json:"waited_ns"`
}

// whenRoom stores something as soon as it fits. It is the coordinator that makes more room, or gives up and ends the run.
func (q *queue) whenRoom(ctx context.Context, what string, size int64, store func() error) error {
	for first := time.Now(); ; {
		start := time.Now()
		err := store()
		if !isFull(err) {
			return err
		}
		if body, err := json.Marshal(shortage{What: q.shortened(what), Bytes: size, Waited: time.Since(first)}); err == nil {
			_ = q.conn.Publish(subject(q.run, topicFull), body) // the next try sends another
		}
		// Two that each took half of what they need must not meet again.
		if err := sleep(ctx, retryPause/4+rand.N(retryPause+2*time.Since(start))); err != nil {
			return err
		}
	}
}

// room is how much a run may keep on the server, as its coordinator knows it.
type room struct {
	queue  *queue
	config jetstream.StreamConfig // with a MaxBytes only if the account wants one
	most   int64                  // that the account allows
	bytes  atomic.Int64
	eased  atomic.Pointer[time.Time] // when there last came to be more of it
}

func newRoom(q *queue, config jetstream.StreamConfig, most int64) *room {
	r := &room{queue: q, config: config, most: most}
	r.bytes.Store(most)
	if config.MaxBytes > 0 {
		r.bytes.Store(config.MaxBytes)
	}
	r.ease()
	return r
}

// forCases leaves the other half to results, without which no case could make way.
func (r *room) forCases() int64 { return r.bytes.Load() / 2 }

func (r *room) ease() { r.eased.Store(new(time.Now())) }

// watch answers shortages, until ctx ends or one cannot be met.
func (r *room) watch(ctx context.Context) error {
	q := r.queue
	shortages := make(chan *nats.Msg, 64) // those that do not fit are sent again
	subscription, err := q.conn.ChanSubscribe(subject(q.run, topicFull), shortages)
	if err != nil {
		return err
	}
	defer subscription.Unsubscribe() //nolint:errcheck // fails only once the connection is closed
	return each(ctx, shortages, func(ctx context.Context, msg *nats.Msg) error {
		var s shortage
		understood := json.Unmarshal(msg.Data, &s) == nil
		if !understood {
			return nil
		}
		if s.Bytes > r.most {
			return r.exhausted(s)
		}
		r.grow(ctx, s.Bytes)
		if min(s.Waited, time.Since(*r.eased.Load())) > q.patience() {
			return r.exhausted(s)
		}
		return nil
	})
}

// grow reserves up to so many more bytes, if the stream has a size and the server agrees.
func (r *room) grow(ctx context.Context, by int64) {
	if r.config.MaxBytes <= 0 {
		return
	}
	for by = min(max(by, leastReserved), r.most-r.config.MaxBytes); by > 0; by /= 2 {
		larger := r.config
		larger.MaxBytes += by
		_, err := r.queue.js.UpdateStream(ctx, larger)
		if err == nil {
			r.config = larger
			r.bytes.Store(larger.MaxBytes)
			r.ease()
		}
		if !isTooLarge(err) || by < leastReserved {
			return
		}
	}
}

func (r *room) exhausted(s shortage) error {
	var allowed string
	if r.most != unlimited {
		allowed = ", and the account leaves this run " + human.Bytes(r.most) + " in all"
	}
	advice := storageAdvice
	if r.config.Storage == jetstream.MemoryStorage {
		advice = "give the account a max_file, or raise its max_mem"
	}
	if r.config.Replicas > 1 {
		advice += ", or set option Replicas to 1"
	}
	return model.Inputf("the server has no room for %s, which takes %s%s; %s", safetext.Line(s.What), human.Bytes(s.Bytes), allowed, advice)
}
