package sandboxtest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// Need skips a test on a kernel that is too old. It asks the kernel and not pzl, so a broken sandbox fails its tests.
func Need(t *testing.T) {
	t.Helper()
	if !Supported() {
		t.Skip("the kernel's Landlock is older than Linux 6.12's, or is off")
	}
}

// Supported reports whether the kernel has what the sandbox needs.
func Supported() bool {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0 && version >= 6
}

// AsOrdinaryUser runs the tests that match a pattern once more without root, if this is root. They get a copy of cache,
// unless that is empty, as PZL_CACHE.
func AsOrdinaryUser(t *testing.T, pattern, cache string) {
	const nobody = 65534
	Need(t)
	if os.Getuid() != 0 {
		t.Skip("the other tests have run as an ordinary user")
	}
	home, err := os.MkdirTemp("", "pzl-test-user-") // unlike t.TempDir, it is not below a private folder
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	tests, err := os.ReadFile("/proc/self/exe")
	if err == nil && cache != "" {
		err = os.CopyFS(filepath.Join(home, "cache"), os.DirFS(cache))
	}
	syscall.ForkLock.RLock() // or another test's child would hold it open for writing
	err = errors.Join(err, os.WriteFile(filepath.Join(home, "tests"), tests, 0o700))
	syscall.ForkLock.RUnlock()
	err = errors.Join(err, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, nobody, nobody))
	}))
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(home, "tests"), "-test.v", "-test.run", pattern)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "PZL_CACHE=" + filepath.Join(home, "cache"), "GORACE=atexit_sleep_ms=0"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("%v\n%s", err, out)
	} else {
		t.Logf("%s", out)
	}
}
