package importer

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"pzl/internal/natural"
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

var (
	groupName = regexp.MustCompile(`(?i)^([0-9]+[-_. ]?)?(sub-?tasks?|subtarefas?|sub|st|groups?|grupos?|g|batch|(test)?[-_ ]?sets?|ts|tc|` +
		`test(e|s|es)?([-_ ]?(cases?|groups?))?|cas[eo]s?)[-_ ]?[0-9]+([-_. ].*)?$|` +
		`^([0-9]+[-_. ]?)?(samples?|examples?|exemplos?|secret|hidden|public|private|pretests?|system|main|official|extra|additional|hacks?|` +
		`subtasks|groups|tiny|small|medium|large|big|huge|random|manual|generated|corner|edge|stress)([-_ ]?(tests?|cases?|data))?[-_ ]?[0-9]*$`)
	sampleName  = regexp.MustCompile(`(?i)^(samples?|secret)$`)
	problemName = regexp.MustCompile(`(?i)^[a-z][0-9]?$|^[a-z][-_. ]|^(problem|prob|task|contest|round|day)|^[0-9]{3,}`)
	smallNumber = regexp.MustCompile(`^[0-9]{1,3}$`)
)

// finder tells where in a tree one problem ends and the next begins. It follows no link to a folder.
type finder struct{ globs globs }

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
		case isCompanion(child):
			companions = append(companions, site{node: child, read: readCompanion})
		}
	}
	hasSample := slices.ContainsFunc(below, func(s site) bool { return s.node.parent == dir && sampleName.MatchString(s.node.name) })
	below = slices.DeleteFunc(below, func(s site) bool {
		part := isPart(s, dir, hasSample)
		if part {
			own.cases += s.cases
		}
		return part
	})
	if own.cases > 0 {
		return append([]site{own}, below...)
	}
	below = append(below, companions...)
	slices.SortFunc(below, func(a, b site) int { return natural.Compare(a.node.pathFrom(dir), b.node.pathFrom(dir)) })
	return below
}

// isPart reports whether tests found in a subfolder belong to dir's problem. In doubt they do not, so that problems never merge.
func isPart(s site, dir *node, hasSample bool) bool {
	name := s.node.name
	switch {
	case !s.isLoose() || s.node.parent != dir:
		return false
	case folderRole(name) == roleFiller, groupName.MatchString(name):
		return true
	case smallNumber.MatchString(name):
		return s.cases == 1 || folderRole(dir.name) == roleFiller || groupName.MatchString(dir.name) || hasSample
	}
	return !problemName.MatchString(name) && (hasSample || groupName.MatchString(dir.name))
}

// isRoleFolder is true of a folder of inputs, and of a folder that answers one: out beside in, or A-out beside A-in.
func isRoleFolder(dir *node) bool {
	if folderRole(dir.name) == roleInput {
		return true
	}
	r := readName(dir.name+"/", splitWords)
	if r.last == roleNone {
		return false
	}
	for name, sibling := range dir.parent.children {
		if !sibling.mode.IsRegular() {
			if other := readName(name+"/", splitWords); other.skeleton == r.skeleton && other.last != roleNone && other.last != r.last {
				return true
			}
		}
	}
	return false
}

// countTests counts the inputs in dir itself and in its folders of inputs.
func (fd finder) countTests(ctx context.Context, dir *node) int {
	f := folder{root: dir, warn: func(string) {}}
	deep := fd.globs.input != nil && strings.Contains(fd.globs.input.text, "/")
	files, err := f.files(ctx, ".", func(n *node) bool {
		return isClutter(n) || !deep && n.parent == dir && n.isDir() && !isRoleFolder(n)
	})
	if err != nil {
		return 1 // opening it will say why
	}
	names := candidates(files, fd.globs)
	if g := fd.globs.input; g != nil {
		return len(slices.DeleteFunc(names, func(name string) bool {
			parts := g.pattern.FindStringSubmatch(name)
			return parts == nil || deep && parts[1] != "" || fd.globs.role(name) != roleInput
		}))
	}
	p, err := pairUp(names, fd.globs)
	switch {
	case err != nil:
		return len(names)
	case len(p.answerOf) > 0:
		return len(p.answerOf)
	case folderRole(dir.name) == roleAnswer:
		return 0
	}
	// Unmarked files are tests if they are numbered in series, or lie in a folder called "tests".
	longest := 0
	for _, series := range bucket(p.unknown, shape) {
		if len(series) > 1 || folderRole(dir.name) == roleFiller || folderRole(dir.name) == roleInput {
			longest = max(longest, len(series))
		}
	}
	return longest
}

// mayBeGroups reports whether sites that search kept apart can pass for the groups of one problem,
// which is what a user who names their folder without --recursive says that they are.
func mayBeGroups(dir *node, sites []site) bool {
	ownTests := sites[0].node == dir || folderRole(dir.name) == roleFiller && strings.Contains(strings.ToLower(dir.name), "test")
	for _, s := range sites {
		if !s.isLoose() {
			return false
		}
		for n := s.node; n != dir; n = n.parent {
			switch {
			case folderRole(n.name) == roleFiller:
			case len(n.name) < 3 && smallNumber.MatchString(n.name) && n.parent == dir:
			case problemName.MatchString(n.name):
				return false
			case !ownTests && (folderRole(n.parent.name) != roleFiller || n.parent == dir):
				return false
			}
		}
	}
	return true
}

// commonFolder is the deepest folder that holds every site.
func commonFolder(sites []site) *node {
	dir := sites[0].node
	for _, s := range sites {
		for !s.node.within(dir) {
			dir = dir.parent
		}
	}
	return dir
}
