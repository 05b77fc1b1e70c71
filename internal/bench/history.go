package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"pzl/internal/text/human"
)

// versionRow has the figures in a row of history or leaderboard that only a reading of the results can give.
type versionRow struct {
	Wins     int     `json:"wins"`
	Losses   int     `json:"losses"`
	Relative float64 `json:"relative_score"`
}

// history reads a scored set of 1,000 cases, on which each version differs from the one before.
func (b *bench) history() {
	const few, many = 100, 1000
	// A process of its own writes the archives, since a child's peak memory starts at its parent's.
	goBuild("./internal/bench/versions", b.path("versions"))
	defer b.remove("versions")
	archive := func(versions int) string { return fmt.Sprintf("versions-%d.db", versions) }
	for _, versions := range []int{few, many} {
		b.exec(b.path("versions"), "-db", archive(versions), "-versions", strconv.Itoa(versions))
	}

	growth := func(command string, wasRead func(versionRow) bool) (p pairing, peakKB int64) {
		timed := func(versions int) func() time.Duration {
			return func() time.Duration {
				used := b.on(archive(versions), command, "tuned", "--format", "json")
				var rows []versionRow
				must(json.Unmarshal([]byte(used.stdout), &rows))
				if len(rows) != versions || slices.ContainsFunc(rows[1:], func(row versionRow) bool { return !wasRead(row) }) {
					must(fmt.Errorf("%s lacks the figures of some of %d versions", command, versions))
				}
				peakKB = max(peakKB, used.peakKB)
				return used.wall
			}
		}
		p = pair(b.rounds, timed(many), timed(few))
		return p, peakKB
	}
	const tenTimes = " of a scored set at ten times the versions, 1,000 of 1,000 cases"
	p, _ := growth("history", func(row versionRow) bool { return row.Wins+row.Losses > 900 })
	b.row("`history`"+tenTimes, human.Duration(p.ours), human.Duration(p.theirs), human.Ratio(p.ratio),
		fmt.Sprintf("at most %d×, about 1 s", maxGrowth), p.ratio <= maxGrowth && p.ours <= time.Second)
	p, peakKB := growth("leaderboard", func(row versionRow) bool { return row.Relative > 0 })
	b.row("`leaderboard`"+tenTimes, human.Duration(p.ours)+", "+human.Memory(peakKB), human.Duration(p.theirs), human.Ratio(p.ratio),
		fmt.Sprintf("at most %d×, under 100 MiB", maxGrowth), p.ratio <= maxGrowth && peakKB < 100<<10)
}
