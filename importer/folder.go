package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pzl/internal/text/textio"
	"pzl/store/model"
)

const maxListed = 1_000_000

// folder is the view from one problem's root: paths are relative to it and links stay inside it.
// It is an fs.FS, through which programs are loaded.
type folder struct {
	root *node
	warn func(message string)
}

// find follows links to the node at a slash path. The error wraps fs.ErrNotExist if there is none.
func (f folder) find(name string) (*node, error) {
	at := f.root
	for step := range strings.SplitSeq(path.Clean(name), "/") {
		if step == "." {
			continue
		}
		if err := at.load(); err != nil {
			return nil, err
		}
		child := at.children[step]
		if child == nil {
			return nil, unreadable(f.show(name), fs.ErrNotExist)
		}
		var err error
		if at, err = child.follow(f.root); err != nil {
			return nil, err
		}
	}
	return at, nil
}

// has is true of a link that may not be followed too, so that reading it gives the reason.
func (f folder) has(name string) bool {
	_, err := f.find(name)
	return !errors.Is(err, fs.ErrNotExist)
}

func (f folder) hasDir(name string) bool {
	n, err := f.find(name)
	return err == nil && n.isDir()
}

func (f folder) show(name string) string {
	return filepath.Join(f.root.shown, filepath.FromSlash(name))
}

// names lists one folder. A folder that is absent is empty.
func (f folder) names(dir string) []string {
	entries, err := f.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.warn(err.Error())
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// text reads a metadata file, whatever its encoding and line ends.
func (f folder) text(name string) ([]byte, error) { return f.textUpTo(name, maxMetadataSize) }

func (f folder) textUpTo(name string, limit uint32) ([]byte, error) {
	n, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return n.text(limit)
}

func (n *node) text(limit uint32) ([]byte, error) {
	if n.size > int64(limit) {
		return nil, tooLarge(n.shown, uint64(limit))
	}
	raw, err := n.head(int64(limit))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(textio.NewReader(bytes.NewReader(raw)))
}

// listed is a file as a walk met it. A link that may not be followed is listed as itself.
type listed struct {
	name string
	node *node
}

// files lists everything below dir in natural order, except the nodes that skip picks.
func (f folder) files(ctx context.Context, dir string, skip func(*node) bool) ([]listed, error) {
	var (
		found []listed
		steps int
		walk  func(dir string, trail []*node) error
	)
	walk = func(dir string, trail []*node) error {
		children, err := trail[len(trail)-1].list()
		if err != nil {
			return err
		}
		steps += len(children)
		if steps > maxListed {
			return model.Inputf("%s holds more than the limit of %d files", f.root.shown, maxListed)
		}
		for _, child := range children {
			target, err := child.follow(f.root)
			if err != nil {
				target = child
			}
			name := path.Join(dir, child.name)
			switch {
			case skip != nil && skip(child):
			case !target.isDir():
				found = append(found, listed{name, target})
			case slices.Contains(trail, target):
				f.warn(child.shown + " is a link to a folder that holds it, and was passed over")
			default:
				if err := walk(name, append(trail, target)); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	}
	start, err := f.find(dir)
	if err != nil {
		return nil, err
	}
	err = walk(dir, []*node{start})
	return found, err
}

// pair looks up a test's files. The answer's name is empty if it has none.
func (f folder) pair(input, answer string) (t test, err error) {
	t.Name, t.AnswerName = input, answer
	t.input, err = f.find(input)
	if err != nil || answer == "" {
		return t, err
	}
	t.answer, err = f.find(answer)
	return t, err
}

// Open implements fs.FS.
func (f folder) Open(name string) (fs.File, error) {
	n, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if n.isDir() {
		return openFile{io.NopCloser(strings.NewReader("")), info{n, path.Base(name)}}, nil
	}
	if f.root.opened+n.size > maxPackagePrograms {
		return nil, fmt.Errorf("the package's programs are over the limit of %d MiB", maxPackagePrograms>>20)
	}
	f.root.opened += n.size
	r, err := n.open()
	if err != nil {
		return nil, err
	}
	return openFile{r, info{n, path.Base(name)}}, nil
}

// Stat implements fs.StatFS, so that a look at a file does not count as loading it.
func (f folder) Stat(name string) (fs.FileInfo, error) {
	n, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return info{n, path.Base(name)}, nil
}

// ReadDir implements fs.ReadDirFS.
func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := f.find(name)
	if err != nil {
		return nil, err
	}
	children, err := dir.list()
	entries := make([]fs.DirEntry, len(children))
	for i, child := range children {
		// A link to a folder stays a link, so that no walk goes round in a circle.
		target, err := child.follow(f.root)
		if err != nil || target.isDir() {
			target = child
		}
		entries[i] = fs.FileInfoToDirEntry(info{target, child.name})
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

type openFile struct {
	io.ReadCloser
	info info
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type info struct {
	node *node
	name string
}

func (i info) Name() string      { return i.name }
func (i info) Size() int64       { return i.node.size }
func (i info) Mode() fs.FileMode { return i.node.mode }
func (i info) IsDir() bool       { return i.node.isDir() }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }
