package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
)

// plantedBug matches a line of the list that each planted solution starts with.
var plantedBug = regexp.MustCompile(`(?m)^ \* +(\d+)  `)

func TestStressFindsEveryPlantedBug(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc")
	for _, kind := range []string{"queen", "crush", "tetris", "tetris-game"} {
		source, err := os.ReadFile("testdata/planted/" + kind + ".c")
		bugs := plantedBug.FindAllSubmatch(source, -1)
		if err != nil || len(bugs) < 5 {
			t.Fatalf("%s has %d bugs: %v", kind, len(bugs), err)
		}
		for _, bug := range bugs {
			t.Run(kind+"/"+string(bug[1]), func(t *testing.T) {
				t.Parallel()
				f := newFolder(t)
				f.write("right.c", string(source))
				f.write("wrong.c", fmt.Sprintf("#define BUG %s\n%s", bug[1], source))
				var found []struct {
					Input, Verdict, Set string
					Seed, Case          int
				}
				printed := f.finish(f.start("stress", kind, "-e", "wrong.c", "--count", "5000", "--format", "json"), exitFailed).stdout.Bytes()
				if err := json.Unmarshal(printed, &found); err != nil || len(found) != 1 {
					t.Fatalf("%v in:\n%s", err, printed)
				}
				finding := found[0]
				var rows, cols int
				if _, err := fmt.Sscan(finding.Input, &rows, &cols); kind == "crush" && (err != nil || rows*cols > 25) {
					t.Errorf("the board is not small:\n%s", finding.Input)
				}
				if kept := f.pzl("show", finding.Set, strconv.Itoa(finding.Case), "--input"); kept != finding.Input {
					t.Errorf("found:\n%s\nand kept:\n%s", finding.Input, kept)
				}
				if got := f.rows("SELECT DISTINCT verdict FROM run_results WHERE verdict <> 'AC'"); got != finding.Verdict {
					t.Errorf("found %s, and recorded %q", finding.Verdict, got)
				}
				// That runs the kept case, and then the seed that it came from.
				f.pzl("stress", kind, "-e", "right.c", "--seed", strconv.Itoa(finding.Seed), "--count", "1")
			})
		}
	}
}
