package importer

import (
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
)

var (
	// A sure name is never a problem's title. The others are groups unless a problem lies beside them.
	sureGroupName = lazyregexp.New(`(?i)^(samples?|secret|(sub-?tasks?|subtarefas?)[-_ ]?([0-9].*)?)$`)
	groupName     = lazyregexp.New(`(?i)^([0-9]+[-_. ]?|sample[-_ ])?(sub-?tasks?|sub|st|groups?|grupos?|(?-i:g)|batch|(test)?[-_ ]?sets?|ts|tc|` +
		`test(e|s|es)?([-_ ]?(cases?|groups?))?|cas[eo]s?)[-_ ]?[0-9]+([-_. ].*)?$|` +
		`^([0-9]+[-_. ]?)?(samples?|examples?|exemplos?|secret|hidden|public|private|pretests?|system|main|official|extra|additional|hacks?|` +
		`full|groups|tiny|small|medium|large|big|huge|random|manual|generated|corner|edge|stress)([-_ ]?(tests?|cases?|data))?[-_ ]?[0-9]*$`)
	problemName = lazyregexp.New(`(?i)^[a-z][0-9]?$|^[a-z][-_. ]|^(problem|prob|task|contest|round|day)|^[0-9]{3,}`)
	letterName  = lazyregexp.New(`^[A-Z]($|[-_. ])`)
	smallNumber = lazyregexp.New(`^[0-9]{1,2}$`)
	caseNumber  = lazyregexp.New(`^([0-9]{1,3}|0[0-9]+)$`)
)

// partsOf picks the subfolders whose tests belong to dir's problem. In doubt they do not, so that problems never merge.
func partsOf(dir *node, hasOwnTests bool, below []site) map[*node]bool {
	isChild := func(s site) bool { return s.isLoose() && s.node.parent == dir }
	// "Secret" is also a title, so it takes other tests of the same problem to make it sure.
	secretIsSure := hasOwnTests || folderRole(dir.name) == roleFiller ||
		slices.ContainsFunc(below, func(s site) bool { return isChild(s) && isSamples(s.node.name) })
	isSure := func(name string) bool {
		return sureGroupName.MatchString(name) && (secretIsSure || !strings.EqualFold(name, "secret"))
	}
	// A contest may have a folder of samples too, but only a problem has secret tests or subtasks.
	amongGroups := sureGroupName.MatchString(dir.name) && !isSamples(dir.name) ||
		slices.ContainsFunc(below, func(s site) bool { return isChild(s) && isSure(s.node.name) && !isSamples(s.node.name) })
	sure, likely := map[*node]bool{}, map[*node]bool{}
	besideProblem := false
	for _, s := range below {
		switch name := s.node.name; {
		case !isChild(s):
			besideProblem = besideProblem || s.node.isDir()
		case isSure(name), isTestsFolder(name):
			sure[s.node], likely[s.node] = true, true
		case folderRole(name) == roleFiller, groupName.MatchString(name),
			caseNumber.MatchString(name) && s.cases == 1 && hasNamelessInput(s.node),
			smallNumber.MatchString(name) && (folderRole(dir.name) == roleFiller || letterName.MatchString(dir.name) || isOBISubtask(s.node)),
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

func isSamples(name string) bool { return strings.HasPrefix(strings.ToLower(name), "sample") }

var obiTest = lazyregexp.New(`^[0-9]+\.(in|sol)$`)

// isOBISubtask is true of a folder of nothing but 1.in, 1.sol and so on, as the Brazilian olympiad has for each subtask.
func isOBISubtask(dir *node) bool {
	answered := false
	for name := range dir.children {
		if !obiTest.MatchString(name) && !strings.EqualFold(name, "desktop.ini") {
			return false
		}
		answered = answered || strings.HasSuffix(name, ".sol")
	}
	return answered
}

// hasNamelessInput is true of a folder with a file such as input.txt, which leaves it to the folder to name the case.
func hasNamelessInput(dir *node) bool {
	for name, child := range dir.children {
		if !child.isDir() && statedRole(name) == roleInput && readName(name, splitWords).spelling == "" {
			return true
		}
	}
	return false
}

func isTestsFolder(name string) bool {
	return folderRole(name) == roleFiller && strings.Contains(strings.ToLower(name), "test")
}

// isRoleFolder is true of a folder of inputs, and of a folder that answers one: out beside in, or A-out beside A-in.
func isRoleFolder(dir *node) bool {
	r := readName(dir.name+"/", splitWords)
	switch {
	case r.last == roleNone || holdsProblems(dir):
		return false
	case folderRole(dir.name) == roleInput:
		return true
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

// holdsProblems is true of a folder that only sounds like one of inputs, such as questions/ with a whole problem in each subfolder.
func holdsProblems(dir *node) bool {
	children, _ := dir.list() // a folder that cannot be listed is refused when its files are
	return slices.ContainsFunc(children, func(child *node) bool {
		if !child.isDir() {
			return false
		}
		inner, _ := child.list()
		has := func(r role) bool {
			return slices.ContainsFunc(inner, func(n *node) bool { return !isStray(n.name) && statedRole(n.name) == r })
		}
		return folderRole(child.name) == roleInput || packageAt(child) != nil || has(roleInput) && has(roleAnswer) || holdsProblems(child)
	})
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
