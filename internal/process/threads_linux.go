package process

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"time"

	"pzl/internal/process/launcher"
)

// threadTimes is what the scheduler has recorded of one thread.
type threadTimes struct{ ran, waited time.Duration }

// threadLedger follows a program's threads, and remembers those that have ended.
type threadLedger struct {
	last map[int]threadTimes
	ran  time.Duration // all the threads that were ever seen, as far as they were seen

	// Either of these can miss a wait: the kernel records one only when it is over, and readings are samples.
	longestWait time.Duration // of any one thread
	awake       time.Duration // between readings that found the program runnable
	runnable    bool          // at the last reading
}

// read brings the ledger up to date, and returns the threads of the processes in their order.
func (l *threadLedger) read(pids []int, sinceLast time.Duration) (threads []int) {
	if l.last == nil {
		l.last = map[int]threadTimes{}
	}
	l.runnable = len(pids) == 0 // then the launcher has yet to start it, or to report its end
	for _, pid := range pids {
		for _, thread := range launcher.Threads(pid) {
			threads = append(threads, thread)
			dir := threadDir(pid, thread)
			l.runnable = l.runnable || stateOf(dir) == 'R'
			var now threadTimes
			line, _ := os.ReadFile(dir + "schedstat") // one that has ended has none
			if _, err := fmt.Sscan(string(line), &now.ran, &now.waited); err != nil {
				continue
			}
			l.ran += max(0, now.ran-l.last[thread].ran)
			l.last[thread], l.longestWait = now, max(l.longestWait, now.waited)
		}
	}
	if l.runnable {
		l.awake += sinceLast
	}
	return threads
}

// stateOf is a letter such as R for runnable and S for asleep, or 0 for a thread that has gone.
func stateOf(dir string) byte {
	line, _ := os.ReadFile(dir + "stat") // one that has ended has none
	if rest := line[bytes.LastIndexByte(line, ')')+1:]; len(rest) > 1 {
		return rest[1]
	}
	return 0
}

func threadDir(pid, thread int) string { return fmt.Sprintf("/proc/%d/task/%d/", pid, thread) }

// isAsleep is false of a program that waits for a disk, and of one that has exited but is yet to be reaped.
func isAsleep(pids []int) (asleep bool) {
	for _, pid := range pids {
		for _, thread := range launcher.Threads(pid) {
			switch stateOf(threadDir(pid, thread)) {
			case 'R', 'D':
				return false
			case 'S', 'T', 't':
				asleep = true
			}
		}
	}
	return asleep
}

// starvedFor is how long a program has waited for a core, if that can explain its being so late. Otherwise it is 0.
func (l *threadLedger) starvedFor(e *execution, late time.Duration) time.Duration {
	waited := max(l.longestWait, l.awake-max(e.cpu, l.ran))
	negligible := waited < e.Limits.Wall/20
	hadEveryCore := e.cpu/time.Duration(runtime.NumCPU()) > (e.Limits.Wall+late)/10*9 // so its threads waited for each other
	if negligible || hadEveryCore || waited <= late {
		return 0
	}
	return waited
}
