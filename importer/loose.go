package importer

import (
	"context"
	"fmt"
	"path"
	"slices"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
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
	p, err := pairAgain(f.root, candidates(files, g), g)
	if err != nil {
		return nil, model.Inputf("%s: %w", f.root.shown, err)
	}
	if len(p.answerOf) == 0 && len(p.orphans) == 0 {
		p.takeUnmarked()
	}
	c := &contents{}
	heedJudgePrograms(c, slices.Concat(files, filesAbove(f.root)))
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
	if g.none() {
		warnSeveralProblems(f, c.tests, files)
	}
	warnOrphans(f, p.orphans)
	warnUnknown(f, p.unknown)
	if len(c.tests) == 0 && g.input != nil {
		return nil, model.Inputf("%s: no file matches option InputGlob %q", f.root.shown, g.input.text)
	}
	if g.answer != nil && !slices.ContainsFunc(p.names, g.answer.matches) {
		return nil, model.Inputf("%s: no file matches option AnswerGlob %q", f.root.shown, g.answer.text)
	}
	return c, nil
}

// pairAgain takes over the pairing that the search for problems made in dir, if that was of the same files.
func pairAgain(dir *node, names []string, g globs) (*pairing, error) {
	earlier := dir.paired
	dir.paired = nil
	if earlier != nil && earlier.globs == g && slices.Equal(earlier.names, names) {
		return earlier, nil
	}
	return pairUp(names, g)
}

// takeUnmarked makes inputs of files that nothing marks, as in a folder of generated cases.
// Where they are spread over folders, those further down must look like tests.
func (p *pairing) takeUnmarked() {
	together := len(bucket(p.unknown, path.Dir)) == 1
	p.unknown = slices.DeleteFunc(p.unknown, func(name string) bool {
		take := together || path.Dir(name) == "." || isCalledTests(name) || digitPattern.MatchString(path.Base(name))
		if take {
			p.answerOf[name] = ""
		}
		return take
	})
}

func candidates(files []listed, g globs) []string {
	var names []string
	for _, file := range files {
		if (!isStray(file.name) || g.claim(file.name)) && !isDatabase(file.node) && !isProgram(file.node) {
			names = append(names, file.name)
		}
	}
	return names
}

// isClutter is true of the folders that build tools fill, and of statements, whose examples repeat the tests.
func isClutter(n *node) bool {
	switch {
	case !n.isDir():
		return false
	case n.name == "statements", n.name == "statement-sections":
		return n.parent.children["tests"] != nil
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

var seedName = lazyregexp.New(`^[0-9]{4}\.txt$`)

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
			f.warn(fmt.Sprintf("%s is taken for a solver's own output; if it holds answers, give option AnswerGlob 'out/*'", dir.shown))
			warned = true
		}
		return true
	})
}
