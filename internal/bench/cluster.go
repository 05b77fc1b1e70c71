package main

import (
	"crypto/rand"
	"os"
	"regexp"
	"time"
)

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
			server := coordinator.await(regexp.MustCompile(`nats://[\d.:]+`))
			for range workers {
				defer b.start(b.pzl, "worker", "--server", server, "-j", "1").stop()
			}
			coordinator.await(regexp.MustCompile(allAccepted(cases)))
			return time.Since(start)
		}
	}
	b.timesLess("240 cases that sleep 200 ms on 8 workers, wall time beside 1 worker", pair(min(b.rounds, 3), with(8), with(1)), 7)
}
