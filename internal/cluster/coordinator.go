package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/judge"
	"pzl/store/model"
)

// DefaultRedeliverAfter is how long a worker may be silent before its work goes to another.
const DefaultRedeliverAfter = 15 * time.Second

// Coordinator hands runs to workers through one server. It judges nothing itself.
type Coordinator struct {
	// Replicas is how many servers keep each run. With 0, it is three where the server allows that, and otherwise one.
	Replicas int

	link       *link
	timing     timing
	tell       func(string)
	announced  sync.Map
	saidSingle sync.Once
}

// Connect reaches an existing server. Tell gets the news of workers, from any goroutine.
func Connect(ctx context.Context, access Access, redeliverAfter time.Duration, tell func(string)) (*Coordinator, error) {
	l, err := dial(ctx, access, tell)
	if err != nil {
		return nil, err
	}
	if err := l.checkRights(commonRights, coordinatorRights); err != nil {
		l.close()
		return nil, err
	}
	return &Coordinator{link: l, timing: timing(redeliverAfter), tell: tell}, nil
}

// Connect is the package's Connect for the embedded server, which is reached without a socket.
func (s *Server) Connect(redeliverAfter time.Duration, tell func(string)) (*Coordinator, error) {
	l := newLink(s.Address)
	// The default handler would print what the failed call reports anyway.
	quiet := nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})
	if err := l.connect("", nats.InProcessServer(s.nats), nats.Token(s.Access.Token), quiet); err != nil {
		return nil, err
	}
	return &Coordinator{Replicas: 1, link: l, timing: timing(redeliverAfter), tell: tell}, nil
}

// Close hangs up. Every Run must have been closed.
func (c *Coordinator) Close() { c.link.close() }

// Run is one task on offer to the workers. It is a judge.Executor, for one Execute.
type Run struct {
	coordinator *Coordinator
	queue       *queue
	task        judge.Task
	notice      notice
	workers     *connectedWorkers
}

// NewRun prepares a run. Nothing is sent before its Execute.
func (c *Coordinator) NewRun(task judge.Task) *Run {
	q := &queue{link: c.link, timing: c.timing, run: rand.Text()}
	return &Run{
		coordinator: c,
		queue:       q,
		task:        task,
		notice:      notice{Protocol: protocol, Run: q.run, Engine: task.Engine, RedeliverAfter: q.redelivery()},
		workers:     newConnectedWorkers(task.Engine, q.redelivery(), c.tell, &c.announced),
	}
}

// Workers describes who is at work, for a progress line.
func (r *Run) Workers() string { return r.workers.String() }

// Close tells the workers to drop the run, and removes its stream. It is apart from Execute
// so that the last results can be acknowledged, and the last commit does not wait for it.
// If interrupted has ended, it is brief.
func (r *Run) Close(interrupted context.Context) {
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	defer context.AfterFunc(interrupted, func() { time.AfterFunc(farewellTimeout, cancel) })()
	r.notice.Over = true
	// Workers also drop a run that falls silent. There may be no stream to answer, so none is waited for.
	if body, err := json.Marshal(r.notice); err == nil {
		_ = r.queue.conn.Publish(subject(r.queue.run, topicNotice), body)
	}
	r.queue.remove(ctx, streamPrefix+r.queue.run)
}

func (r *Run) makeQueue(ctx context.Context) (*room, error) {
	q, c := r.queue, r.coordinator
	q.sweep(ctx)
	made, err := q.provision(ctx, c.Replicas)
	switch {
	case model.IsInput(err):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("making the run's queue on the server: %w", err)
	case c.Replicas == 0 && made.config.Replicas == 1 && q.conn.ConnectedClusterName() != "":
		c.saidSingle.Do(func() {
			c.tell(fmt.Sprintf("The cluster will not keep %d replicas, so the run has one, and stops if its server is lost", usualReplicas))
		})
	}
	return made, nil
}

// sendOrder puts what a worker needs to build the run in its queue.
func (r *Run) sendOrder(ctx context.Context) error {
	p, err := newProbe(ctx, r.task)
	if err != nil {
		return err
	}
	body, err := encode(setup{Task: r.task, Probe: p})
	if err != nil {
		return err
	}
	r.notice.Order, r.notice.OrderSize = digestOf(body), int64(len(body))
	return r.queue.upload(ctx, r.notice.Order, r.task.Engine+" with its checker", model.Content{Bytes: body})
}

func (r *Run) announce(ctx context.Context) (err error) {
	msg := nats.NewMsg(subject(r.queue.run, topicNotice))
	msg.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	msg.Data, err = json.Marshal(r.notice)
	if err != nil {
		return err
	}
	// Workers listen on this subject too, so a stream that is gone shows as a timeout.
	ctx, cancel := context.WithTimeout(ctx, r.queue.redelivery())
	defer cancel()
	_, err = r.queue.js.PublishMsg(ctx, msg)
	if isFull(err) { // the workers have it all the same
		return nil
	}
	return err
}

// advertise announces the run and follows its workers, until ctx ends, the server is lost or the build has killed them.
func (r *Run) advertise(ctx context.Context) error {
	q := r.queue
	statuses, err := q.conn.Subscribe(subject(q.run, topicStatus), func(msg *nats.Msg) {
		var s status
		if json.Unmarshal(msg.Data, &s) == nil {
			r.workers.hear(s)
		}
	})
	if err != nil {
		return err
	}
	defer statuses.Unsubscribe() //nolint:errcheck // fails only once the connection is closed
	greeted := make(chan struct{}, 1)
	hellos, err := q.conn.Subscribe(subjectHello, func(*nats.Msg) { signal(greeted) })
	if err != nil {
		return err
	}
	defer hellos.Unsubscribe() //nolint:errcheck // likewise
	ticker := time.NewTicker(q.beat())
	defer ticker.Stop()
	for {
		if err := q.retry(ctx, func() error { return r.announce(ctx) }); err != nil {
			return fmt.Errorf("lost the server, or the run's queue on it: %w", err)
		}
		// Every worker answers every notice, so a crowd that joins at once shares a few.
		_ = sleep(ctx, q.beat()/20)
		select {
		case <-ticker.C:
			if err := r.workers.review(q.patience()); err != nil {
				return err
			}
		case <-greeted:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// signal wakes whoever waits on a channel with room for one, now or later.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
