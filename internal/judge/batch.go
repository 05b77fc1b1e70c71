package judge

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/store/model"
)

// Batch is the unit of work: consecutive cases of one file, judged and recorded together.
type Batch struct {
	File  model.File
	Cases []model.Case
}

// Digest tells batches apart by their inputs, in order, in any archive. Archives store it, so the recipe never changes.
func (b Batch) Digest() int64 {
	hash := xxhash.New()
	var size [8]byte
	for i := range b.Cases {
		input := b.Cases[i].Input
		if input.Large != nil {
			input.Bytes = []byte(input.Large.Digest)
		}
		_, _ = hash.Write(binary.LittleEndian.AppendUint64(size[:0], uint64(input.Size()))) // a hash takes all
		_, _ = hash.Write(input.Bytes)
	}
	return int64(hash.Sum64() | 1) // 0 means no batch
}

// Batching is how a task's cases are cut into batches.
type Batching struct {
	cases, bytes int64
	// Shared says that one process gets the whole batch, so that a result may depend on its neighbours.
	Shared bool
}

var (
	singleCase = Batching{cases: 1, bytes: 1}
	// A built-in's batch is long enough to time, and short enough to spread over the cores.
	builtinBatch = Batching{cases: 2048, bytes: 256 << 10}
	// A program gets a whole file, as from a judge, unless the file is larger than this.
	programBatch = Batching{cases: 50_000, bytes: 8 << 20, Shared: true}
)

// Batching says how the task's cases go together.
func (t Task) Batching() (Batching, error) {
	rules, err := registry.Rules(t.Kind)
	if err != nil {
		return Batching{}, err
	}
	return t.batchingFor(rules.Traits()), nil
}

func (t Task) batchingFor(traits engine.Traits) Batching {
	switch {
	case traits.Opaque || t.Isolate:
		return singleCase
	case t.Program != nil && traits.ManyPerProcess:
		return programBatch
	case t.Program != nil || traits.Slow || t.Settings.Checker.Program != nil:
		return singleCase
	default:
		return builtinBatch
	}
}

// Weight is how many bytes a case adds to its batch. A program's batches must not move when answers are added.
func (b Batching) Weight(c *model.Case) int64 {
	if b.Shared {
		return c.Input.Size()
	}
	return c.Input.Size() + c.Answer.Size()
}

// Full reports whether a batch of so many cases, of such a weight, takes no more.
func (b Batching) Full(cases int, weight int64) bool {
	return int64(cases) >= b.cases || weight >= b.bytes
}
