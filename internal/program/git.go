package program

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"pzl/internal/process"
)

// GitCommit is the commit checked out where a file or folder lives, or empty if there is none.
// It ends in "-dirty" if the file is untracked, or any tracked file has uncommitted changes.
func GitCommit(file string) string {
	dir, name := filepath.Split(absolute(file))
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		dir, name = file, "."
	}
	if !insideRepository(absolute(dir)) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	git := func(args ...string) (string, bool) {
		// Looking must neither lock the index nor start a file-watching daemon.
		cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}, args...)...)
		cmd.Dir, cmd.Env = dir, process.Environment()
		out, err := cmd.Output()
		return strings.TrimSpace(string(out)), err == nil
	}
	commit, ok := git("rev-parse", "--verify", "--quiet", "HEAD")
	if !ok {
		return ""
	}
	changes, ok := git("status", "--porcelain", "--untracked-files=no")
	if _, tracked := git("ls-files", "--error-unmatch", "--", name); !ok || !tracked || changes != "" {
		return commit + "-dirty"
	}
	return commit
}

// insideRepository saves starting git where it has nothing to find.
func insideRepository(dir string) bool {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}
