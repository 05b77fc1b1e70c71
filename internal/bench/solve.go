package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"pzl/internal/text/human"
)

type solveJob struct {
	kind    string
	count   int
	options []string
	target  float64
}

var solveJobs = []solveJob{
	{"crush", 2000, []string{"--size", "100"}, 20},
	{"tetris", 100_000, nil, 10},
	{"queen", 1_000_000, nil, 5},
}

func (b *bench) generate(file, kind string, count int, options ...string) {
	b.pipe("", file, append([]string{b.pzl, "gen", kind, "--count", strconv.Itoa(count)}, options...)...)
}

func (b *bench) solve() {
	for _, job := range solveJobs {
		work := fmt.Sprintf("`solve %s`, %s, CPU time beside `%[1]s.c`", job.kind, human.Plural(job.count, "case"))
		if b.baselines == "" {
			b.skip(work, "no -baselines")
			continue
		}
		if !b.have("gcc", work) {
			continue
		}
		b.exec("gcc", "-O2", "-o", "baseline", filepath.Join(b.baselines, job.kind+".c"))
		b.generate("solve.in", job.kind, job.count, job.options...)
		p := pair(b.rounds,
			func() time.Duration { return b.pipe("solve.in", "solve.ours", b.pzl, "solve", job.kind).cpu },
			func() time.Duration { return b.pipe("solve.in", "solve.theirs", b.path("baseline")).cpu })
		if b.hashAnswers("solve.ours") != b.hashAnswers("solve.theirs") {
			must(fmt.Errorf("pzl and %s.c gave different answers", job.kind))
		}
		b.timesLess(work, p, job.target)
	}
	b.remove("solve.")
}

// hashAnswers adds up the hashes of a file's blocks, since tetris.c prints a case's ties in another order.
// A file with no blank line is one block, so its order counts.
func (b *bench) hashAnswers(name string) (sum uint64) {
	file, err := os.Open(b.path(name))
	must(err)
	defer file.Close()
	block := xxhash.New()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			sum += block.Sum64()
			block.Reset()
		} else {
			_, _ = block.WriteString(lines.Text() + "\n")
		}
	}
	must(lines.Err())
	return sum + block.Sum64()
}
