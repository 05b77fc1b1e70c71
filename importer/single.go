package importer

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pzl/store/model"
)

// readSingle takes one file that the user named as an input, with its answer if one is given or lies near it.
func readSingle(ctx context.Context, input *node, o Options, g globs) (c *contents, err error) {
	t := test{input: input}
	t.Name = input.name
	switch {
	case o.Answers != "":
		t.answer, err = onDisk(o.Answers)
		if err == nil {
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
	numbers := numbersOf(self)
	names := slices.DeleteFunc(candidates(files, g), func(name string) bool { return numbersOf(name) != numbers || !sameSkeleton(name, self) })
	p := newPairing(names, g)
	if err := cmp.Or(p.byGlobs(), p.byMarkers()); err != nil {
		return nil, "", model.Inputf("%s: %w, or give option Answers", root.shown, err)
	}
	name = p.answerOf[self]
	if name == "" {
		return nil, "", nil
	}
	answer, err = f.find(name)
	if root != dir {
		name = strings.TrimPrefix("../"+name, "../"+path.Dir(self)+"/")
	}
	return answer, name, err
}

func sameSkeleton(a, b string) bool {
	return slices.ContainsFunc(splitters, func(split splitter) bool { return readName(a, split).skeleton == readName(b, split).skeleton })
}
