package main

import (
	"fmt"
	"time"
)

func (b *bench) merge() {
	b.queenFiles("merged", million)
	b.on("theirs.db", "import", "merged.in")
	b.on("theirs.db", "backup", "common.db")
	b.on("theirs.db", "run", "merged")
	onCopy := func(args ...string) usage {
		b.remove("ours.db")
		b.on("common.db", "backup", "ours.db")
		return b.on("ours.db", args...)
	}
	run := func() time.Duration { return onCopy("run", "merged").saying(allAccepted(million)).wall }
	var peakKB int64
	note := func(used usage) time.Duration {
		peakKB = max(peakKB, used.peakKB)
		return used.saying("1,000,000 results").wall
	}
	b.atMost("`merge` of 1,000,000 results, wall time beside `run`", pair(b.rounds, func() time.Duration {
		return note(onCopy("merge", "theirs.db"))
	}, run), 2)
	b.atMost("The same with their cases, into a new archive", pair(b.rounds, func() time.Duration {
		b.remove("new.db")
		return note(b.on("new.db", "merge", "theirs.db"))
	}, run), 2)
	b.row("Memory of those merges", fmt.Sprintf("%d MiB", peakKB>>10), "", "", "under 200 MiB", peakKB < 200<<10)
	for _, name := range []string{"theirs.db", "common.db", "ours.db", "new.db", "merged."} {
		b.remove(name)
	}
}
