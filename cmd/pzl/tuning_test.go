//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"
)

func TestClusterRacesASweepWithRepeats(t *testing.T) {
	s := newSite(t, slices.Repeat([]string{"say"}, 40)...)
	s.write("tuned.sh", "read word n\necho \"[DATA] seed = $PZL_SEED\" >&2\necho $(((100 + n) * BY + PZL_SEED))\n")
	coordinator := s.coordinate("set -e tuned.sh --param BY=1,2 --repeat 2 --stop-early -j 2")
	s.work("")
	coordinator.exits(exitOK)
	s.wantRows("SELECT params ->> 'BY', seed, status, iif(stopped IS NULL, total_score, 'stopped') FROM run_summaries",
		"1,1,partial,stopped / 2,1,complete,9680 / 2,2,complete,9720")
	s.wantRows("SELECT value, count(*) FROM run_metrics WHERE run_id > 1 GROUP BY 1", "1,40 / 2,40")
	s.wantRows("SELECT count(*) FROM run_results WHERE worker IS NULL", "0")
	s.pzl("verify")
	if told := strings.Count(coordinator.output(), "joined"); told != 1 {
		t.Errorf("one worker joined %d times", told)
	}
}

func TestTheProgressLineHasTheScoreSoFar(t *testing.T) {
	needTools(t, "script")
	s := newSite(t, "say", "say", "say")
	s.pzl("run", "set", "-e", "sol.sh")
	s.write("sol.sh", "read word n\nwhile [ $n = 3 ] && [ ! -e \"$SITE/go\" ]; do sleep 0.05; done\necho $((n + 10))\n")
	terminal := s.shell("TERM=xterm script -qfec 'stty cols 200 rows 24; pzl run set -e sol.sh' /dev/null")
	terminal.await(`2/3, mean 11\.5 \(\+10 on sol@1\)`)
	s.write("go", "")
	terminal.exits(exitOK)
}
