package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"pzl/internal/text/human"
	"pzl/store/model"
)

// trialRun stands for a run while rights are tried. No run has its name, so what is sent about it does nothing.
const (
	trialRun    = "TRIAL"
	trialStream = streamPrefix + trialRun

	apiListStreams  = "$JS.API.STREAM.LIST"
	apiDeleteStream = "$JS.API.STREAM.DELETE."
)

// rights has a sample of each kind of subject that one side uses.
type rights struct{ publish, subscribe []string }

var (
	commonRights = rights{
		publish: []string{
			"$JS.API.STREAM.INFO." + trialStream, "$JS.API.STREAM.PURGE." + trialStream, "$JS.API.STREAM.MSG.GET." + trialStream,
			"$JS.API.DIRECT.GET." + trialStream + "." + chunkSubject(trialRun, "", 0),
			chunkSubject(trialRun, "", 0), subject(trialRun, topicFull), "$JS.API.INFO",
		},
		subscribe: []string{nats.InboxPrefix + trialRun, nats.InboxPrefix + trialRun + ".*"},
	}
	coordinatorRights = rights{
		publish: slices.Concat(consumerSubjects(topicResults), []string{
			"$JS.API.STREAM.CREATE." + trialStream, "$JS.API.STREAM.UPDATE." + trialStream, apiDeleteStream + trialStream, apiListStreams,
			"$JS.API.CONSUMER.CREATE." + trialStream + "." + topicWork + "." + subject(trialRun, topicWork),
			"$JS.API.CONSUMER.CREATE." + trialStream + "." + topicResults + "." + subject(trialRun, topicResults),
			subject(trialRun, topicWork), subject(trialRun, topicNotice),
		}),
		subscribe: []string{subject(trialRun, topicStatus), subject(trialRun, topicFull), subjectHello},
	}
	workerRights = rights{
		publish: slices.Concat(consumerSubjects(topicWork), []string{
			"$JS.API.CONSUMER.INFO." + trialStream + "." + topicWork, subject(trialRun, topicResults), subject(trialRun, topicStatus), subjectHello,
		}),
		subscribe: []string{subject("*", topicNotice)},
	}
)

func consumerSubjects(consumer string) []string {
	return []string{"$JS.API.CONSUMER.MSG.NEXT." + trialStream + "." + consumer, "$JS.ACK." + trialStream + "." + consumer + ".1.1.1.1.0"}
}

// checkRights tries each subject. A server answers a denied request with nothing, so its use would only time out.
// An error that is no input error means that the server did not answer.
func (l *link) checkRights(needed ...rights) error {
	for _, r := range needed {
		for _, subject := range r.publish {
			if err := l.conn.Publish(subject, nil); err != nil {
				return err
			}
		}
		for _, subject := range r.subscribe {
			subscription, err := l.conn.SubscribeSync(subject)
			if err == nil {
				err = subscription.Unsubscribe()
			}
			if err != nil {
				return err
			}
		}
	}
	// The server's complaints come before its answer to this.
	if err := l.conn.FlushTimeout(dialTimeout); err != nil {
		return fmt.Errorf("%s did not answer: %w", l.server, err)
	}
	return denial(l.server, l.conn.LastError())
}

// denial explains an error that is due to the user's rights on the server, and is nil for any other.
func denial(server string, err error) error {
	switch {
	case errors.Is(err, nats.ErrPermissionViolation):
		return model.Inputf("%s denies this user a right that pzl needs (%s); "+
			"let it publish to pzl.>, $JS.API.> and $JS.ACK.>, and subscribe to pzl.> and _INBOX.>",
			server, strings.TrimPrefix(err.Error(), nats.ErrPermissionViolation.Error()+": "))
	case errors.Is(err, nats.ErrMaxSubscriptionsExceeded):
		return model.Inputf("%s allows this user too few subscriptions; raise its max_subscriptions to 8 or more", server)
	}
	return nil
}

// deniesOnlyTidying is true for the rights to clear up after dead runs, which a worker can do without.
func deniesOnlyTidying(err error) bool {
	return errors.Is(err, nats.ErrPermissionViolation) && (strings.Contains(err.Error(), apiListStreams) || strings.Contains(err.Error(), apiDeleteStream))
}

// greet asks for the notices, and says that the worker is ready once the server has been found to allow its work.
func (w *worker) greet() error {
	err := w.checkRights(commonRights, workerRights) // one of which is to say hello
	// A sweep that began during a break reaches the server only now. Any denial that this hides comes through refused.
	if model.IsInput(err) && deniesOnlyTidying(w.conn.LastError()) {
		err = nil
	}
	if model.IsInput(err) {
		return err
	}
	if err == nil { // or else the connection broke, and there is another greeting when it is back
		w.tell(fmt.Sprintf("Worker %s is ready with %s on %s", w.name, human.Plural(cap(w.slots), "job"), w.server))
	}
	return nil
}
