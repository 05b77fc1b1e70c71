package importer

import (
	"context"
	"path"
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
	// A sure name is never a problem's title. The others are groups unless a problem lies beside them.
	sureGroupName = regexp.MustCompile(`(?i)^(samples?|secret|(sub-?tasks?|subtarefas?)[-_ ]?([0-9].*)?)$`)
	groupName     = regexp.MustCompile(`(?i)^([0-9]+[-_. ]?)?(sub-?tasks?|sub|st|groups?|grupos?|g|batch|(test)?[-_ ]?sets?|ts|tc|` +
		`test(e|s|es)?([-_ ]?(cases?|groups?))?|cas[eo]s?)[-_ ]?[0-9]+([-_. ].*)?$|` +
		`^([0-9]+[-_. ]?)?(samples?|examples?|exemplos?|secret|hidden|public|private|pretests?|system|main|official|extra|additional|hacks?|` +
		`groups|tiny|small|medium|large|big|huge|random|manual|generated|corner|edge|stress)([-_ ]?(tests?|cases?|data))?[-_ ]?[0-9]*$`)
	problemName = regexp.MustCompile(`(?i)^[a-z][0-9]?$|^[a-z][-_. ]|^(problem|prob|task|contest|round|day)|^[0-9]{3,}`)
	smallNumber = regexp.MustCompile(`^[0-9]{1,2}$`)
	caseNumber  = regexp.MustCompile(`^([0-9]{1,3}|0[0-9]+)$`)
)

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
		case child.isLink() && (path.Ext(child.name) == "" || isArchive(child.name)):
			fd.passOver(child, "links are followed only inside a problem")
		case isCompanion(child):
			companions = append(companions, site{node: child, read: readCompanion})
		}
	}
	isPart := partsOf(dir, below)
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

// partsOf picks the subfolders whose tests belong to dir's problem. In doubt they do not, so that problems never merge.
func partsOf(dir *node, below []site) map[*node]bool {
	isChild := func(s site) bool { return s.isLoose() && s.node.parent == dir }
	amongGroups := sureGroupName.MatchString(dir.name) && !strings.HasPrefix(strings.ToLower(dir.name), "sample") ||
		slices.ContainsFunc(below, func(s site) bool { return isChild(s) && sureGroupName.MatchString(s.node.name) })
	sure, likely := map[*node]bool{}, map[*node]bool{}
	besideProblem := false
	for _, s := range below {
		switch name := s.node.name; {
		case !isChild(s):
			besideProblem = besideProblem || s.node.isDir()
		case sureGroupName.MatchString(name), isTestsFolder(name):
			sure[s.node], likely[s.node] = true, true
		case folderRole(name) == roleFiller, groupName.MatchString(name),
			caseNumber.MatchString(name) && s.cases == 1,
			smallNumber.MatchString(name) && folderRole(dir.name) == roleFiller,
			amongGroups && !problemName.MatchString(name):
			likely[s.node] = true
		default:
			besideProblem = true
		}
	}
	if besideProblem {
		return sure
	}
	return likely
}

func isTestsFolder(name string) bool {
	return folderRole(name) == roleFiller && strings.Contains(strings.ToLower(name), "test")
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
		target, err := n.follow(dir)
		return isClutter(n) || !deep && n.parent == dir && err == nil && target.isDir() && !isRoleFolder(n)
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

// mayBeGroups reports whether sites that search kept apart can pass for the groups of one problem,
// which is what a user who names their folder without --recursive says that they are.
func mayBeGroups(dir *node, sites []site) bool {
	namedAsGroups := 0
	for _, s := range sites {
		if groupName.MatchString(s.node.name) {
			namedAsGroups++
		}
	}
	ownTests := sites[0].node == dir || isTestsFolder(dir.name) || 2*namedAsGroups > len(sites)
	for _, s := range sites {
		if !s.isLoose() {
			return false
		}
		for n := s.node; n != dir; n = n.parent {
			switch {
			case folderRole(n.name) == roleFiller:
			case smallNumber.MatchString(n.name) && n.parent == dir:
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
