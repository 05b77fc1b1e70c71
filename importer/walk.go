package importer

import (
	"context"
	"path"

	"pzl/store/model"
)

// Walk calls visit for every problem below dir, those in archives too, in natural order. It passes the problem's
// slash path relative to dir ("." for dir itself), and either the problem or why it could not be opened.
// It closes each problem after visit, and stops only if visit returns an error or ctx ends.
func Walk(ctx context.Context, dir string, o Options, visit func(rel string, p *Problem, err error) error) error {
	op, err := newOpener(o)
	if err != nil {
		return err
	}
	if o.Answers != "" {
		return model.Inputf("option Answers goes with one input file, not with option Recursive; see option AnswerGlob")
	}
	root, err := onDisk(dir)
	if err != nil {
		return err
	}
	w := &walker{opener: op, visit: visit}
	switch {
	case root.isDir():
		err = w.walk(ctx, root, ".", nil)
	case isArchive(root.name):
		err = w.walkPacked(ctx, root, ".", nil)
	default:
		p, err := Open(ctx, dir, o)
		return w.offer(ctx, ".", p, err)
	}
	if err == nil && w.visited == 0 {
		return model.Inputf("%s: found no problem in or below it", dir)
	}
	return err
}

type walker struct {
	opener
	visit   func(rel string, p *Problem, err error) error
	visited int
}

func (w *walker) offer(ctx context.Context, rel string, p *Problem, err error) error {
	if p != nil {
		defer p.Close()
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	w.visited++
	return w.visit(rel, p, err)
}

func (w *walker) walk(ctx context.Context, root *node, rootRel string, in *archive) error {
	type remark struct {
		node *node
		why  string
	}
	var remarks []remark
	fd := finder{globs: w.finder.globs, passedOver: func(n *node, why string) { remarks = append(remarks, remark{n, why}) }}
	sites := fd.search(ctx, root)
	homes := map[*node]bool{}
	for _, s := range sites {
		homes[s.node] = true
	}
	for _, r := range remarks {
		home := r.node
		for home != nil && !homes[home] {
			home = home.parent
		}
		if home == nil { // a problem speaks for its own files
			w.Warn(r.node.shown + " was passed over: " + r.why)
		}
	}
	if len(sites) == 0 && in != nil {
		w.Warn(root.shown + " holds no tests, and was passed over")
	}
	w.warnNumbered(sites)
	for _, s := range sites {
		rel := path.Join(rootRel, s.node.pathFrom(root))
		if in != nil && len(sites) == 1 {
			rel = rootRel // the wrapper folder of an archive says nothing new
		}
		var err error
		switch {
		case s.err != nil:
			err = w.offer(ctx, rel, nil, s.err)
		case s.isArchive():
			err = w.walkPacked(ctx, s.node, rel, in)
		default:
			p, openErr := w.openSite(ctx, s, homes)
			err = w.offer(ctx, rel, p, openErr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// warnNumbered is for folders called 1 and 2, whose names cannot tell problems from subtasks.
func (w *walker) warnNumbered(sites []site) {
	numbered := map[*node][]string{}
	for _, s := range sites {
		if s.isLoose() && smallNumber.MatchString(s.node.name) {
			numbered[s.node.parent] = append(numbered[s.node.parent], s.node.name)
		}
	}
	for _, s := range sites {
		if names := numbered[s.node.parent]; len(names) > 1 && names[0] == s.node.name {
			w.Warn(s.node.parent.shown + ": took " + some(names) + " as separate problems; if they are the groups of one, import this folder without option Recursive")
		}
	}
}

func (w *walker) walkPacked(ctx context.Context, n *node, rel string, outer *archive) error {
	a, err := openArchive(ctx, n, outer)
	if err != nil {
		return w.offer(ctx, rel, nil, err)
	}
	defer a.Close()
	return w.walk(ctx, a.root, rel, a)
}
