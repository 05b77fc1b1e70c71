// Command bench measures pzl beside the things that it is meant to match or beat.
// Run it from the repository's root; docs/performance.md has the method.
// It runs pzl as a program, and calls none of the code that it measures.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// bench is one sitting. A step that fails ends it by a panic of type failure, so that the rows read as plain scripts.
type bench struct {
	dir    string // scratch, and every command's working folder
	pzl    string
	rounds int
	missed int
}

type failure struct{ error }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func main() {
	b := &bench{}
	flag.IntVar(&b.rounds, "rounds", 5, "how many times each pair is run")
	only := flag.String("only", "", "run only the groups that match this `regexp`: solve, archive, history, merge, process, header, sandbox, interactive, stress, sweep, game, cluster, scale")
	flag.Parse()
	log.SetFlags(0)
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only string) (err error) {
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case failure:
			err = stopped
		default:
			panic(stopped)
		}
	}()
	wanted, err := regexp.Compile(only)
	must(err)
	b.dir, err = os.MkdirTemp("", "pzl-bench-")
	must(err)
	defer os.RemoveAll(b.dir)
	b.pzl = b.path("pzl")
	must(os.Setenv("PZL_CACHE", b.path("cache")))
	goBuild("./cmd/pzl", b.pzl)

	fmt.Println("| Work | pzl | Beside it | Ratio | Target | |\n|---|--:|--:|--:|---|---|")
	for _, group := range []struct {
		name string
		run  func()
	}{
		{"solve", b.solve}, {"archive", b.archive}, {"history", b.history}, {"merge", b.merge}, {"process", b.process}, {"header", b.header},
		{"sandbox", b.sandbox}, {"interactive", b.interactive},
		{"stress", b.stress}, {"sweep", b.sweep}, {"game", b.game}, {"cluster", b.cluster}, {"scale", b.scale},
	} {
		if wanted.MatchString(group.name) {
			group.run()
		} else {
			b.skip("the "+group.name+" group", "-only")
		}
	}
	if b.missed > 0 {
		return fmt.Errorf("%d targets missed", b.missed)
	}
	return nil
}

func goBuild(pkg, executable string) {
	build := exec.Command("go", "build", "-o", executable, pkg)
	build.Stderr = os.Stderr
	must(build.Run())
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) row(work, ours, theirs, ratio, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
		b.missed++
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", work, ours, theirs, ratio, target, verdict)
}

func (b *bench) skip(work, why string) { fmt.Printf("| %s | | | | | skipped: %s |\n", work, why) }

// have reports whether a tool is installed, and says that work is skipped if not.
func (b *bench) have(tool, work string) bool {
	_, err := exec.LookPath(tool)
	if err != nil {
		b.skip(work, tool+" is not installed")
	}
	return err == nil
}
