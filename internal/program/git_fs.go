package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// commitFS is hostFS with a commit in the place of its work tree, by whatever path or link that is reached.
// It asks git only for the folders and files that are looked at, so the repository's size does not matter.
type commitFS struct {
	git func(repo repository, args ...string) ([]byte, error)
	top *gitObject
	// failure is the first thing that git could not give. A search for headers would take it for an absent file.
	failure error
}

func newCommitFS(ctx context.Context, repo repository, commit string) *commitFS {
	return &commitFS{
		git: func(repo repository, args ...string) ([]byte, error) { return repo.git(ctx, args...) },
		top: &gitObject{repo: repo, id: commit, path: string(repo), mode: fs.ModeDir},
	}
}

// gitObject is a file, link or folder of a commit.
type gitObject struct {
	repo     repository
	id       string
	path     string // where a checkout would put it
	mode     fs.FileMode
	children []*gitObject // by name; nil until it is listed
}

func (o *gitObject) Name() string       { return filepath.Base(o.path) }
func (o *gitObject) Mode() fs.FileMode  { return o.mode }
func (o *gitObject) IsDir() bool        { return o.mode.IsDir() }
func (o *gitObject) ModTime() time.Time { return time.Time{} }
func (o *gitObject) Sys() any           { return nil }

// Size is not known: asking would make a partial clone fetch every file of the folder.
func (o *gitObject) Size() int64 { return 0 }

const submoduleMode = "160000"

var gitModes = map[string]fs.FileMode{"040000": fs.ModeDir, submoduleMode: fs.ModeDir, "120000": fs.ModeSymlink, "100755": 0o755, "100644": 0o644}

func (c *commitFS) fail(err error) error {
	c.failure = cmp.Or(c.failure, err)
	return err
}

func (c *commitFS) list(dir *gitObject) ([]*gitObject, error) {
	if dir.children != nil {
		return dir.children, nil
	}
	listing, err := c.git(dir.repo, "ls-tree", "-z", "--full-tree", dir.id)
	if err != nil {
		if dir != c.top && dir.path == string(dir.repo) {
			err = fmt.Errorf("the submodule %s lacks its commit %.12s; run `git submodule update --init`, or fetch that commit there", dir.path, dir.id)
		}
		return nil, c.fail(err)
	}
	dir.children = []*gitObject{}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type and id
		if len(fields) != 3 || !filepath.IsLocal(name) {
			continue
		}
		child := &gitObject{repo: dir.repo, id: fields[2], path: filepath.Join(dir.path, name), mode: gitModes[fields[0]]}
		if fields[0] == submoduleMode {
			child.repo = repository(child.path)
		}
		dir.children = append(dir.children, child)
	}
	slices.SortFunc(dir.children, func(a, b *gitObject) int { return cmp.Compare(a.path, b.path) })
	return dir.children, nil
}

// read gives a file the line ends and filters that a checkout would, so that it equals an unchanged working file.
func (c *commitFS) read(o *gitObject) ([]byte, error) {
	args := []string{"cat-file", "blob", o.id}
	if o.mode.IsRegular() {
		name, _ := filepath.Rel(string(o.repo), o.path) // one is below the other
		args = []string{"cat-file", "--filters", "--path=" + filepath.ToSlash(name), o.id}
	}
	data, err := c.git(o.repo, args...)
	if err != nil {
		return nil, c.fail(err)
	}
	return data, nil
}

// find looks up a path that has no link in its folders. The object is nil if the path is outside the work tree.
func (c *commitFS) find(file string) (*gitObject, error) {
	if file == c.top.path {
		return c.top, nil
	}
	if file == filepath.Dir(file) {
		return nil, nil
	}
	dir, err := c.find(filepath.Dir(file))
	if dir == nil {
		return nil, err
	}
	if !dir.IsDir() {
		return nil, fs.ErrNotExist
	}
	children, err := c.list(dir)
	at, found := slices.BinarySearchFunc(children, file, func(o *gitObject, file string) int { return cmp.Compare(o.path, file) })
	if !found {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return children[at], nil
}

// linkTarget is empty for what is not a link.
func (c *commitFS) linkTarget(file string) (string, error) {
	object, err := c.find(file)
	switch {
	case err != nil:
		return "", err
	case object == nil:
		info, err := os.Lstat(file)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return "", err
		}
		return os.Readlink(file)
	case object.mode == fs.ModeSymlink:
		target, err := c.read(object)
		return string(target), err
	}
	return "", nil
}

// resolve follows the links in an absolute path: the commit's inside the work tree, and the machine's outside it.
func (c *commitFS) resolve(name string) (file string, object *gitObject, err error) {
	const mostLinks = 40
	var pending []string
	enter := func(path string) {
		if volume := filepath.VolumeName(path); filepath.IsAbs(path) {
			file, path = volume+string(filepath.Separator), path[len(volume):]
		}
		pending = append(strings.Split(filepath.ToSlash(path), "/"), pending...)
	}
	enter(filepath.FromSlash(name))
	for links := 0; len(pending) > 0; {
		next := filepath.Join(file, pending[0])
		pending = pending[1:]
		target, err := c.linkTarget(next)
		switch {
		case err != nil:
			return "", nil, err
		case target == "":
			file = next
		case links == mostLinks:
			return "", nil, errors.New("its links form a loop")
		default:
			links++
			enter(target)
		}
	}
	object, err = c.find(file)
	return file, object, err
}

func (c *commitFS) Stat(name string) (fs.FileInfo, error) {
	switch file, object, err := c.resolve(name); {
	case err != nil:
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	case object == nil:
		return os.Stat(file)
	default:
		return object, nil
	}
}

func (c *commitFS) ReadDir(name string) (entries []fs.DirEntry, err error) {
	file, object, err := c.resolve(name)
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	if object == nil {
		return os.ReadDir(file)
	}
	if !object.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrInvalid}
	}
	children, err := c.list(object)
	for _, child := range children {
		entries = append(entries, fs.FileInfoToDirEntry(child))
	}
	return entries, err
}

func (c *commitFS) Open(name string) (fs.File, error) {
	file, object, err := c.resolve(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	if object == nil {
		return os.Open(file)
	}
	var data []byte
	if !object.IsDir() {
		data, err = c.read(object)
	}
	return gitFile{bytes.NewReader(data), object}, err
}

type gitFile struct {
	*bytes.Reader
	object *gitObject
}

func (f gitFile) Stat() (fs.FileInfo, error) { return f.object, nil }
func (f gitFile) Close() error               { return nil }
