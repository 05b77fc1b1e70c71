package importer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// More readers than this would mostly make a disk seek.
const mostReaders = 4

// Digest is a SHA-256, in hex, of all that decides the cases: while it is equal, importing again
// changes none. It does not depend on where the problem lives.
func (p *Problem) Digest(ctx context.Context) (string, error) {
	all := sha256.New()
	fmt.Fprintf(all, "%q %q %t\n", p.Kind, p.order, p.skipBad)
	for i, files := range hashFiles(ctx, p.contents.tests) {
		if files.err != nil {
			return "", files.err
		}
		t := p.contents.tests[i]
		fmt.Fprintf(all, "%q %q %q %q\n", t.Name, t.AnswerName, t.Group, t.CheckerArgs)
		if !t.IsZero() {
			if err := json.NewEncoder(all).Encode(t.Extras); err != nil {
				return "", err
			}
		}
		_, _ = all.Write(files.lines) // a hash takes all
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}

// fileHashes are those of a test's input and answer, a line each.
type fileHashes struct {
	lines []byte
	err   error
}

// hashFiles takes the tests in order, several at once if they lie on disk. Those after a failure may be left out.
func hashFiles(ctx context.Context, tests []test) []fileHashes {
	readers := min(runtime.GOMAXPROCS(0), mostReaders)
	if slices.ContainsFunc(tests, func(t test) bool { return t.input.content != nil || t.answer != nil && t.answer.content != nil }) {
		readers = 1
	}
	var (
		hashes = make([]fileHashes, len(tests))
		taken  atomic.Int64
		failed atomic.Bool
		group  sync.WaitGroup
	)
	for range readers {
		group.Go(func() {
			buffer := make([]byte, 64<<10)
			for !failed.Load() {
				i := int(taken.Add(1)) - 1
				if i >= len(tests) {
					return
				}
				hashes[i] = tests[i].hash(ctx, buffer)
				if hashes[i].err != nil {
					failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	return hashes
}

func (t test) hash(ctx context.Context, buffer []byte) (h fileHashes) {
	h.err = t.stream(ctx, func(input, answer io.Reader) error {
		for _, r := range []io.Reader{input, answer} {
			if r == nil {
				continue
			}
			sum := sha256.New()
			if _, err := io.CopyBuffer(sum, r, buffer); err != nil {
				return err
			}
			h.lines = append(hex.AppendEncode(h.lines, sum.Sum(nil)), '\n')
		}
		return nil
	})
	return h
}
