package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/store/model"
)

// LoadCommit is Load as if a revision of the repository that holds file were checked out.
// It also returns the commit that the revision stands for.
func LoadCommit(ctx context.Context, revision, file string, o Options) (p *model.Program, commit string, err error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil, "", err
	}
	repo, err := repositoryOf(ctx, absolute)
	if err == nil {
		commit, err = repo.commit(ctx, revision)
	}
	if err != nil {
		return nil, "", cmp.Or(ctx.Err(), model.Inputf("cannot take %s from %s: %w", file, revision, err))
	}
	fsys := newCommitFS(ctx, repo, commit)
	// A compiler takes ".." from where a linked folder really is.
	if dir, _, err := fsys.resolve(filepath.Dir(absolute)); err == nil {
		absolute = filepath.Join(dir, filepath.Base(absolute))
	}
	if err = fsys.holds(absolute, file); err != nil {
		err = model.Inputf("cannot take %s from %s: %w", file, revision, err)
	} else {
		p, err = load(fsys, filepath.ToSlash(absolute), file+" of "+revision, Declared{}, o)
	}
	if fsys.failure != nil {
		err = model.Inputf("cannot take %s from %s: %w", file, revision, fsys.failure)
	}
	return p, commit, cmp.Or(ctx.Err(), err)
}

// holds explains why the program that a user named is not in the commit.
func (c *commitFS) holds(absolute, typed string) error {
	_, object, err := c.resolve(absolute)
	switch {
	case err == nil && object == nil:
		return errors.New("it is a link to somewhere outside the repository")
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if _, object, _ := c.resolve(filepath.Join(c.top.path, typed)); object != nil {
		return errors.New("that commit has it at the top of the repository, but the path starts from the current folder")
	}
	return errors.New("that commit has no such file or folder")
}

// repository is the top folder of a work tree.
type repository string

// repositoryOf finds the work tree in which a file lies, or once lay.
func repositoryOf(ctx context.Context, file string) (repository, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return "", errors.New("git is not installed or not on PATH")
	}
	dir := file
	// Where a link of the work tree leads now says nothing of the commit.
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			break
		}
		if target, err := filepath.EvalSymlinks(dir); err == nil && target != dir && !insideRepository(filepath.Dir(dir)) {
			return repositoryOf(ctx, target)
		}
	}
	top, err := repository(dir).git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(strings.TrimSuffix(string(top), "\n"))
	return repository(resolved), err
}

func (r repository) commit(ctx context.Context, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", errors.New("a revision cannot start with - or ^")
	}
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if err == nil {
		return strings.TrimSpace(string(commit)), nil
	}
	if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); bytes.HasPrefix(shallow, []byte("true")) {
		return "", errors.New("this shallow clone has no such commit; fetch it first, or clone the whole history " +
			"(on GitHub Actions, give the checkout fetch-depth: 0)")
	}
	return "", errors.New("the repository has no such commit; if it is a remote's, fetch it first")
}

// git returns a command's output, or else what it complained of.
func (r repository) git(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = string(r)
	// A hook is given these, and they would make git take any folder for the top of the hook's repository.
	cmd.Env = slices.DeleteFunc(process.Environment(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New("git: " + strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: "))
	}
	return out, err
}
