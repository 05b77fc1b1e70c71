package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// leastMemoryLimit leaves a coordinator under 200 MiB with the binary and the archive's cache.
	leastMemoryLimit = 96 << 20
	// runtimeMemory is about what the limit counts beside the heap.
	runtimeMemory = 16 << 20
)

// keepMemoryLow holds the embedded server's cache in check, until ctx ends. The server caches each block that passes through it
// until the collector takes it, and the collector, which counts that cache as in use, would come ever more seldom.
func keepMemoryLow(ctx context.Context) {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for {
		metrics.Read(live)
		// A fixed limit would have the collector run without a pause when many jobs hold their cases in memory.
		debug.SetMemoryLimit(max(leastMemoryLimit, int64(live[0].Value.Uint64())*5/4+runtimeMemory))
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
