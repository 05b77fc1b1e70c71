package main

import (
	"crypto/rand"
	"os"
	"regexp"
	"runtime"
	"time"

	"pzl/internal/text/human"
)

var listening = regexp.MustCompile(`nats://[\d.:]+`)

// cluster times whole coordinator commands. The workers are started once the coordinator listens, so their start-up counts.
func (b *bench) cluster() {
	const cases = 240
	b.doublingCases("naps", cases)
	b.write("nap.sh", "read n; sleep 0.2; echo $((2 * n))\n")
	b.on("cluster.db", "import", "naps")
	must(os.Setenv("PZL_CONFIG", b.path("config")))
	must(os.Setenv("PZL_TOKEN", rand.Text()))
	with := func(workers int) func() time.Duration {
		return func() time.Duration {
			start := time.Now()
			coordinator := b.start(b.pzl, "--db", "cluster.db", "run", "naps", "--engine", "./nap.sh", "--listen", "127.0.0.1:0")
			defer coordinator.stop()
			server := coordinator.await(listening)
			for range workers {
				defer b.start(b.pzl, "worker", "--server", server, "-j", "1").stop()
			}
			coordinator.await(regexp.MustCompile(allAccepted(cases)))
			return time.Since(start)
		}
	}
	b.timesLess("240 cases that sleep 200 ms on 8 workers, wall time beside 1 worker", pair(min(b.rounds, 3), with(8), with(1)), 7)
	b.largeCase()
}

// largeCase sends one case through a coordinator whose input, answer and output are 200 MB each.
func (b *bench) largeCase() {
	const work = "Memory of a coordinator with 200 MB each of input, answer and output"
	if runtime.GOOS != "linux" {
		b.skip(work, "memory is measured only on Linux")
		return
	}
	defer b.remove("large")
	must(os.Mkdir(b.path("large"), 0o755))
	b.pipe("", "large/1.in", "sh", "-c", "yes abcdefghijklmnopqrs | head -c 200000000")
	b.write("upper.sh", "tr a-z A-Z\n")
	b.pipe("large/1.in", "large/1.ans", "sh", "upper.sh")
	b.on("large.db", "import", "large")
	coordinator := b.start(b.pzl, "--db", "large.db", "run", "large", "--engine", "./upper.sh",
		"--time-limit", "60", "--output-limit", "256MB", "--listen", "127.0.0.1:0")
	defer coordinator.stop()
	defer b.start(b.pzl, "worker", "--server", coordinator.await(listening)).stop()
	coordinator.await(regexp.MustCompile(allAccepted(1)))
	must(coordinator.cmd.Wait())
	peak := peakKB(coordinator.cmd.ProcessState)
	b.row(work, human.Memory(peak), "", "", "under 200 MiB", peak < maxPeakKB)
}
