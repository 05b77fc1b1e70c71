package importer

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"pzl/internal/fault"
)

// readLoose pairs the files of a folder that has no metadata.
func readLoose(ctx context.Context, f folder, g globs, skip func(*node) bool) (*contents, error) {
	files, err := f.files(ctx, ".", func(n *node) bool { return skip(n) || isClutter(n) })
	if err != nil {
		return nil, err
	}
	if g.none() {
		files = withoutSolverOutput(f, files)
	}
	p, err := pairUp(candidates(files, g), g)
	if err != nil {
		return nil, fault.Inputf("%s: %w", f.root.shown, err)
	}
	if len(p.answerOf) == 0 && len(p.orphans) == 0 {
		// Nothing is marked, as in a folder of generated files: all are inputs.
		for _, name := range p.unknown {
			p.answerOf[name] = ""
		}
		p.unknown = nil
	}
	c := &contents{}
	for _, name := range p.names {
		if answer, ok := p.answerOf[name]; ok {
			t, err := f.pair(name, answer)
			if err != nil {
				return nil, err
			}
			t.Group = groupOf(name)
			c.tests = append(c.tests, t)
		}
	}
	for _, guess := range p.guesses {
		f.warn(f.root.shown + ": " + guess)
	}
	warnOrphans(f, p.orphans)
	warnUnknown(f, p.unknown)
	if len(c.tests) == 0 && g.input != nil {
		return nil, fault.Inputf("%s: no file matches --input-glob %q", f.root.shown, g.input.text)
	}
	if g.answer != nil && !slices.ContainsFunc(p.names, g.answer.matches) {
		return nil, fault.Inputf("%s: no file matches --answer-glob %q", f.root.shown, g.answer.text)
	}
	return c, nil
}

func candidates(files []listed, g globs) []string {
	var names []string
	for _, file := range files {
		if (!isStray(file.name) || g.claim(file.name)) && !isProgram(file.node) {
			names = append(names, file.name)
		}
	}
	return names
}

// isClutter is true of the folders that build tools fill.
func isClutter(n *node) bool {
	switch {
	case !n.isDir():
		return false
	case n.name == "target":
		return n.parent.children["Cargo.toml"] != nil || n.parent.children["pom.xml"] != nil
	}
	return n.name == "node_modules" || n.name == "__pycache__" || n.name == "CMakeFiles"
}

func warnOrphans(f folder, names []string) {
	if len(names) > 0 {
		f.warn(fmt.Sprintf("%s: no input for the answer in %s", f.root.shown, some(names)))
	}
}

func warnUnknown(f folder, names []string) {
	names = slices.DeleteFunc(names, func(name string) bool {
		_, err := f.find(name)
		if err != nil {
			f.warn(err.Error())
		}
		return err != nil
	})
	if len(names) > 0 {
		f.warn(fmt.Sprintf("%s: passed over as neither input nor answer: %s", f.root.shown, some(names)))
	}
}

var seedName = regexp.MustCompile(`^[0-9]{4}\.txt$`)

// isHeuristicTools recognises the tools folder of an AtCoder heuristic contest, whose out/ is a solver's own output.
func isHeuristicTools(dir *node) bool {
	f := folder{root: dir, warn: func(string) {}}
	return f.hasDir("in") && (f.has("seeds.txt") || dir.name == "tools" && slices.ContainsFunc(f.names("in"), seedName.MatchString))
}

func withoutSolverOutput(f folder, files []listed) []listed {
	tools := map[*node]bool{}
	inTools := func(dir *node) bool {
		if _, known := tools[dir]; !known {
			tools[dir] = isHeuristicTools(dir)
		}
		return tools[dir]
	}
	warned := false
	return slices.DeleteFunc(files, func(file listed) bool {
		dir := file.node.parent
		if dir == f.root || dir.name != "out" || !inTools(dir.parent) {
			return false
		}
		if !warned {
			f.warn(fmt.Sprintf("%s is taken for a solver's own output; if it holds answers, give --answer-glob 'out/*'", dir.shown))
			warned = true
		}
		return true
	})
}

// readSingle takes one file that the user named as an input, with its answer if one is given or lies near it.
func readSingle(ctx context.Context, input *node, o Options, g globs) (c *contents, err error) {
	t := test{input: input}
	t.Name = input.name
	switch {
	case o.Answers != "":
		if t.answer, err = onDisk(o.Answers); err == nil {
			t.AnswerName = t.answer.name
		}
	case input.origin != "":
		t.answer, t.AnswerName, err = answerNear(ctx, input, g)
	}
	return &contents{tests: []test{t}}, err
}

// answerNear looks in the file's own folder and, if that is a folder of inputs, in the folders of answers beside it.
func answerNear(ctx context.Context, input *node, g globs) (answer *node, name string, err error) {
	dir, err := input.folderOnDisk()
	if err != nil {
		return nil, "", err
	}
	root, self := dir, input.name
	if folderRole(dir.name) == roleInput {
		if root, err = dir.folderOnDisk(); err != nil {
			return nil, "", err
		}
		self = dir.name + "/" + self
		if isHeuristicTools(root) && g.none() {
			return nil, "", nil
		}
	}
	f := folder{root: root, warn: func(string) {}}
	files, err := f.files(ctx, ".", func(n *node) bool {
		wanted := root != dir && n.parent == root && (n.name == dir.name || folderRole(n.name) == roleAnswer)
		return n.isDir() && !wanted
	})
	if err != nil {
		return nil, "", err
	}
	names := slices.DeleteFunc(candidates(files, g), func(name string) bool { return !sameSkeleton(name, self) })
	p := newPairing(names, g)
	if err := cmp.Or(p.byGlobs(), p.byMarkers()); err != nil {
		return nil, "", fault.Inputf("%s: %w, or give --answers", root.shown, err)
	}
	if name = p.answerOf[self]; name == "" {
		return nil, "", nil
	}
	answer, err = f.find(name)
	if root != dir {
		name = strings.TrimPrefix("../"+name, "../"+path.Dir(self)+"/")
	}
	return answer, name, err
}

func sameSkeleton(a, b string) bool {
	return readName(a, splitWords).skeleton == readName(b, splitWords).skeleton ||
		readName(a, splitGlued).skeleton == readName(b, splitGlued).skeleton
}
