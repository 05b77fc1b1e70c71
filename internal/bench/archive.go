package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"pzl/internal/text/human"
)

const million = 1_000_000

// queenFiles writes NAME.in and NAME.out.
func (b *bench) queenFiles(name string, count int) {
	b.generate(name+".in", "queen", count)
	b.pipe(name+".in", name+".out", b.pzl, "solve", "queen", "--engine", "queen@1")
}

func allAccepted(count int) string { return fmt.Sprintf("%s of %[1]s accepted", human.Count(count)) }

func (b *bench) archive() {
	if !b.have("sqlite3", "`import`, `run` and `compare` beside `sqlite3 .import`") {
		return
	}
	b.queenFiles("queen", million)
	b.writeRows("rows.csv", million)
	shell := func() time.Duration {
		b.remove("shell.db")
		return b.exec("sqlite3", "shell.db", "CREATE TABLE t (a INT, b INT, c INT, d INT, e INT, f INT)",
			".import --csv rows.csv t", "SELECT max(rowid) FROM t").saying(strconv.Itoa(million)).wall
	}
	const beside = ", wall time beside `sqlite3 .import`"

	b.atMost("`import` of 1,000,000 queen cases"+beside, pair(b.rounds, func() time.Duration {
		b.remove("archive.db")
		return b.on("archive.db", "import", "queen.in").saying("1,000,000 cases with answers").wall
	}, shell), 1.5)

	before := b.size("archive.db")
	b.atMost("`run` of that set"+beside, pair(b.rounds, func() time.Duration {
		return b.on("archive.db", "run", "queen").saying(allAccepted(million)).wall
	}, shell), 1.5)
	perResult := float64(b.size("archive.db")-before) / float64(b.rounds*million)
	b.row("Disk for a queen result", fmt.Sprintf("%.1f bytes", perResult), "", "", "at most 50", perResult <= 50)

	b.on("archive.db", "run", "queen", "--engine", "queen@1").saying(allAccepted(million))
	b.atMost("`compare` of two such runs"+beside, pair(b.rounds, func() time.Duration {
		return b.on("archive.db", "compare", "queen@1", "queen@2").saying("1,000,000 unchanged").wall
	}, shell), 1)
	b.pages("archive.db", b.rounds+1)
	b.remove("archive.db")
}

// writeRows writes what the sqlite3 shell imports: six small numbers a row.
func (b *bench) writeRows(name string, count int) {
	file, err := os.Create(b.path(name))
	must(err)
	out := bufio.NewWriter(file)
	random := rand.New(rand.NewPCG(1, 1))
	square := func() int { return 1 + random.IntN(8) }
	for i := range count {
		fmt.Fprintf(out, "%d,%d,%d,%d,%d,%d\n", i+1, square(), square(), square(), square(), random.IntN(3))
	}
	must(errors.Join(out.Flush(), file.Close()))
}
