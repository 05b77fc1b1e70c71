//go:build amd64 || arm64

package process

import (
	"math/rand/v2"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"pzl/internal/process/launcher"
	"pzl/internal/process/standin"
)

// The filter covers what Landlock does not. A refusal is an error and never a signal, since runtimes try
// many things that they can do without.

// decision is the part of the filter for one system call. Every way through it returns.
type decision []bpf.Instruction

var (
	allow     = decision{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	supervise = decision{bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}}
	// ignore reports success and does nothing.
	ignore = refuse(0)
)

func refuse(errno unix.Errno) decision {
	return decision{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}}
}

// The offsets in the kernel's description of a call. An argument's low half is all that these calls read.
const callNumber, callArchitecture, firstArgument = 0, 4, 16

// ifBits decides by whether some bits of an argument have a value.
func ifBits(argument, mask, value uint32, then, otherwise decision) decision {
	return slices.Concat(decision{
		bpf.LoadAbsolute{Off: firstArgument + 8*argument, Size: 4},
		bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: mask},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipFalse: uint8(len(then))},
	}, then, otherwise)
}

func ifArgument(argument, value uint32, then, otherwise decision) decision {
	return ifBits(argument, ^uint32(0), value, then, otherwise)
}

type rule struct {
	calls    []uint32
	decision decision
}

func rules(pass launcher.Pass, launcherID int) []rule {
	denied := refuse(unix.EPERM)
	const socketType, ioctlFamily, terminalFamily = 0xf, 0xff00, 'T' << 8
	// No program may join the launcher's group, which cannot be ended.
	regroup := ifArgument(1, uint32(launcherID), denied, supervise)
	const ioPriorityOfProcess = 1
	return []rule{
		// A pair of streams leads nowhere else, and runtimes use one for a pipe. Datagrams can be sent to any address.
		{[]uint32{unix.SYS_SOCKET}, ifArgument(2, standin.Protocol, supervise, refuse(unix.EACCES))},
		{[]uint32{unix.SYS_CONNECT, unix.SYS_BIND}, refuse(unix.EACCES)},
		{[]uint32{unix.SYS_SOCKETPAIR}, ifArgument(0, unix.AF_UNIX,
			ifBits(1, socketType, unix.SOCK_STREAM, allow, ifBits(1, socketType, unix.SOCK_SEQPACKET, allow, denied)), denied)},

		// Landlock leaves a file's attributes to its owner, and the program is the user. Linkers need to set modes.
		{append([]uint32{unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT}, olderChmod...), supervise},
		{append([]uint32{unix.SYS_FCHOWN, unix.SYS_FCHOWNAT}, olderAttributeCalls...), denied},
		{[]uint32{unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR,
			unix.SYS_FALLOCATE}, refuse(unix.EOPNOTSUPP)}, // which can take a whole disk at once
		{[]uint32{unix.SYS_IOCTL}, ifBits(1, ioctlFamily, terminalFamily, allow, refuse(unix.ENOTTY))},

		// One signal ends a group however fast its processes multiply, so the number of groups is bounded.
		{[]uint32{unix.SYS_SETPGID}, ifArgument(2, pass[0], ifArgument(3, pass[1], allow, regroup), regroup)},
		{[]uint32{unix.SYS_SETSID}, supervise},
		// This would hide its memory and its open files from the limits.
		{[]uint32{unix.SYS_PRCTL}, ifArgument(0, unix.PR_SET_DUMPABLE, ignore, allow)},

		// These act on any process of the same user, so it may name only itself.
		{[]uint32{unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR},
			ifArgument(0, 0, allow, denied)},
		{[]uint32{unix.SYS_SETPRIORITY}, ifArgument(0, unix.PRIO_PROCESS, ifArgument(1, 0, allow, denied), denied)},
		{[]uint32{unix.SYS_IOPRIO_SET}, ifArgument(0, ioPriorityOfProcess, ifArgument(1, 0, allow, denied), denied)},

		// A user namespace would give it root's powers back.
		{[]uint32{unix.SYS_CLONE, unix.SYS_UNSHARE}, ifBits(0, unix.CLONE_NEWUSER, 0, allow, denied)},
		// These reach what all of a user's processes share, or watch them.
		{[]uint32{unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
			unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
			unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL, unix.SYS_INOTIFY_ADD_WATCH, unix.SYS_FANOTIFY_INIT,
			unix.SYS_SYSLOG, unix.SYS_PERF_EVENT_OPEN, unix.SYS_BPF, unix.SYS_USERFAULTFD, unix.SYS_SETNS}, denied},
		// A filter cannot see what these ask for. Libraries then use the older calls.
		{[]uint32{unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP, unix.SYS_FCHMODAT2}, refuse(unix.ENOSYS)},
	}
}

// newestCall is the last that these rules were weighed against. A later one is as if the kernel lacked it.
const newestCall = unix.SYS_MSEAL

func newConfinement(launcherID int) (*launcher.Confinement, error) {
	c := &launcher.Confinement{Seccomp: unix.SYS_SECCOMP, Pass: launcher.Pass{rand.Uint32(), rand.Uint32()}}
	unknown := refuse(unix.ENOSYS)[0]
	filter := []bpf.Instruction{
		// A 32-bit call has other numbers.
		bpf.LoadAbsolute{Off: callArchitecture, Size: 4}, bpf.JumpIf{Cond: bpf.JumpEqual, Val: architecture, SkipTrue: 1}, unknown,
		bpf.LoadAbsolute{Off: callNumber, Size: 4}, bpf.JumpIf{Cond: bpf.JumpLessOrEqual, Val: newestCall, SkipTrue: 1}, unknown,
	}
	for _, r := range rules(c.Pass, launcherID) {
		for i, call := range r.calls {
			jump := bpf.JumpIf{Cond: bpf.JumpEqual, Val: call, SkipTrue: uint8(len(r.calls) - 1 - i)}
			if i == len(r.calls)-1 {
				jump.SkipFalse = uint8(len(r.decision))
			}
			filter = append(filter, jump)
		}
		filter = append(filter, r.decision...)
	}
	assembled, err := bpf.Assemble(append(filter, allow...))
	for i, raw := range assembled {
		c.Filter[i].Code, c.Filter[i].Jt, c.Filter[i].Jf, c.Filter[i].K = raw.Op, raw.Jt, raw.Jf, raw.K
	}
	c.Length = uint16(len(assembled))
	return c, err
}
