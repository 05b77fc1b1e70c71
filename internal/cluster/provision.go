package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/nats-io/nats.go/jetstream"

	"pzl/store/model"
)

const (
	// usualReplicas is the fewest that outlive the loss of a server.
	usualReplicas = 3
	// MaxReplicas is the most that NATS keeps.
	MaxReplicas = 5

	unlimited = math.MaxInt64
	// Where an account wants a stream's size in advance, a run starts with a size between these.
	leastReserved = 256 << 10
	mostReserved  = 1 << 30
)

// allowance is what an account lets a new stream have.
type allowance struct {
	storage     jetstream.StorageType
	bytes       int64 // of each replica
	mustReserve bool
}

func allowanceFor(account *jetstream.AccountInfo, replicas int) (allowance, error) {
	// Without tiers, each replica counts against the limit. A tier's limit is for one, but its use is that of all.
	tier, shares := account.Tier, int64(replicas)
	if len(account.Tiers) > 0 {
		var found bool
		tier, found = account.Tiers[fmt.Sprint("R", replicas)]
		if !found {
			return allowance{}, model.Inputf("the account has no tier R%d; set option Replicas to that of a tier that it has", replicas)
		}
		shares = 1
	}
	limits := tier.Limits
	a := allowance{storage: jetstream.FileStorage, bytes: unlimited, mustReserve: limits.MaxBytesRequired}
	total, each, used, reserved := limits.MaxStore, limits.StoreMaxStreamBytes, tier.Store, tier.ReservedStore
	if total == 0 {
		a.storage = jetstream.MemoryStorage
		total, each, used, reserved = limits.MaxMemory, limits.MemoryMaxStreamBytes, tier.Memory, tier.ReservedMemory
	}
	if total >= 0 {
		a.bytes = total/shares - int64(used)/int64(replicas)
		if a.mustReserve {
			a.bytes = min(a.bytes, (total-int64(reserved))/shares)
		}
	}
	if a.bytes <= 0 {
		return a, model.Inputf("the account has no storage left for the run's queue; let another run end, or raise its max_file")
	}
	if a.mustReserve && each > 0 {
		a.bytes = min(a.bytes, each)
	}
	return a, nil
}

// provision makes the run's queue, and returns the room that it has. Without a number of replicas, it takes the usual or else one.
func (q *queue) provision(ctx context.Context, replicas int) (*room, error) {
	var account *jetstream.AccountInfo
	err := q.retry(ctx, func() (err error) {
		account, err = q.js.AccountInfo(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	r, err := q.provisionWith(ctx, account, cmp.Or(replicas, usualReplicas))
	_, hasSingleTier := account.Tiers["R1"]
	if replicas == 0 && model.IsInput(err) && (hasSingleTier || len(account.Tiers) == 0) {
		return q.provisionWith(ctx, account, 1)
	}
	return r, err
}

func (q *queue) provisionWith(ctx context.Context, account *jetstream.AccountInfo, replicas int) (*room, error) {
	allowed, err := allowanceFor(account, replicas)
	if err != nil {
		return nil, err
	}
	config := q.streamConfig(allowed.storage, replicas)
	if allowed.mustReserve {
		config.MaxBytes = min(allowed.bytes/2+1, mostReserved) // other runs need some too
	}
	for {
		err = q.retry(ctx, func() error {
			err := q.create(ctx, config)
			return cmp.Or(overLimit(err, replicas), err)
		})
		if err == nil {
			return newRoom(q, config, allowed.bytes), nil
		}
		if model.IsInput(err) && q.stream != nil { // it was a consumer that was refused
			q.remove(ctx, config.Name)
			q.stream = nil
		}
		// A server does not tell its own limit, which may be below the account's.
		config.MaxBytes /= 2
		if !isTooLarge(err) || config.MaxBytes < leastReserved {
			return nil, err
		}
	}
}
