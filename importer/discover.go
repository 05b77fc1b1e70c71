package importer

import (
	"context"
	"path"
	"slices"
	"strings"

	"pzl/internal/text/natural"
)

// site is where a problem was found, or an archive that may hold some.
type site struct {
	node  *node
	read  packageReader // nil for loose pairs and archives
	err   error         // why a folder could not be searched
	cases int           // of loose pairs, roughly
}

func (s site) isArchive() bool { return s.err == nil && !s.node.isDir() && s.read == nil }
func (s site) isLoose() bool   { return s.err == nil && s.node.isDir() && s.read == nil }

// finder tells where in a tree one problem ends and the next begins. It follows no link to a folder.
type finder struct {
	globs globs
	// passedOver, if set, is told of each place that may hold a problem and is not reported as one.
	passedOver func(n *node, why string)
}

func (fd finder) passOver(n *node, why string) {
	if fd.passedOver != nil {
		fd.passedOver(n, why)
	}
}

// search lists the problems at and below dir, in natural order.
func (fd finder) search(ctx context.Context, dir *node) []site {
	children, err := dir.list()
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return []site{{node: dir, err: err}}
	}
	if read := packageAt(dir); read != nil {
		return []site{{node: dir, read: read}}
	}
	own := site{node: dir, cases: fd.countTests(ctx, dir)}
	if own.cases > 0 && fd.globs.spanFolders() {
		return []site{own}
	}
	var below, companions []site
	for _, child := range children {
		switch {
		case child.isDir() && !isClutter(child) && !isRoleFolder(child):
			below = append(below, fd.search(ctx, child)...)
		case child.mode.IsRegular() && isArchive(child.name):
			below = append(below, site{node: child})
		case child.mode.IsRegular() && isOtherArchive(child.name):
			fd.passOver(child, unpackHint)
		case child.isLink() && (path.Ext(child.name) == "" || isArchive(child.name)):
			fd.passOver(child, "links are followed only inside a problem")
		case isCompanion(child):
			companions = append(companions, site{node: child, read: readCompanion})
		}
	}
	isPart := partsOf(dir, own.cases > 0, below)
	below = slices.DeleteFunc(below, func(s site) bool {
		if isPart[s.node] {
			own.cases += s.cases
		}
		return isPart[s.node]
	})
	if own.cases > 0 {
		return append([]site{own}, below...)
	}
	below = append(below, companions...)
	slices.SortFunc(below, func(a, b site) int { return natural.Compare(a.node.pathFrom(dir), b.node.pathFrom(dir)) })
	return below
}

// countTests counts the inputs in dir itself and in its folders of inputs.
func (fd finder) countTests(ctx context.Context, dir *node) int {
	f := folder{root: dir, warn: func(string) {}}
	deep := fd.globs.input != nil && strings.Contains(fd.globs.input.text, "/")
	files, err := f.files(ctx, ".", func(n *node) bool {
		target, err := n.follow(dir)
		return isClutter(n) || !deep && n.parent == dir && err == nil && target.isDir() && !isRoleFolder(n)
	})
	if err != nil {
		return 1 // opening it will say why
	}
	names := candidates(files, fd.globs)
	if len(names) == 0 {
		if i := slices.IndexFunc(files, func(file listed) bool { return folderRole(path.Dir(file.name)) == roleInput }); i >= 0 {
			fd.passOver(dir, "files such as "+files[i].name+" are not taken for tests; if they are, "+settleHint)
		}
	}
	if g := fd.globs.input; g != nil {
		return len(slices.DeleteFunc(names, func(name string) bool {
			parts := g.pattern.FindStringSubmatch(name)
			return parts == nil || deep && parts[1] != "" || fd.globs.role(name) != roleInput
		}))
	}
	p, err := pairUp(names, fd.globs)
	dir.paired = p
	switch {
	case err != nil:
		return len(names)
	case len(p.answerOf) > 0:
		return len(p.answerOf)
	case folderRole(dir.name) == roleAnswer:
		return 0
	case len(p.orphans) > 0:
		fd.passOver(dir, "it has answers but no inputs")
		return 0
	}
	// Unmarked files are tests if they are numbered in series, or if they or their folder are called something like "tests".
	longest := 0
	for _, series := range bucket(p.unknown, shape) {
		if len(series) > 1 || isCalledTests(series[0]) || folderRole(dir.name) == roleFiller || folderRole(dir.name) == roleInput {
			longest = max(longest, len(series))
		}
	}
	return longest
}
