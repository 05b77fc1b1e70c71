package main

import (
	"bufio"
	"embed"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"pzl/internal/text/human"
)

// baselines are solutions as a contestant would submit them.
//
//go:embed testdata/baselines
var baselines embed.FS

type solveJob struct {
	kind    string
	count   int
	options []string
	target  float64
}

var solveJobs = []solveJob{
	{"crush", 2000, []string{"--size", "100"}, 50},
	{"tetris", 100_000, nil, 20},
	{"queen", 1_000_000, nil, 10},
}

func (b *bench) generate(file, kind string, count int, options ...string) {
	b.pipe("", file, append([]string{b.pzl, "gen", kind, "--count", strconv.Itoa(count)}, options...)...)
}

func (b *bench) solve() {
	for _, job := range solveJobs {
		work := fmt.Sprintf("`solve %s`, %s, CPU time beside `%[1]s.c`", job.kind, human.Plural(job.count, "case"))
		if !b.have("gcc", work) {
			continue
		}
		source, err := baselines.ReadFile("testdata/baselines/" + job.kind + ".c")
		must(err)
		must(os.WriteFile(b.path("solve.c"), source, 0o600))
		b.exec("gcc", "-O2", "-o", "baseline", "solve.c")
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
	b.startUp()
}

func (b *bench) startUp() {
	const work, nothing = "`pzl --version`, wall time beside `/bin/true`", "/bin/true"
	if !b.have(nothing, work) {
		return
	}
	b.atMost(work, pair(40*b.rounds,
		func() time.Duration { return b.exec(b.pzl, "--version").saying("pzl version").wall },
		func() time.Duration { return b.exec(nothing).wall }), 6)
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
