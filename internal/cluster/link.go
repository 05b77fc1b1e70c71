package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/store/model"
)

const (
	dialTimeout = 10 * time.Second
	retryPause  = 200 * time.Millisecond
	// farewellTimeout bounds the last words to a server, so that Ctrl-C is quick even if it has gone.
	farewellTimeout = 250 * time.Millisecond
)

// link is a connection that comes back by itself after a break.
type link struct {
	conn         *nats.Conn
	js           jetstream.JetStream
	server       string        // for messages
	parts        chan struct{} // holds a value for each part of a file that is on its way
	slowestChunk atomic.Int64  // the longest time that one has taken to arrive
	// refused gets the reason when the server will have no more of this client, or denies it a right.
	refused   chan error
	transport nats.Option
}

func newLink(server string) *link {
	return &link{server: server, parts: make(chan struct{}, maxParts), refused: make(chan error, 1)}
}

// dial waits for a server that is not up yet, and gives up on one that refuses.
func dial(ctx context.Context, access Access, tell func(string)) (*link, error) {
	servers, err := access.servers()
	if err != nil {
		return nil, err
	}
	secret, err := access.secret(servers)
	if err != nil {
		return nil, err
	}
	l := newLink(access.Redacted())
	l.transport, err = access.transport(servers)
	if err != nil {
		return nil, err
	}
	noteRefusal := func(_ *nats.Conn, err error) {
		if deniesOnlyTidying(err) {
			return
		}
		err = cmp.Or(access.refusal(err), denial(l.server, err))
		if err != nil && len(l.refused) == 0 {
			l.refused <- err
		}
	}
	var urls []string
	for _, server := range servers {
		urls = append(urls, server.String())
	}
	for attempt := 0; ; attempt++ {
		err := l.connect(strings.Join(urls, ","), secret, l.transport, nats.ReconnectErrHandler(noteRefusal), nats.ErrorHandler(
			func(conn *nats.Conn, _ *nats.Subscription, err error) { noteRefusal(conn, err) }))
		if err == nil {
			break
		}
		if refusal := access.refusal(err); refusal != nil {
			return nil, refusal
		}
		if attempt == 0 {
			tell(fmt.Sprintf("Waiting for the server at %s (%v)", access.Redacted(), err))
		}
		if err := sleep(ctx, dialPause(attempt)); err != nil {
			return nil, err
		}
	}
	if err := l.checkServer(ctx); err != nil {
		l.conn.Close()
		return nil, err
	}
	return l, nil
}

// checkServer refuses a server that cannot serve either side. One that does not answer yet, as while a cluster elects its leader, will do.
func (l *link) checkServer(ctx context.Context) error {
	if err := l.checkGuarded(); err != nil {
		return err
	}
	if err := l.checkRights(commonRights); model.IsInput(err) {
		return err
	}
	_, err := l.js.AccountInfo(ctx)
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return model.Inputf("%s has no JetStream for this account; start nats-server with -js", l.server)
	}
	return l.checkPayload()
}

// dialPause starts short, since one run often follows another, and grows to half a second over a minute.
func dialPause(attempt int) time.Duration {
	return time.Duration(min(20+2*attempt, 500)) * time.Millisecond
}

func (l *link) connect(urls string, options ...nats.Option) (err error) {
	l.conn, err = nats.Connect(urls, append(options, nats.Name("pzl"), nats.Timeout(dialTimeout), nats.PingInterval(10*time.Second),
		nats.MaxReconnects(-1), nats.CustomReconnectDelay(dialPause))...)
	if err == nil {
		l.js, err = jetstream.New(l.conn)
	}
	return err
}

// checkGuarded refuses a server that lets anyone in, by trying to get in as anyone.
func (l *link) checkGuarded() error {
	server, err := url.Parse(l.conn.ConnectedUrl())
	if err != nil || server.Host == "" {
		return nil //nolint:nilerr // there is no server to ask while the connection is down
	}
	server.User = nil
	if stranger, err := nats.Connect(server.String(), l.transport, nats.NoReconnect()); err == nil {
		stranger.Close()
		return model.Inputf("%s lets anyone in without a secret, and workers execute what they are sent; "+
			"start nats-server with --auth or with users", server)
	}
	return nil
}

// awaitRefusal returns when the server turns this client down, or ctx ends.
func (l *link) awaitRefusal(ctx context.Context) error {
	select {
	case err := <-l.refused:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *link) close() {
	if l.conn.IsConnected() {
		_ = l.conn.FlushTimeout(farewellTimeout) // whatever is lost, the redelivery wait makes good
	}
	l.conn.Close()
}

// withoutDeadline ends when ctx does, but does not say when that will be. The client gives up on a request after
// five seconds only if there is no deadline, and would wait to the caller's for one that a lost server took with it.
func withoutDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	open, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, cancel)
	return open, func() {
		forget()
		cancel()
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
