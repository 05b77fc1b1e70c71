package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/text/human"
	"pzl/store/model"
)

const (
	// leastPayload leaves a message room for its headers, and for a notice or a status.
	leastPayload = 4 << 10
	headerRoom   = 1 << 10
)

func (l *link) checkPayload() error {
	if most := l.conn.MaxPayload(); most < leastPayload {
		return model.Inputf("%s limits a message to %s; raise its max_payload to 4KB or more", l.server, human.Bytes(most))
	}
	return nil
}

// maxBody is the most that a message can carry beside its headers.
func (l *link) maxBody() int64 { return max(l.conn.MaxPayload(), leastPayload) - headerRoom }

// shortened cuts a text so that it fits a message as JSON, which spells a byte with up to six.
func (l *link) shortened(text string) string {
	if most := int(l.maxBody() / 6); len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// pullSize is as many of the wanted messages as the server lets one request ask for.
func (q *queue) pullSize(wanted int) int {
	if most := q.incoming.CachedInfo().Config.MaxRequestBatch; most > 0 {
		return min(wanted, most)
	}
	return wanted
}

func hasCode(err error, codes ...server.ErrorIdentifier) bool {
	answer, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, server.ErrorIdentifier(answer.ErrorCode))
}

// isFull reports whether a message was refused because the stream, the account or the server has no room for it.
func isFull(err error) bool {
	return hasCode(err, server.JSAccountResourcesExceededErr, server.JSInsufficientResourcesErr) ||
		hasCode(err, server.JSStreamStoreFailedF) && strings.Contains(err.Error(), server.ErrMaxBytes.Error())
}

// isTooLarge reports whether a stream was refused for the size that it asked for.
func isTooLarge(err error) bool {
	return hasCode(err, server.JSStorageResourcesExceededErr, server.JSMemoryResourcesExceededErr, server.JSStreamMaxStreamBytesExceeded) ||
		hasCode(err, server.JSClusterNoPeersErrF) && strings.Contains(err.Error(), "insufficient storage")
}

const storageAdvice = "raise the account's max_file and disk_max_stream_bytes, or the server's max_file_store"

// overLimit explains why a stream with so many replicas was refused for good, and is nil if waiting may help.
func overLimit(err error, replicas int) error {
	var advice string
	switch {
	case isTooLarge(err):
		advice = storageAdvice
	case hasCode(err, server.JSMaximumStreamsLimitErr):
		advice = "each run needs one, so let another end or raise the account's max_streams"
	case hasCode(err, server.JSMaximumConsumersLimitErr):
		advice = "a run needs two, so raise the account's max_consumers"
	case hasCode(err, server.JSStreamReplicasNotSupportedErr, server.JSClusterNoPeersErrF) && replicas > 1:
		advice = fmt.Sprintf("%d replicas need a cluster with as many servers up, so lower option Replicas", replicas)
	default:
		return nil
	}
	return model.Inputf("the server refuses the run's queue (%w); %s", err, advice)
}
