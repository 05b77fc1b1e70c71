package launcher

import (
	"syscall"
	"time"
	"unsafe"
)

type pollFile struct {
	fd              int32
	events, revents int16
}

const pollIn = 1

// await blocks until one of two files can be read, and reports whether the first can.
// A negative file is ignored. Unless it is patient, it returns within a few milliseconds.
func await(first, second int, patient bool) bool {
	files := [2]pollFile{{fd: int32(first), events: pollIn}, {fd: int32(second), events: pollIn}}
	// A short wait goes unannounced to Go's scheduler, whose monitor would otherwise wake every 20 µs.
	brief := syscall.NsecToTimespec(int64(3 * time.Millisecond))
	ready, _, errno := syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&files)), 2, uintptr(unsafe.Pointer(&brief)), 0, 0, 0)
	for patient && (errno == syscall.EINTR || ready == 0) {
		ready, _, errno = syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&files)), 2, 0, 0, 0, 0)
	}
	return files[0].revents != 0
}
