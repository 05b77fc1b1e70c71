package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pzl/internal/text/human"
)

// usage is what one process cost.
type usage struct {
	wall, cpu time.Duration
	peakKB    int64
	stdout    string // empty if it went to a file
}

// pipe runs a command between two scratch files. An empty name is no input, or output that is returned.
func (b *bench) pipe(from, to string, argv ...string) usage {
	cmd := exec.Command(argv[0], argv[1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &stdout, &stderr
	if from != "" {
		file, err := os.Open(b.path(from))
		must(err)
		defer file.Close()
		cmd.Stdin = file
	}
	if to != "" {
		b.remove(to) // truncating a large file would be charged to whoever writes it next
		file, err := os.Create(b.path(to))
		must(err)
		defer file.Close()
		cmd.Stdout = file
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		must(fmt.Errorf("%s: %w\n%s%s", strings.Join(argv, " "), err, &stdout, &stderr))
	}
	state := cmd.ProcessState
	return usage{time.Since(start), state.UserTime() + state.SystemTime(), peakKB(state), stdout.String()}
}

func (b *bench) exec(argv ...string) usage { return b.pipe("", "", argv...) }

// on runs pzl on an archive.
func (b *bench) on(archive string, args ...string) usage {
	return b.exec(append([]string{b.pzl, "--db", archive}, args...)...)
}

// saying fails the benchmark unless the command printed what shows that it did its work.
func (u usage) saying(want string) usage {
	if !strings.Contains(u.stdout, want) {
		must(fmt.Errorf("expected %q in:\n%s", want, u.stdout))
	}
	return u
}

// remove deletes the scratch files whose names start with prefix.
func (b *bench) remove(prefix string) {
	paths, err := filepath.Glob(b.path(prefix) + "*")
	must(err)
	for _, path := range paths {
		must(os.RemoveAll(path))
	}
}

func (b *bench) size(name string) int64 {
	info, err := os.Stat(b.path(name))
	must(err)
	return info.Size()
}

// pairing is the medians of two sides run in turn, and of their ratio round by round.
type pairing struct {
	ours, theirs time.Duration
	ratio        float64
}

func pair(rounds int, ours, theirs func() time.Duration) pairing {
	var a, b []time.Duration
	var ratios []float64
	for i := range rounds {
		a, b = append(a, ours()), append(b, theirs())
		ratios = append(ratios, float64(a[i])/float64(b[i]))
	}
	return pairing{median(a), median(b), median(ratios)}
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (b *bench) atMost(work string, p pairing, target float64) {
	b.row(work, human.Duration(p.ours), human.Duration(p.theirs), human.Ratio(p.ratio), "at most "+human.Ratio(target), p.ratio <= target)
}

func (b *bench) timesLess(work string, p pairing, target float64) {
	b.row(work, human.Duration(p.ours), human.Duration(p.theirs), human.Ratio(1/p.ratio)+" less", human.Ratio(target)+" less", 1/p.ratio >= target)
}
