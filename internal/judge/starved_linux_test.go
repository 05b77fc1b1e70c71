package judge

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"pzl/store/model"
)

// At its first start the program leaves a mark beside its file, and spins on a crowded core until it is killed.
func TestStarvedProgramGetsAFreshBuild(t *testing.T) {
	var allowed unix.CPUSet
	_, err := exec.LookPath("taskset")
	_, noStatistics := os.Stat("/proc/self/schedstat")
	if err != nil || runtime.NumCPU() < 2 || noStatistics != nil || unix.SchedGetaffinity(0, &allowed) != nil {
		t.Skip("this needs taskset, two cores and the scheduler's statistics")
	}
	core := 0
	for !allowed.IsSet(core) {
		core++
	}
	log := filepath.Join(t.TempDir(), "starts")
	// The spinners take turns, so each waits longer than it runs.
	text := fmt.Sprintf(`printf . >> '%[1]s'; [ -e "$0.mark" ] && exit 9
		if [ "$(cat '%[1]s')" = . ]; then
			touch "$0.mark"
			for i in 1 2 3 4 5 6 7 8; do taskset -c %[2]d sh -c 'while :; do :; done' & done; wait
		fi
		cat`, log, core)
	limits := model.Limits{Time: time.Minute, Wall: time.Second}
	j := open(t, Task{Kind: "generic", Program: script(t, text), Settings: model.Settings{Limits: limits}})
	expect(t, run(t, j, oneCase("1", "1"))[0], model.AC, "")
	if starts, _ := os.ReadFile(log); len(starts) != 2 {
		t.Errorf("it started %d times", len(starts))
	}
}
