package process

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_X86_64

// These calls are older than the ones that every architecture has.
var (
	olderChmod          = []uint32{unix.SYS_CHMOD}
	olderAttributeCalls = []uint32{unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}
)
