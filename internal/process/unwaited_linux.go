package process

import (
	"encoding/binary"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxCounters bounds the files that one program's counters take. Whatever a counted thread starts needs none.
const maxCounters = 64

// member is one of a program's processes.
type member struct {
	parent          int
	hasReaped       bool
	ignoresChildren bool
}

// unwaitedMeter counts the CPU time of a program whose children nobody waits for.
// The kernel adds their time to no other process's, so it would vanish with them.
// Counters slow a program down a little, so only such a program gets them.
type unwaitedMeter struct {
	family   map[int]member // at the last reading
	needed   bool
	counters []int         // none where the system allows none
	before   time.Duration // what the program had used when they started
}

// notice starts counting on the threads once the family is seen to lose children.
func (u *unwaitedMeter) notice(family map[int]member, threads []int, used time.Duration) {
	if u.needed {
		return
	}
	u.needed, u.family = losesChildren(u.family, family), family
	if !u.needed {
		return
	}
	u.before = used
	for _, thread := range threads[:min(len(threads), maxCounters)] {
		if counter, err := openCounter(thread); err == nil {
			u.counters = append(u.counters, counter)
		}
	}
}

func losesChildren(before, now map[int]member) bool {
	for _, m := range now {
		if m.ignoresChildren {
			return true
		}
	}
	// SA_NOCLDWAIT does the same, and shows only in a child that is gone from a parent that has reaped none.
	for pid, m := range before {
		_, stays := now[pid]
		if parent := now[m.parent]; !stays && parent.parent != 0 && !parent.hasReaped {
			return true
		}
	}
	return false
}

// openCounter counts the time on a core of a thread and all that it starts from now on.
// Excluding the kernel makes it open to ordinary users, and this clock counts system time all the same.
var openCounter = func(thread int) (int, error) {
	clock := unix.PerfEventAttr{Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_TASK_CLOCK,
		Size: uint32(unsafe.Sizeof(unix.PerfEventAttr{})), Bits: unix.PerfBitInherit | unix.PerfBitExcludeKernel}
	return unix.PerfEventOpen(&clock, thread, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
}

func (u *unwaitedMeter) total() time.Duration {
	total := u.before
	for _, counter := range u.counters {
		var count [8]byte
		_, _ = unix.Read(counter, count[:]) // on failure it adds nothing
		total += time.Duration(binary.NativeEndian.Uint64(count[:]))
	}
	return total
}

func (u *unwaitedMeter) close() {
	for _, counter := range u.counters {
		_ = unix.Close(counter)
	}
}
