package process

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"pzl/internal/process/launcher"
)

// The fields of /proc/PID/stat that are read, and the unit of its times.
const (
	statParent, statChildrenFaults       = 4, 11
	statIgnoredSignals                   = 33
	statUserTime, statChildrenSystemTime = 14, 17
	statResidentPages                    = 24
	clockTick                            = 10 * time.Millisecond
)

// meter reads what the processes below a launcher use while they run.
//
// A child that is reaped between two reads, or that shares its parent's memory
// until it execs, can be counted twice for an instant. So a sum over several
// processes counts only as far as two readings in a row agree.
type meter struct {
	root         int
	lastCPU      time.Duration
	lastMemoryKB int64
	threads      threadLedger
	unwaited     unwaitedMeter
}

// interval is how long to leave between two readings.
func (m *meter) interval() time.Duration {
	if m.unwaited.needed && len(m.unwaited.counters) == 0 {
		return time.Millisecond // children count only as far as they are seen
	}
	return tick
}

func (m *meter) read(e *execution, sinceLast time.Duration) {
	var (
		cpu       time.Duration
		largest   int
		largestKB int64
	)
	pids := launcher.Descendants(m.root)
	family := make(map[int]member, len(pids))
	for _, pid := range pids {
		stat := launcher.Stat(pid)
		family[pid] = member{
			parent:          int(stat(statParent)),
			hasReaped:       stat(statChildrenFaults) > 0,
			ignoresChildren: stat(statIgnoredSignals)&(1<<(syscall.SIGCHLD-1)) != 0,
		}
		for field := statUserTime; field <= statChildrenSystemTime; field++ {
			cpu += time.Duration(stat(field)) * clockTick
		}
		if kb := stat(statResidentPages) * int64(os.Getpagesize()) >> 10; kb > largestKB {
			largest, largestKB = pid, kb
		}
	}
	memoryKB := largestKB
	for _, pid := range pids {
		if pid != largest {
			memoryKB += privateKB(pid)
		}
	}
	threads := m.threads.read(pids, sinceLast)
	e.cpu = max(e.cpu, min(cpu, m.lastCPU))
	m.unwaited.notice(family, threads, max(e.cpu, m.threads.ran))
	if m.unwaited.needed {
		e.cpu = max(e.cpu, m.threads.ran, m.unwaited.total())
	}
	e.process.MemoryKB = max(e.process.MemoryKB, largestKB, min(memoryKB, m.lastMemoryKB))
	m.lastCPU, m.lastMemoryKB = cpu, memoryKB
}

// privateKB is the memory that a process shares with no other, so that a fork is not charged for its parent's pages.
func privateKB(pid int) (total int64) {
	rollup, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/smaps_rollup") // one that has ended has none
	for line := range strings.Lines(string(rollup)) {
		if words := strings.Fields(line); len(words) > 1 && strings.HasPrefix(line, "Private_") {
			kb, _ := strconv.ParseInt(words[1], 10, 64)
			total += kb
		}
	}
	return total
}
