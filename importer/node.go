package importer

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"pzl/internal/text/natural"
	"pzl/store/model"
)

const (
	maxFileSize = 2 << 30
	maxLinkHops = 40
)

// node is a file, folder or link, on disk or in an archive. Folders on disk are read when first listed.
type node struct {
	name   string
	parent *node
	mode   fs.FileMode
	size   int64
	shown  string // how messages name it: a path that works from where the user stands
	origin string // the absolute path; on disk it is also where to read

	generated bool // it is no part of the package, but made by its programs
	archived  bool
	content   func() (io.ReadCloser, error) // of a file that is not read from origin
	link      string                        // where an archived link points
	children  map[string]*node
	listing   []*node  // nil until list has sorted the children
	paired    *pairing // of a folder's loose files, left by the search for whoever opens it
	opened    int64    // of a problem's root: the bytes of the programs that are being loaded from it
	limit     int64    // of an archive's root: how far the archive may expand
}

// onDisk is the node at a path that the user gave, which may itself be a link to anywhere.
func onDisk(shown string) (*node, error) {
	info, err := os.Stat(shown)
	if err != nil {
		return nil, unreadable(shown, err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, model.Inputf("%s is a pipe or a device, not a file; give - to read standard input", shown)
	}
	origin, err := realPath(shown)
	if err != nil {
		return nil, unreadable(shown, err)
	}
	return &node{name: filepath.Base(origin), mode: info.Mode(), size: info.Size(), shown: filepath.Clean(shown), origin: origin}, nil
}

func realPath(name string) (string, error) {
	// Links go first, because ".." after a link is not the folder that the spelling suggests.
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, resolved), err
}

func unreadable(shown string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return model.Inputf("%s: %w", shown, err)
}

func (n *node) isDir() bool  { return n.mode.IsDir() }
func (n *node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

func (n *node) add(name string, mode fs.FileMode, size int64) *node {
	child := &node{
		name: name, parent: n, mode: mode, size: size, archived: n.archived,
		shown: filepath.Join(n.shown, name), origin: filepath.Join(n.origin, name),
	}
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[name], n.listing = child, nil
	return child
}

func (n *node) load() error {
	if n.archived || n.children != nil || !n.isDir() {
		return nil
	}
	entries, err := os.ReadDir(n.origin)
	if err != nil {
		return unreadable(n.shown, err)
	}
	n.children = make(map[string]*node, len(entries))
	for _, entry := range entries {
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			n.children = nil
			return unreadable(filepath.Join(n.shown, entry.Name()), err)
		}
		n.add(entry.Name(), info.Mode(), info.Size())
	}
	return nil
}

// list returns what a folder holds in natural order, without hidden files and editors' backups. Callers share the slice.
func (n *node) list() ([]*node, error) {
	if err := n.load(); err != nil || n.listing != nil {
		return n.listing, err
	}
	for name, child := range n.children {
		if !isHidden(name) {
			n.listing = append(n.listing, child)
		}
	}
	slices.SortFunc(n.listing, func(a, b *node) int { return natural.Compare(a.name, b.name) })
	return n.listing, nil
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || name == "__MACOSX" ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

func (n *node) within(folder *node) bool {
	for ; n != nil; n = n.parent {
		if n == folder {
			return true
		}
	}
	return false
}

// pathFrom is n's slash path below a folder that holds it.
func (n *node) pathFrom(folder *node) string {
	if n == folder {
		return "."
	}
	return path.Join(n.parent.pathFrom(folder), n.name)
}

// follow returns what a link points at, provided that it lies inside root. Any other node is returned as it is.
func (n *node) follow(root *node) (*node, error) {
	hops := 0
	return n.followCounting(root, &hops)
}

func (n *node) followCounting(root *node, hops *int) (*node, error) {
	if !n.isLink() {
		return n, nil
	}
	refusal := func(where string) error {
		return model.Inputf("%s is a link that leads %s; links are followed only inside the problem", n.shown, where)
	}
	at, route := n.parent, n.link
	if !n.archived {
		resolved, err := filepath.EvalSymlinks(n.origin)
		if err != nil {
			return nil, refusal("nowhere")
		}
		relative, err := filepath.Rel(root.origin, resolved)
		if err != nil || !filepath.IsLocal(relative) {
			return nil, refusal("outside " + root.shown)
		}
		at, route = root, filepath.ToSlash(relative)
	}
	*hops++
	if *hops > maxLinkHops {
		return nil, refusal("round in a circle")
	}
	for step := range strings.SplitSeq(route, "/") {
		if err := at.load(); err != nil {
			return nil, err
		}
		switch {
		case path.IsAbs(route), step == ".." && at.parent == nil:
			return nil, refusal("outside " + root.shown)
		case step == "..":
			at = at.parent
		case step == "" || step == ".":
		case at.children[step] == nil:
			return nil, refusal("nowhere")
		default:
			var err error
			if at, err = at.children[step].followCounting(root, hops); err != nil {
				return nil, err
			}
		}
	}
	if !at.within(root) {
		return nil, refusal("outside " + root.shown)
	}
	return at, nil
}

// readable refuses what must not be opened: a pipe would wait for ever for its writer.
func (n *node) readable() error {
	switch {
	case !n.mode.IsRegular():
		return model.Inputf("%s is not a regular file", n.shown)
	case n.size > maxFileSize:
		return tooLarge(n.shown, maxFileSize)
	}
	return nil
}

func tooLarge(shown string, limit uint64) error {
	return model.Inputf("%s is larger than the limit of %s for such a file", shown, humanize.IBytes(limit))
}

func (n *node) open() (io.ReadCloser, error) {
	if err := n.readable(); err != nil {
		return nil, err
	}
	open := n.content
	if open == nil {
		open = func() (io.ReadCloser, error) { return openRegular(n.origin) }
	}
	r, err := open()
	if err != nil {
		return nil, unreadable(n.shown, err)
	}
	return namedReader{r, n.shown}, nil
}

// head reads at most limit bytes.
func (n *node) head(limit int64) ([]byte, error) {
	r, err := n.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, limit))
}

// namedReader blames the file for a failed read, so that damage in an archive is not taken for a failure of the sink.
type namedReader struct {
	io.ReadCloser
	shown string
}

func (r namedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreadable(r.shown, err)
	}
	return n, err
}

// folderOnDisk is the folder that holds a node which the user named.
func (n *node) folderOnDisk() (*node, error) {
	above := filepath.Dir(n.origin)
	if dir, err := onDisk(filepath.Join(n.shown, "..")); err == nil && dir.origin == above {
		return dir, nil
	}
	return onDisk(above)
}
