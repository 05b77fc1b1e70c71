// Package importer finds test sets in files, folders, archives and judge
// packages, and streams their cases into an archive or any other sink. It holds no SQL,
// and runs nothing that it reads unless ImportOptions.Generate says so.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pzl/engine/registry"
	"pzl/store/model"
)

// Options steer Open and Walk. The zero value detects everything.
type Options struct {
	Kind, Order           string // empty: detect
	KnownKind             string // the kind of the set being revised, if any; used where Kind is empty instead of detecting
	Answers               string // answer file for a single input file or stdin
	InputGlob, AnswerGlob string
	SkipBad               bool
	Stdin                 io.Reader // for the path "-"
	Warn                  func(message string)

	// known gives the set that a problem was last imported as, which is zero if there is none. It may be nil.
	known       func(origin string) model.Revision
	interactive bool // the user has given an interactor
	scored      bool // or a scorer, which needs no answers
	generation  generation
}

func (o Options) knownAt(home *node) model.Revision {
	if o.known == nil {
		return model.Revision{}
	}
	return o.known(home.origin)
}

// opener holds checked options.
type opener struct {
	Options
	finder finder
}

func newOpener(o Options) (opener, error) {
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	if o.Kind != "" {
		if _, err := registry.Find(o.Kind); err != nil {
			return opener{}, err
		}
	}
	g, err := parseGlobs(o)
	return opener{o, finder{globs: g}}, err
}

// Open finds the one problem at path: a file, "-" for o.Stdin, a folder, a zip
// or tar archive, or a Competitive Companion file. It pairs files and detects the kind.
func Open(ctx context.Context, path string, o Options) (*Problem, error) {
	op, err := newOpener(o)
	if err != nil {
		return nil, err
	}
	if path == "-" {
		return op.openStdin(ctx)
	}
	n, err := onDisk(path)
	switch {
	case err != nil:
		return nil, err
	case !n.isDir() && !isArchive(n.name) && !isCompanion(n):
		return op.openFile(ctx, n)
	case o.Answers != "":
		return nil, model.Inputf("option Answers goes with one input file, which %s is not; see option AnswerGlob", path)
	case n.isDir():
		return op.openFolder(ctx, n, nil)
	case isArchive(n.name):
		return op.openPacked(ctx, n, nil)
	}
	return op.openSite(ctx, site{node: n, read: readCompanion}, nil)
}

const unpackHint = "only .zip, .kpp, .tar, .tar.gz and .tgz archives are read; unpack it first"

func isOtherArchive(name string) bool {
	return !isArchive(name) && hasSuffix(name, ".gz", ".bz2", ".xz", ".7z", ".rar", ".zst")
}

func (op opener) openFile(ctx context.Context, n *node) (*Problem, error) {
	switch {
	case isOtherArchive(n.name):
		return nil, model.Inputf("%s: %s", n.shown, unpackHint)
	case isDatabase(n):
		return nil, model.Inputf("%s is a SQLite database and not a test; if it is a pzl archive, `pzl merge` brings in what it holds", n.shown)
	case slices.Contains([]string{"problem.yaml", "problem.xml", "problem.info", "info.toml", dmojConfig, cmsConfig}, n.name):
		return nil, model.Inputf("%s describes a package and is not a test; import the package's folder", n.shown)
	}
	c, err := readSingle(ctx, n, op.Options, op.finder.globs)
	if err != nil {
		return nil, err
	}
	return op.newProblem(n, c)
}

func (op opener) openStdin(ctx context.Context) (*Problem, error) {
	n := &node{name: "stdin", shown: "stdin"}
	if op.Stdin == nil {
		return nil, model.Inputf("there is no standard input to read")
	}
	kept, err := newSpool()
	if err != nil {
		return nil, err
	}
	// A read from a terminal cannot be interrupted, so it is left behind instead.
	copied := make(chan error, 1)
	go func() { copied <- kept.keep(n, io.LimitReader(op.Stdin, maxFileSize+1)) }()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = ctx.Err()
	}
	var p *Problem
	switch {
	case err != nil:
	case n.size == 0:
		err = model.Inputf("standard input is empty")
	case op.Kind == "" && op.Answers == "" && hasCompanionKeys(n):
		p, err = op.openSite(ctx, site{node: n, read: readCompanion}, nil)
	default:
		p, err = op.openFile(ctx, n)
	}
	return owning(kept, p, err)
}

// owning hands a resource to the problem, or closes it if there is no problem.
func owning(resource io.Closer, p *Problem, err error) (*Problem, error) {
	if err != nil {
		return nil, errors.Join(err, resource.Close())
	}
	p.resources = append(p.resources, resource)
	return p, nil
}

func (op opener) openPacked(ctx context.Context, n *node, outer *archive) (*Problem, error) {
	a, err := openArchive(ctx, n, outer)
	if err != nil {
		return nil, err
	}
	p, err := op.openFolder(ctx, a.root, a)
	return owning(a, p, err)
}

// openFolder opens the one problem at or below dir, which lies in the given archive, if any.
func (op opener) openFolder(ctx context.Context, dir *node, in *archive) (*Problem, error) {
	all := op.finder.search(ctx, dir)
	if i := slices.IndexFunc(all, func(s site) bool { return s.err != nil }); i >= 0 {
		return nil, all[i].err
	}
	// An archive inside a problem's folder, or beside the folder of its name, is the download that it came from.
	sites := slices.DeleteFunc(slices.Clone(all), func(s site) bool {
		return s.isArchive() && slices.ContainsFunc(all, func(other site) bool {
			return other.node.isDir() && (s.node.within(other.node) || isUnpacked(s.node, other.node))
		})
	})
	switch {
	case len(sites) == 0:
		return op.openSite(ctx, site{node: dir}, nil)
	case len(sites) == 1 && sites[0].isArchive():
		return op.openPacked(ctx, sites[0].node, in)
	case len(sites) == 1:
		return op.openSite(ctx, sites[0], nil)
	}
	home := commonFolder(sites)
	var names []string
	for _, s := range sites {
		names = append(names, s.node.pathFrom(dir))
	}
	if !mayBeGroups(home, sites) {
		return nil, model.Inputf("%s holds %d problems (%s); import each as a set with option Recursive, or name one. "+
			"If they are the groups of one problem, give a pattern such as option InputGlob '*/*.in'", dir.shown, len(sites), some(names))
	}
	op.Warn(fmt.Sprintf("%s: took %s as groups of one problem; if they are separate problems, use option Recursive", dir.shown, some(names)))
	return op.openSite(ctx, site{node: home}, nil)
}

func isUnpacked(packed, dir *node) bool {
	for ; dir != nil; dir = dir.parent {
		if dir.parent == packed.parent && strings.HasPrefix(packed.name, dir.name+".") {
			return true
		}
	}
	return false
}

// openSite reads a problem. The files of other problems that lie below it are not its own.
func (op opener) openSite(ctx context.Context, s site, others map[*node]bool) (*Problem, error) {
	f := folder{root: s.node, warn: op.Warn}
	var (
		c   *contents
		err error
	)
	if s.read == nil {
		c, err = readLoose(ctx, f, op.finder.globs, func(n *node) bool { return others[n] })
	} else {
		if !op.finder.globs.none() {
			op.Warn(s.node.shown + " is a package, which says where its tests are; the globs were not used")
		}
		c, err = s.read(ctx, f)
	}
	if err == nil && c.shortfall != nil {
		err = op.makeUp(ctx, f, c)
	}
	var p *Problem
	if err == nil {
		p, err = op.newProblem(s.node, c)
	}
	if err != nil && c != nil && c.resource != nil {
		err = errors.Join(err, c.resource.Close())
	}
	return p, err
}
