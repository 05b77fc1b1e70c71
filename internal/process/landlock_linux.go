package process

import (
	"errors"
	"io/fs"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	toRead = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// toWrite makes no links. pzl reads and rewrites what a program leaves, with all of the user's rights, which a link would lend it.
	toWrite = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR
	ofFiles = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE |
		unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	everyAccess = unix.LANDLOCK_ACCESS_FS_IOCTL_DEV<<1 - 1
)

// grant is access to an open file, or to all below an open folder.
type grant struct {
	file   int
	access uint64
}

func newGrant(path string, access uint64) (grant, error) {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|unix.O_DIRECTORY, 0)
	if errors.Is(err, unix.ENOTDIR) {
		access &= ofFiles
		file, err = unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		return grant{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return grant{file, access}, nil
}

func (g grant) close() { _ = unix.Close(g.file) }

// ruleset is the open file of Landlock's rules for one program. What they do not grant is denied.
type ruleset int

func newRuleset(grants []grant, readable, writable []string, writing uint64) (ruleset, error) {
	denied := unix.LandlockRulesetAttr{Handled_access_fs: everyAccess,
		Handled_access_net: unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP,
		Scoped:             unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	file, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&denied)), unsafe.Sizeof(denied), 0)
	if errno != 0 {
		return -1, errno
	}
	r := ruleset(file)
	var err error
	for _, g := range grants {
		err = errors.Join(err, r.add(g))
	}
	for _, path := range readable {
		if failure := r.addPath(path, toRead); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	for _, path := range writable {
		err = errors.Join(err, r.addPath(path, toRead|writing))
	}
	if err != nil {
		r.close()
		return -1, err
	}
	return r, nil
}

func (r ruleset) add(g grant) error {
	rule := unix.LandlockPathBeneathAttr{Allowed_access: g.access, Parent_fd: int32(g.file)}
	_, _, errno := unix.RawSyscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(r), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

func (r ruleset) addPath(path string, access uint64) error {
	g, err := newGrant(path, access)
	if err != nil {
		return err
	}
	defer g.close()
	return r.add(g)
}

func (r ruleset) close() { _ = unix.Close(int(r)) }
