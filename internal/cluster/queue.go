package cluster

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"pzl/store/model"
)

// A run's subjects are "pzl.RUN." and one of these. Work and results also name their consumers.
const (
	topicWork    = "work"
	topicResults = "results"
	topicNotice  = "notice"
	topicStatus  = "status"
	topicFull    = "full"
	topicFile    = "file" // followed by three more tokens
	// subjectHello is where a worker that has just connected asks for the notices.
	subjectHello = "pzl.hello"

	streamPrefix = "PZL_"
	leaseKey     = "pzl-lease"
)

func subject(run, topic string) string { return "pzl." + run + "." + topic }

// timing derives every wait from the one that the user sets: how long a worker may be silent before its work goes to another.
type timing time.Duration

func (t timing) redelivery() time.Duration { return time.Duration(t) }

// beat is how often each side shows that it is alive.
func (t timing) beat() time.Duration { return min(time.Duration(t)/5, time.Second) }

// patience is how long either side bears with a silent coordinator or server.
func (t timing) patience() time.Duration { return 3 * time.Duration(t) }

// lease is how long a run's stream outlives its last notice.
func (t timing) lease() time.Duration { return 10 * time.Duration(t) }

// queue is one run's stream and its two consumers.
type queue struct {
	*link
	timing
	run      string
	stream   jetstream.Stream
	incoming jetstream.Consumer // of results for the coordinator, of work for a worker
}

func (q *queue) streamConfig(storage jetstream.StorageType, replicas int) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name:      streamPrefix + q.run,
		Subjects:  []string{subject(q.run, topicWork), subject(q.run, topicResults), subject(q.run, topicNotice), subject(q.run, topicFile) + ".>"},
		Retention: jetstream.WorkQueuePolicy,
		Storage:   storage,
		Replicas:  replicas,
		Discard:   jetstream.DiscardNew,
		// A direct read is quicker, but a replica that lags may answer it.
		AllowDirect: replicas == 1,
		// The stream keeps the last notice, so that its time tells a dead run from a live one.
		AllowRollup: true,
		Metadata:    map[string]string{leaseKey: q.lease().String()},
	}
}

// create makes the run's queue, for its coordinator.
func (q *queue) create(ctx context.Context, config jetstream.StreamConfig) (err error) {
	q.stream, err = q.js.CreateStream(ctx, config)
	if err != nil {
		return err
	}
	// Deliveries have no limit, since a message that ran out of them would stay in the stream with no verdict.
	consumer := func(topic string) (jetstream.Consumer, error) {
		return q.stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: topic, FilterSubject: subject(q.run, topic), AckWait: q.redelivery(), MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
	}
	_, err = consumer(topicWork)
	if err != nil {
		return err
	}
	q.incoming, err = consumer(topicResults)
	return err
}

// open finds the run's queue, for a worker.
func (q *queue) open(ctx context.Context) (err error) {
	q.incoming, err = q.js.Consumer(ctx, streamPrefix+q.run, topicWork)
	if err == nil {
		q.stream, err = q.js.Stream(ctx, streamPrefix+q.run)
	}
	return err
}

// retry rides out a break in the connection, or a server that is busy.
func (q *queue) retry(ctx context.Context, try func() error) error {
	err := try()
	for deadline := time.Now().Add(q.patience()); err != nil && time.Now().Before(deadline); err = try() {
		if errors.Is(err, errNoFile) || isFull(err) || model.IsInput(err) || sleep(ctx, retryPause) != nil {
			break
		}
	}
	return err
}

func (l *link) remove(ctx context.Context, name string) {
	_ = l.js.DeleteStream(ctx, name) // a later sweep tries again
}

// sweep removes the streams of runs whose coordinator has died. All its times are the server's own.
func (l *link) sweep(ctx context.Context) {
	var dead []string
	for info := range l.js.ListStreams(ctx).Info() {
		lease, err := time.ParseDuration(info.Config.Metadata[leaseKey])
		silence := min(info.TimeStamp.Sub(info.Created), info.TimeStamp.Sub(info.State.LastTime))
		if err == nil && strings.HasPrefix(info.Config.Name, streamPrefix) && silence > lease {
			dead = append(dead, info.Config.Name)
		}
	}
	for _, name := range dead {
		_ = l.js.DeleteObjectStore(ctx, name) // a run of an older pzl has one
		l.remove(ctx, name)
	}
}
