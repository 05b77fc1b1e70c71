package cluster

import (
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
)

// flight is a batch that has been taken from the runner and not yet delivered.
type flight struct {
	id    string
	batch judge.Batch
	bytes int64
	// sending is held while the batch's files are read, and guards the fields below.
	sending sync.Mutex
	objects []string // what it has in the object store
	sent    int
	landed  bool
}

// window is the set of flights.
type window struct {
	shrank chan struct{}

	mutex   sync.Mutex
	flights map[string]*flight
	bytes   int64
	taken   int
}

func newWindow() *window {
	return &window{shrank: make(chan struct{}, 1), flights: map[string]*flight{}}
}

func (w *window) hasRoom(slots int) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	n := len(w.flights)
	return n < slots+spareBatches || n < batchesPerSlot*slots+extraBatches && w.bytes < windowBytes
}

func (w *window) empty() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.flights) == 0
}

func (w *window) add(batch judge.Batch) *flight {
	const caseOverhead = 100
	f := &flight{batch: batch}
	for i := range batch.Cases {
		f.bytes += caseOverhead + batch.Cases[i].Input.Size() + batch.Cases[i].Answer.Size()
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.taken++
	f.id = strconv.Itoa(w.taken)
	w.flights[f.id] = f
	w.bytes += f.bytes
	return f
}

// find returns nil for a batch that has been delivered.
func (w *window) find(id string) *flight {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.flights[id]
}

func (w *window) remove(f *flight) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.flights, f.id)
	w.bytes -= f.bytes
	signal(w.shrank)
}

// land reports whether the caller is the first to have results for the flight, and so the one to deliver them.
func (f *flight) land() bool {
	f.sending.Lock()
	defer f.sending.Unlock()
	first := !f.landed
	f.landed = true
	return first
}
