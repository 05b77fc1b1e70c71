package importer

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"pzl/store/model"
)

// An archive may expand to expansionRatio times its size, within these bounds.
const (
	expansionRatio = 100
	minExpansion   = 512 << 20
	maxExpansion   = 8 << 30
	maxEntries     = 200_000
	maxNesting     = 2 // an archive of archives, and no deeper
	maxSharing     = 8 // links let groups share tests, which may multiply the expansion by this
	maxPathLength  = 1024
	maxPathDepth   = 32
)

func hasSuffix(name string, suffixes ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isZip(name string) bool     { return hasSuffix(name, ".zip", ".kpp") }
func isArchive(name string) bool { return isZip(name) || hasSuffix(name, ".tar.gz", ".tgz", ".tar") }

// archive is an open zip or tar file. Nothing is unpacked under an entry's name, so no name can reach the disk.
type archive struct {
	root      *node
	file      io.Closer
	allowance *allowance
	depth     int
}

// allowance is shared by an archive and those inside it.
type allowance struct {
	limit, bytes int64
	entries      int
}

// openArchive reads the list of entries. The outer archive is the one that holds n, if any.
func openArchive(ctx context.Context, n *node, outer *archive) (*archive, error) {
	a := &archive{
		root:      &node{name: n.name, mode: fs.ModeDir, shown: n.shown, origin: n.origin, archived: true},
		allowance: &allowance{limit: min(max(minExpansion, expansionRatio*n.size), maxExpansion)},
		depth:     1,
	}
	if outer != nil {
		a.allowance, a.depth = outer.allowance, outer.depth+1
	}
	a.root.limit = a.allowance.limit
	if a.depth > maxNesting {
		return nil, model.Inputf("%s lies inside %d other archives, which is past the limit; unpack the outer one", n.shown, maxNesting)
	}
	read := a.readTar
	if isZip(n.name) {
		read = a.readZip
	}
	if err := read(ctx, n); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *archive) Close() error {
	if a.file == nil {
		return nil
	}
	return a.file.Close()
}

func (a *archive) damaged(err error) error {
	return model.Inputf("%s is damaged, or is not the archive that its name says: %w", a.root.shown, err)
}

// spend is told each entry's declared size, which the zip and tar readers hold the entry to.
func (a *archive) spend(size uint64) error {
	left := a.allowance
	if size > uint64(left.limit-left.bytes) {
		return model.Inputf("%s expands past the limit of %s for an archive of its size; if you trust it, unpack it and import the folder",
			a.root.shown, humanize.IBytes(uint64(left.limit)))
	}
	left.bytes += int64(size)
	return nil
}

func (a *archive) count() error {
	a.allowance.entries++
	if a.allowance.entries > maxEntries {
		return model.Inputf("%s has more than the limit of %d entries", a.root.shown, maxEntries)
	}
	return nil
}

// entryName reads a name as Windows tools write it too: with backslashes, in a code page.
func entryName(name string) string { return decodeName(strings.ReplaceAll(name, `\`, "/")) }

// place adds an entry, and the folders above it that the archive does not list.
func (a *archive) place(name string, mode fs.FileMode, size uint64) (*node, error) {
	if err := errors.Join(a.spend(size), a.count()); err != nil {
		return nil, err
	}
	name = entryName(name)
	steps := strings.Split(path.Clean(name), "/")
	switch hasDrive := len(name) > 2 && name[1:3] == ":/"; {
	case len(name) > maxPathLength || len(steps) > maxPathDepth:
		return nil, model.Inputf("%s: the entry %.60q has a path past the limit of %d bytes or %d levels", a.root.shown, name, maxPathLength, maxPathDepth)
	case path.IsAbs(name) || hasDrive || steps[0] == "..":
		return nil, model.Inputf("%s: the entry %q points outside the archive", a.root.shown, name)
	case steps[0] == ".":
		return &node{}, nil
	}
	at := a.root
	for i, step := range steps {
		last := i == len(steps)-1
		switch existing := at.children[step]; {
		case existing == nil && last:
			at = at.add(step, mode, int64(size))
		case existing == nil:
			if err := a.count(); err != nil {
				return nil, err
			}
			at = at.add(step, fs.ModeDir, 0)
		case existing.isDir() && (!last || mode.IsDir()):
			at = existing
		default:
			return nil, model.Inputf("%s: two entries collide at %q", a.root.shown, path.Join(steps[:i+1]...))
		}
	}
	return at, nil
}

// checkSharing refuses an archive whose links make far more tests than it could have held.
func checkSharing(home *node, tests []test) error {
	root := home
	for root.parent != nil {
		root = root.parent
	}
	var total int64
	for _, t := range tests {
		for _, n := range []*node{t.input, t.answer} {
			if n != nil && !n.generated {
				total += n.size
			}
		}
	}
	if root.archived && total > maxSharing*root.limit {
		return model.Inputf("%s expands through its links past the limit of %s", root.shown, humanize.IBytes(uint64(maxSharing*root.limit)))
	}
	return nil
}
