package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"pzl/internal/text/human"
)

const (
	maxGrowth = 12
	maxPeakKB = 200 << 10
)

// scale runs each command at the sizes of the other groups and at ten times those.
func (b *bench) scale() {
	for _, job := range solveJobs {
		b.generate("small.in", job.kind, job.count, job.options...)
		b.generate("large.in", job.kind, 10*job.count, job.options...)
		b.growth("solve "+job.kind, b.rounds, func(name string, _ int) usage { return b.pipe(name+".in", "solved", b.pzl, "solve", job.kind) })
	}
	b.queenFiles("small", million)
	b.queenFiles("large", 10*million)
	b.queenFiles("tiny", 10)
	rounds := min(b.rounds, 3) // each takes many seconds
	b.growth("import", rounds, func(name string, count int) usage {
		b.remove(name + ".db")
		return b.on(name+".db", "import", name+".in", "--set", "queen").saying(human.Count(count) + " cases with answers")
	})
	b.growth("run", rounds, func(name string, count int) usage { return b.on(name+".db", "run", "queen").saying(allAccepted(count)) })
	b.on("tiny.db", "import", "tiny.in", "--set", "queen")
	for range rounds {
		b.on("tiny.db", "run", "queen")
	}
	last := strconv.Itoa(rounds)
	b.growth("compare", rounds, func(name string, count int) usage {
		return b.on(name+".db", "compare", "1", last).saying(human.Count(count) + " unchanged")
	})
	b.lookUps(rounds * 10 * million)

	toFile := func(args ...string) func(string, int) usage {
		return func(name string, _ int) usage {
			defer b.remove("copy")
			return b.pipe("", "listing", append([]string{b.pzl, "--db", name + ".db"}, args...)...)
		}
	}
	b.growth("results --format csv", rounds, toFile("results", "1", "--format", "csv"))
	b.growth("query --format csv", rounds, toFile("query", "SELECT * FROM run_results WHERE run_id = 1", "--format", "csv"))
	b.growth("export", rounds, toFile("export", "queen", "copy"))
	b.growth("backup", rounds, toFile("backup", "copy.db"))
	b.growth("verify", 1, toFile("verify"))
	for _, prefix := range []string{"small", "large", "listing", "solved"} {
		b.remove(prefix)
	}
}

// growth gives work the names "large" and "small" in turn, with their number of queen cases.
func (b *bench) growth(command string, rounds int, work func(name string, count int) usage) {
	var peak int64
	p := pair(rounds, func() time.Duration {
		used := work("large", 10*million)
		peak = max(peak, used.peakKB)
		return used.wall
	}, func() time.Duration { return work("small", million).wall })
	b.row(fmt.Sprintf("`%s` at ten times the size", command), human.Duration(p.ours)+", "+human.Memory(peak), human.Duration(p.theirs),
		human.Ratio(p.ratio), fmt.Sprintf("at most %d×, under 200 MiB", maxGrowth), p.ratio <= maxGrowth && peak < maxPeakKB)
}

func (b *bench) lookUps(results int) {
	for _, command := range []string{"sets", "runs", "show queen CASE", "history queen CASE"} {
		look := func(archive, caseNo string) func() time.Duration {
			return func() time.Duration {
				return b.on(archive, strings.Fields(strings.ReplaceAll(command, "CASE", caseNo))...).saying("queen").wall
			}
		}
		b.atMost(fmt.Sprintf("`%s` on %s results, beside a tiny archive", strings.ReplaceAll(command, "queen", "SET"), human.Count(results)),
			pair(4*b.rounds+1, look("large.db", "9876543"), look("tiny.db", "7")), 2)
	}
}
