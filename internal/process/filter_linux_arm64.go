package process

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_AARCH64

// This architecture has none of the older calls.
var olderChmod, olderAttributeCalls []uint32
