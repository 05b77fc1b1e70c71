package cluster

import (
	"iter"
	"maps"
	"strconv"
	"sync"

	"pzl/internal/judge"
)

// The window always holds a batch for each slot and a few to spare. While batches
// are small it holds more, so that quick ones do not wait on the network.
const (
	spareBatches   = 2
	batchesPerSlot = 4
	extraBatches   = 64
	windowBytes    = 64 << 20
	// batchOverhead is what a batch takes on the server beside its cases.
	batchOverhead = 4 << 10
)

// pendingBatch is a batch that has been taken from the runner and not yet delivered.
type pendingBatch struct {
	id    string
	batch judge.Batch
	bytes int64
	// sending is held while the batch's files are read, and guards the fields below.
	sending   sync.Mutex
	hasFiles  bool // on the server
	sent      int
	delivered bool
}

// window is the set of pending batches.
type window struct {
	shrank chan struct{}

	mutex   sync.Mutex
	pending map[string]*pendingBatch
	bytes   int64
	taken   int
}

func newWindow() *window {
	return &window{shrank: make(chan struct{}, 1), pending: map[string]*pendingBatch{}}
}

func (w *window) hasRoom(slots int) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	n := len(w.pending)
	return n < slots+spareBatches || n < batchesPerSlot*slots+extraBatches && w.bytes < windowBytes
}

func (w *window) empty() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.pending) == 0
}

// fits reports whether the pending batches take no more than so many bytes on the server. One alone always does.
func (w *window) fits(most int64) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	n := int64(len(w.pending))
	return n <= 1 || w.bytes+n*batchOverhead <= most
}

// all must not be used while batches are being added or removed.
func (w *window) all() iter.Seq[*pendingBatch] { return maps.Values(w.pending) }

func (w *window) add(batch judge.Batch) *pendingBatch {
	const caseOverhead = 100
	f := &pendingBatch{batch: batch}
	for i := range batch.Cases {
		f.bytes += caseOverhead + batch.Cases[i].Input.Size() + batch.Cases[i].Answer.Size()
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.taken++
	f.id = strconv.Itoa(w.taken)
	w.pending[f.id] = f
	w.bytes += f.bytes
	return f
}

// find returns nil for a batch that has been delivered.
func (w *window) find(id string) *pendingBatch {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.pending[id]
}

func (w *window) remove(f *pendingBatch) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.pending, f.id)
	w.bytes -= f.bytes
	signal(w.shrank)
}

// markDelivered reports whether the caller is the first to have results for the batch, and so the one to deliver them.
func (f *pendingBatch) markDelivered() bool {
	f.sending.Lock()
	defer f.sending.Unlock()
	first := !f.delivered
	f.delivered = true
	return first
}
