package launcher

import (
	"os"
	"strconv"
	"syscall"
)

// footprint shrinks the launcher, whose peak memory is the least that a program can read as.
// If any of it fails, small programs merely read larger.
type footprint struct {
	ranges    [][2]uintptr // the code and constants
	clearRefs int
}

func newFootprint() footprint {
	var (
		f       footprint
		mapping []string // address range, permissions, offset, device, inode
	)
	f.clearRefs, _ = syscall.Open("/proc/self/clear_refs", syscall.O_WRONLY|syscall.O_CLOEXEC, 0)
	maps, _ := os.ReadFile("/proc/self/smaps")
	for start, end := 0, 0; end < len(maps); end++ {
		if maps[end] != '\n' {
			continue
		}
		line := maps[start:end]
		start = end + 1
		switch {
		case len(line) > 0 && (line[0] < 'A' || line[0] > 'Z'):
			mapping = fields(line, ' ')
		// Only a read-only file mapping with no patched page comes back as it was.
		case len(line) > 20 && string(line[:10]) == "Anonymous:" && string(line[len(line)-5:]) == " 0 kB" &&
			len(mapping) >= 5 && mapping[1][1] != 'w' && mapping[4] != "0":
			bounds := fields([]byte(mapping[0]), '-')
			low, _ := strconv.ParseUint(bounds[0], 16, 64)
			high, _ := strconv.ParseUint(bounds[1], 16, 64)
			f.ranges = append(f.ranges, [2]uintptr{uintptr(low), uintptr(high)})
		}
	}
	return f
}

// shed unmaps the code and constants, of which only what is needed comes back, and resets the peak.
func (f footprint) shed() {
	for _, r := range f.ranges {
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, r[0], r[1]-r[0], syscall.MADV_DONTNEED)
	}
	_, _ = syscall.Write(f.clearRefs, []byte("5"))
}
