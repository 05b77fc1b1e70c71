package store

import (
	"modernc.org/sqlite"
	"modernc.org/sqlite/pcache"
)

// The driver's default cache is one pool, behind one lock, for all of a process's connections. Once it
// is full, a scan on one connection keeps another's look-ups from caching anything at all.
func init() { sqlite.MustRegisterPageCache(pcache.New()) }
