package main

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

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
	if !b.have("sqlite3", "`import`, `bless`, `run`, `results` and `compare` of a million cases") {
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

	firstImport := func() time.Duration {
		b.remove("archive.db")
		return b.on("archive.db", "import", "queen.in").saying("1,000,000 cases with answers").wall
	}
	b.atMost("`import` of 1,000,000 queen cases"+beside, pair(b.rounds, firstImport, shell), 1)
	b.revisions(firstImport)

	before := b.size("archive.db")
	b.atMost("`run` of that set"+beside, pair(b.rounds, func() time.Duration {
		return b.on("archive.db", "run", "queen").saying(allAccepted(million)).wall
	}, shell), 1)
	perResult := float64(b.size("archive.db")-before) / float64(b.rounds*million)
	b.row("Disk for a queen result", fmt.Sprintf("%.1f bytes", perResult), "", "", "at most 50", perResult <= 50)

	b.resultsAsCSV("archive.db")

	b.on("archive.db", "run", "queen", "--engine", "queen@1").saying(allAccepted(million))
	b.atMost("`compare` of two such runs"+beside, pair(b.rounds, func() time.Duration {
		return b.on("archive.db", "compare", "queen@1", "queen@2").saying("1,000,000 unchanged").wall
	}, shell), 1)
	b.pages("archive.db", b.rounds+1)
	b.remove("archive.db")
}

// revisions measures the two ways to revise the cases of queen.in.
func (b *bench) revisions(firstImport func() time.Duration) {
	const beside = ", wall time beside the first import"
	cases, err := os.ReadFile(b.path("queen.in"))
	must(err)
	write := func() { must(os.WriteFile(b.path("revised.in"), cases, 0o600)) }
	importWithAnswers := func() usage {
		write()
		b.pipe("revised.in", "revised.out", b.pzl, "solve", "queen")
		return b.on("revised.db", "import", "revised.in")
	}
	b.atMost("Importing them again after one edit"+beside, pair(b.rounds, func() time.Duration {
		b.remove("revised.")
		importWithAnswers()
		row := &cases[len(cases)/2+bytes.IndexByte(cases[len(cases)/2:], '\n')+1]
		*row = '1' + (*row-'0')%8
		return importWithAnswers().saying("revision 2): 1,000,000 cases with answers").wall
	}, firstImport), 1.5)
	b.atMost("`bless` of as many"+beside, pair(b.rounds, func() time.Duration {
		b.remove("revised.")
		write()
		b.on("revised.db", "import", "revised.in")
		return b.on("revised.db", "bless", "revised", "--engine", "queen").saying("Blessed 1,000,000 cases").wall
	}, firstImport), 3)
	b.remove("revised.")
}

func (b *bench) resultsAsCSV(archive string) {
	const query = `SELECT run_id, set_name, engine, case_id, case_no, file, line, verdict, score, time_ms, memory_kb, output, wall_ms, exit_code,
		signal, stderr, worker, reused_from, message, NULL AS relative_score, '{}' AS features, '{}' AS metrics FROM run_results WHERE run_id = 1`
	p := pair(b.rounds, func() time.Duration {
		return b.pipe("", "results.ours", b.pzl, "--db", archive, "results", "1", "--format", "csv").wall
	}, func() time.Duration {
		return b.pipe("", "results.theirs", "sqlite3", "-csv", "-header", archive, query).wall
	})
	if b.hashCSV("results.ours") != b.hashCSV("results.theirs") {
		must(errors.New("pzl and the sqlite3 shell wrote different rows"))
	}
	b.atMost("`results --format csv` of that run, wall time beside the `sqlite3` shell writing the same rows", p, 1)
	b.remove("results.")
}

// hashCSV takes no notice of how a number is spelled.
func (b *bench) hashCSV(name string) uint64 {
	file, err := os.Open(b.path(name))
	must(err)
	defer file.Close()
	hash, rows := xxhash.New(), csv.NewReader(file)
	for {
		fields, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return hash.Sum64()
		}
		must(err)
		for i, field := range fields {
			if number, err := strconv.ParseFloat(field, 64); err == nil {
				fields[i] = strconv.FormatFloat(number, 'g', -1, 64)
			}
		}
		fmt.Fprintln(hash, strings.Join(fields, ","))
	}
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
