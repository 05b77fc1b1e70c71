//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pzl/store"
	"pzl/store/model"
)

var kills = flag.Int("kills", 18, "how many commands TestSoak kills")

// soaked is a command to kill, in an archive that starts as a copy of a file.
type soaked struct {
	from string
	args []string
}

// Whenever a command is killed, the archive is sound, and is as it was before or as it is after. If the command
// has printed its result, it is as after. A run is in between, and resuming it leads to the same end.
func TestSoak(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.queenSet("small", 50)
	f.queenSet("big", 12_000)
	f.write("open.in", f.pzl("gen", "queen", "--count", "6000", "--seed", "2"))
	f.write("p/problem.yaml", "")
	f.write("p/data/secret/1.in", "x\n")
	for i := range 30 {
		f.write(fmt.Sprintf("p/submissions/accepted/%d.sh", i), fmt.Sprintln("echo", i))
	}
	for _, args := range [][]string{{"run", "small.in"}, {"import", "open.in"}, {"import", "big.in"}} {
		f.pzl(append(args, "--db", "base.db")...)
	}
	f.pzl("run", "big.in", "--set", "theirs", "--db", "other.db")
	released, err := filepath.Abs("testdata/archives/v1.db")
	f.must(err)
	commands := []soaked{
		{"base.db", []string{"import", "big.in", "--set", "small"}},
		{"base.db", []string{"import", "p", "--solutions"}},
		{"base.db", []string{"run", "big"}},
		{"base.db", []string{"bless", "open", "--engine", "queen"}},
		{"base.db", []string{"merge", "other.db"}},
		{"base.db", []string{"restore", "other.db"}},
		{released, []string{"note", "1", "upgraded"}},
	}
	random, stopped := rand.New(rand.NewPCG(8, 9)), 0
	for _, c := range commands {
		f.startFrom(c.from)
		before := f.state()
		f.startFrom(c.from)
		began := time.Now()
		f.pzl(c.args...)
		whole, after := time.Since(began), f.state()
		for hits, tries := 0, 0; hits*len(commands) < *kills; tries++ {
			if tries > 20+*kills {
				t.Fatalf("%v: only %d of %d kills hit", c.args, hits, tries)
			}
			f.startFrom(c.from)
			j := f.start(c.args...)
			time.Sleep(time.Duration(random.Float64() * float64(whole)))
			seen := 0
			if c.args[0] == "run" {
				seen = f.recorded()
			}
			j.kill()
			if j.ProcessState.Exited() {
				whole = whole * 9 / 10
			} else {
				hits, stopped = hits+1, stopped+1
			}
			if seen > 0 && f.recorded() < seen {
				t.Fatalf("%d results could be seen before the kill, and %d after it", seen, f.recorded())
			}
			f.checkAfterKill(j, before, after)
		}
	}
	t.Logf("%d commands were killed before their end", stopped)
}

func (f folder) checkAfterKill(j *job, before, after string) {
	f.t.Helper()
	f.pzl("verify")
	if id, _, cut := strings.Cut(rowsOf(f.pzl("runs", "--status", "interrupted", "--format", "csv")), ","); cut && j.Args[1] == "run" {
		f.pzl("run", "--resume", id)
	}
	if now := f.state(); now != after && (now != before || j.stdout.Len() > 0) {
		f.t.Fatalf("%v was killed after it printed %q, and left\n%s\nnot\n%s\nor\n%s", j.Args[1:], &j.stdout, now, before, after)
	}
}

// recorded counts the results that a reader sees. It reads in this process, to be quick.
func (f folder) recorded() (count int) {
	archive, err := store.Open(f.t.Context(), f.path("pzl.db"), store.Options{Untouched: true})
	f.must(err)
	defer archive.Close()
	runs, err := archive.Runs(f.t.Context(), model.RunFilter{})
	f.must(err)
	for _, run := range runs {
		count += int(run.Tally.Total())
	}
	return count
}

func (f folder) startFrom(archive string) {
	f.t.Helper()
	old, _ := filepath.Glob(f.path("pzl.db*"))
	for _, file := range old {
		f.must(os.Remove(file))
	}
	if !filepath.IsAbs(archive) {
		archive = f.path(archive)
	}
	data, err := os.ReadFile(archive)
	f.must(err)
	f.write("pzl.db", string(data))
}

func (f folder) state() string {
	return f.rows(`SELECT (SELECT group_concat(n, ' ') FROM (SELECT printf('%s:%d:%d:%d', set_name, revision, count(*), count(answer)) AS n FROM set_cases GROUP BY set_name)),
		(SELECT group_concat(printf('%d:%s:%s:%d:%s', run_id, engine, status, accepted, note), ' ') FROM run_summaries),
		(SELECT count(*) FROM run_results), (SELECT count(*) FROM engine_versions WHERE program IS NOT NULL), (SELECT count(*) FROM promises)`)
}
