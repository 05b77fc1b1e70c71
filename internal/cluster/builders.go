package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pzl/internal/text/human"
	"pzl/store/model"
)

// maxLostBuilders is how many workers in a row a build may take with it before it is blamed.
const maxLostBuilders = 3

// deadlyBuild is the reason why every case that is left is JE.
type deadlyBuild struct{ workers []string }

func (d deadlyBuild) Error() string {
	return fmt.Sprintf("the build keeps killing its workers: %s died or stalled while building the program or its checker; "+
		"try the build on one of them, and watch its memory", strings.Join(d.workers, ", "))
}

// lostBuilders has the time at which each worker that fell silent while it was building was given up.
type lostBuilders map[string]time.Time

// outcome is nil while the run may yet get a worker that has built it. The builders are those that are still at it.
func (lost lostBuilders) outcome(engine string, builders map[string]connectedWorker, patience time.Duration) error {
	names := slices.Sorted(maps.Keys(lost))
	times := slices.SortedFunc(maps.Values(lost), time.Time.Compare)
	if len(lost) >= maxLostBuilders {
		// A larger machine may get through. Those that came later are not waited for, or restarted workers would keep the run going.
		for _, builder := range builders {
			if builder.joined.Before(times[maxLostBuilders-1]) {
				return nil
			}
		}
		return deadlyBuild{names[:maxLostBuilders]}
	}
	// So few may be chance, which is no ground for a verdict.
	if len(lost) > 0 && len(builders) == 0 && time.Since(times[len(times)-1]) > patience {
		return model.Inputf("%s died or stalled while building %s (%s), and no other has come; "+
			"if the build is what kills them, as by its memory, fix it, and otherwise start workers and resume the run",
			human.Plural(len(lost), "worker"), engine, strings.Join(names, ", "))
	}
	return nil
}
