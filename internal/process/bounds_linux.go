package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"pzl/internal/process/launcher"
	"pzl/store/model"
)

const (
	leastRoomMB, buildRoomMB = 256, 2048
	// A runtime may start a few threads for each core, and a build several such runtimes.
	leastTasks, tasksPerCore, buildTaskFactor = 128, 4, 8
	// quickTick is how soon the processes are counted again while their number changes.
	quickTick = 5 * time.Millisecond
	// leastFileSize is what any file counts as, so that their number is bounded too.
	leastFileSize = 4 << 10
)

// bounds holds a confined program to a number of processes and threads, and to the room for its files.
// The kernel's limit on processes is no use: it counts all of a user's, and passes over root.
type bounds struct {
	launcher  int
	folders   []string
	mostTasks int
	roomMB    int64
	given     int64 // the size of the files that it starts with

	tasks                  int
	nextCount, nextMeasure time.Time
	measured               bool
}

func newBounds(e *execution, launcherID int, folders []string, emptyFolder string) *bounds {
	now := time.Now()
	b := &bounds{launcher: launcherID, folders: folders, nextCount: now.Add(quickTick), nextMeasure: now.Add(tick),
		mostTasks: max(leastTasks, tasksPerCore*runtime.NumCPU()), roomMB: max(leastRoomMB, e.Limits.OutputMB)}
	if e.Building {
		b.mostTasks, b.roomMB = buildTaskFactor*b.mostTasks, buildRoomMB
	}
	b.given, _ = sizeBelow(folders, unbounded) // pzl has just written them
	b.given += e.Stdin.Size()
	b.folders = append(b.folders, emptyFolder)
	return b
}

const unbounded = 1 << 62

// largestFile is a little over the room, so that an output file that is too long is seen to be so.
func (b *bounds) largestFile() uint64 { return uint64(mebibytes(b.roomMB + 1)) }

// check looks at whatever is due, and notes in e a bound that has been broken.
func (b *bounds) check(e *execution, now time.Time) {
	if !now.Before(b.nextCount) {
		tasks := launcher.CountTasks(b.launcher, b.mostTasks+1)
		b.nextCount = now.Add(tick)
		if tasks != b.tasks {
			b.tasks, b.nextCount = tasks, now.Add(quickTick)
		}
		if tasks > b.mostTasks {
			e.breach = breach{model.RE, fmt.Sprintf("started more than the %d processes and threads that the sandbox allows", b.mostTasks)}
			return
		}
	}
	if !now.Before(b.nextMeasure) {
		b.measure(e, sizeOfNameless(launcher.Descendants(b.launcher)))
		// A build has many files, and looking at them must not take a core from it.
		b.measured, b.nextMeasure = true, time.Now().Add(min(max(tick, 10*time.Since(now)), 10*tick))
	}
}

// finish checks a program that has ended. A quick one cannot have written much, but pzl reads all that a build leaves.
func (b *bounds) finish(e *execution) {
	switch {
	case e.breach.verdict != 0:
	case e.process.Signal == "SIGXFSZ":
		e.breach = b.outOfRoom()
	case b.measured || e.Building:
		b.measure(e, 0)
	}
}

func (b *bounds) measure(e *execution, nameless int64) {
	left := mebibytes(b.roomMB) + b.given + leastFileSize - nameless
	size, err := sizeBelow(b.folders, left)
	if err != nil {
		e.breach = breach{model.RE, "made a folder that the sandbox cannot measure: " + err.Error()}
	} else if size > left {
		e.breach = b.outOfRoom()
	}
}

func (b *bounds) outOfRoom() breach {
	return breach{model.OLE, fmt.Sprintf("wrote more than the %d MB of files that the sandbox allows", b.roomMB)}
}

// sizeBelow stops as soon as the size is over most.
func sizeBelow(folders []string, most int64) (size int64, _ error) {
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = entry.Info()
			}
			switch {
			case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR): // the program is at work
			case err != nil:
				return errors.Unwrap(err) // without a path of the program's choosing
			case size > most:
				return fs.SkipAll
			case path != folder:
				size += max(info.Size(), leastFileSize)
			}
			return nil
		})
		if err != nil {
			return size, err
		}
	}
	return size, nil
}

// sizeOfNameless adds up the files that some processes hold open and that no folder has.
func sizeOfNameless(pids []int) (size int64) {
	seen := map[[2]uint64]bool{}
	for _, pid := range pids {
		dir := fmt.Sprint("/proc/", pid, "/fd/")
		open, _ := os.ReadDir(dir) // one that has ended has none
		for _, entry := range open {
			var info syscall.Stat_t
			if syscall.Stat(dir+entry.Name(), &info) != nil || info.Nlink > 0 || info.Mode&syscall.S_IFMT != syscall.S_IFREG {
				continue
			}
			if identity := [2]uint64{uint64(info.Dev), info.Ino}; !seen[identity] { //nolint:unconvert // uint32 on some machines
				seen[identity] = true
				size += info.Size
			}
		}
	}
	return size
}
