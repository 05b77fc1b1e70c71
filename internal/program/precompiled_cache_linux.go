package program

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"pzl/internal/scratch"
)

const (
	// headersKept bounds the cache, at some 120 MB each.
	headersKept = 3
	// A header takes about as long to make as it saves on a few builds, so that many go without it first.
	missesBeforeHeader = 3
	// missesAfterFailure keeps a compiler that cannot make one from trying all the time.
	missesAfterFailure = 50
	// roomForHeader leaves most of itself to the build and the archive.
	roomForHeader = 1 << 30
)

// headerCache is the place of one precompiled header. Whatever fails here only leaves a build at its usual speed.
//
// Builds take no lock. If the header goes from under one, it fails or reads the library's text.
type headerCache struct {
	user  *builder
	maker *builder
}

// headerCache is nil for a build that may not use a precompiled header.
func (b *builder) headerCache() *headerCache {
	if !b.suitsHeader() {
		return nil
	}
	cache, err := CacheDir()
	parent := filepath.Join(cache, "headers")
	if err != nil || os.MkdirAll(parent, 0o700) != nil {
		return nil
	}
	return &headerCache{user: b, maker: b.headerMaker(filepath.Join(parent, b.headerKey()[:32]))}
}

func (c *headerCache) receiptFile() string { return filepath.Join(c.maker.root, "receipt.json") }
func (c *headerCache) missesFile() string  { return c.maker.root + ".misses" }

// provide returns the file to include, and makes it if it has been missed often enough. It is empty if there is none.
func (c *headerCache) provide(ctx context.Context) string {
	r := c.current()
	if r == nil && c.misses() >= missesBeforeHeader {
		c.make(ctx)
		r = c.current()
	}
	if r == nil || c.user.offersAny(r.Asked) {
		return ""
	}
	_ = os.Chtimes(c.maker.root, time.Time{}, time.Now()) // at worst it is removed sooner
	return filepath.Join(c.maker.home(), precompiledName)
}

// current is nil if the header is unfinished or altered, or if the library has changed.
func (c *headerCache) current() *headerReceipt {
	var r headerReceipt
	encoded, err := os.ReadFile(c.receiptFile())
	if err != nil || json.Unmarshal(encoded, &r) != nil || r.Stamps != sumOfStamps(r.Watched) {
		return nil
	}
	return &r
}

// make does nothing while another build is making a header, so that none waits for another.
func (c *headerCache) make(ctx context.Context) {
	parent := filepath.Dir(c.maker.root)
	lock := flock.New(filepath.Join(parent, "lock"))
	defer lock.Close()
	if free, _ := lock.TryLock(); !free || c.current() != nil || scratch.RemoveAll(c.maker.root) != nil || !hasRoom(parent) {
		return
	}
	for _, old := range beyondNewest(parent, headersKept-1) {
		if scratch.RemoveAll(old) != nil {
			return
		}
	}
	c.setMisses(0)
	if c.fill(ctx) == nil {
		return
	}
	_ = scratch.RemoveAll(c.maker.root) // without its receipt it is never used
	if ctx.Err() == nil {
		c.setMisses(missesBeforeHeader - missesAfterFailure)
	}
}

func (c *headerCache) fill(ctx context.Context) error {
	r, err := c.maker.precompile(ctx)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(c.receiptFile(), encoded, 0o600)
}

func hasRoom(dir string) bool {
	var disk unix.Statfs_t
	return unix.Statfs(dir, &disk) == nil && disk.Bavail*uint64(disk.Bsize) >= roomForHeader
}

// misses counts the builds that have gone without the header. Parallel ones may count as one.
func (c *headerCache) misses() int {
	text, _ := os.ReadFile(c.missesFile())
	count, _ := strconv.Atoi(string(text))
	return count
}

func (c *headerCache) setMisses(count int) {
	_ = os.WriteFile(c.missesFile(), []byte(strconv.Itoa(count)), 0o600)
}

func (c *headerCache) noteMiss() { c.setMisses(c.misses() + 1) }
