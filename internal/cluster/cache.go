package cluster

import (
	"os"
	"sync"

	"pzl/store/model"
)

const cacheBytes = 2 << 30

// cache keeps a worker's downloads by digest. Beyond its limit, the files that have been idle longest go.
type cache struct {
	limit int64

	mutex sync.Mutex
	files map[string]*cachedFile
	clock int64
}

type cachedFile struct {
	size     int64
	users    int
	lastUsed int64

	filling sync.Mutex // guards path while there are users
	path    string
}

// use returns the path of a file, downloading it if need be. The file stays until release is called.
func (c *cache) use(want model.Large, download func() (string, error)) (path string, release func(), err error) {
	c.mutex.Lock()
	file := c.files[want.Digest]
	if file == nil {
		file = &cachedFile{size: want.Size}
		c.files[want.Digest] = file
	}
	file.users++
	c.mutex.Unlock()

	file.filling.Lock()
	defer file.filling.Unlock()
	// Whatever tidies the temporary folder may have been at a file that is days old.
	_, err = os.Stat(file.path)
	if err != nil {
		file.path, err = download()
		if err != nil {
			file.path = ""
			c.release(want.Digest)
			return "", nil, err
		}
	}
	return file.path, func() { c.release(want.Digest) }, nil
}

func (c *cache) release(digest string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	file := c.files[digest]
	c.clock++
	file.lastUsed = c.clock
	file.users--
	if file.users == 0 && file.path == "" {
		delete(c.files, digest)
	}
	for {
		var total int64
		oldest := ""
		for digest, file := range c.files {
			total += file.size
			if file.users == 0 && (oldest == "" || file.lastUsed < c.files[oldest].lastUsed) {
				oldest = digest
			}
		}
		if total <= c.limit || oldest == "" {
			return
		}
		_ = os.Remove(c.files[oldest].path) // at worst it goes with the worker's folder
		delete(c.files, oldest)
	}
}
