package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// ImportOptions steer Import and ImportTree. Later imports of the same set keep the judging, and
// those of the same path also the order, answers and globs.
type ImportOptions struct {
	Options
	// Set is the set to create or revise. If it is empty, that is the one that came from the same path, or a new one named after it.
	Set string
	// Origin stands in for the path, for files that lie elsewhere each time. Set then only names a new set.
	Origin    string
	Judging   Judging
	Solutions bool // keep a package's solutions as engine versions
	// SolutionsIfAny is Solutions for a package that has some, and nothing for any other path.
	SolutionsIfAny bool
	DryRun         bool // read and check every case, but store nothing
	// Generate builds and runs the generators and the main solution of a Polygon or Library Checker package, for the
	// inputs and answers that it lacks. With or without it, a set keeps those while all that they were made from is unchanged.
	Generate bool
	// Progress is told how far each stage of that has got, from done being 0 to its being total, one call at a time. It may be nil.
	Progress func(stage string, done, total int)
	// Notify is told of a checker or solution that has changed since the last import. It may be nil.
	Notify func(message string)
	// Create makes the archive where nil is given for one. It is called only once the files have proved sound.
	Create func(context.Context) (*store.Store, error)
}

// Imported is what came of importing one set.
type Imported struct {
	Set       model.Revision // after a dry run, only its name, kind, counts and settings
	Changed   bool
	Summary   Summary      // zero if the files had not changed, and so were not read
	Files     []model.File // the pairing, in case order
	Solutions []model.Solution
}

// Import stores the files at one or more paths as one set, whole or not at all. A path is a file, a folder, a zip or
// tar archive, a judge's package, or "-" for Options.Stdin. Bad cases give a *model.FaultList.
func Import(ctx context.Context, archive *store.Store, paths []string, options ImportOptions) (Imported, error) {
	if len(paths) == 0 {
		return Imported{}, model.Inputf("there is no path to import")
	}
	options = options.withDefaults()
	name, origin := options.Set, cmp.Or(options.Origin, originOf(paths))
	if options.Origin != "" {
		name = ""
	}
	known, err := findSet(ctx, archive, name, origin)
	if err != nil {
		return Imported{}, err
	}
	chosen, err := options.Judging.Choices(known.Settings.Objective)
	if err != nil {
		return Imported{}, err
	}
	s, err := openSource(ctx, archive, known, paths, options, chosen)
	if err != nil {
		return Imported{}, err
	}
	defer s.close() //nolint:errcheck // the files were only read
	if options.Origin != "" && options.Set != "" {
		s.names = []string{options.Set}
	}
	if options.Generate && s.problems[0].contents.shortfall == nil {
		options.Warn(paths[0] + ": option Generate ran nothing, since it makes only the tests that a Polygon or Library Checker package lacks")
	}
	s.Set = name
	imported, _, err := s.importInto(ctx, archive)
	if _, isList := errors.AsType[*model.FaultList](err); isList && !options.SkipBad {
		err = fmt.Errorf("%w\nNothing was imported. The files were read as %s; "+
			"option SkipBad imports the good cases, and option Kind reads them another way", err, s.problems[0].Kind)
	}
	return imported, err
}

// ImportTree makes a set of every problem below dir, named by its path from there, under ImportOptions.Set if that is given.
// It calls visit for each, with the input error of one that could not be imported, and stops at any other error.
func ImportTree(ctx context.Context, archive *store.Store, dir string, options ImportOptions, visit func(path string, imported Imported, err error)) error {
	options = options.withDefaults()
	chosen, err := options.Judging.Choices("")
	if err != nil {
		return err
	}
	prefix := options.Set
	options.Set = ""
	// One source serves each problem in turn, since the warnings of Walk go through it.
	s := &source{ImportOptions: options, chosen: chosen}
	reading := s.reading()
	reading.generation = s.generation(func() *store.Store { return archive })
	reading.known = func(origin string) model.Revision {
		set, _ := findSet(ctx, archive, "", origin) // its import meets the same error
		return set
	}
	return Walk(ctx, dir, reading, func(rel string, problem *Problem, err error) error {
		where := filepath.Join(dir, filepath.FromSlash(rel))
		var imported Imported
		if err == nil {
			names := naming.Candidates(where)
			if rel != "." {
				names = names[min(strings.Count(rel, "/"), len(names)-1):]
			}
			if prefix != "" {
				names = []string{path.Join(prefix, names[0])}
			}
			*s = source{ImportOptions: options, names: names, origin: problem.Origin, chosen: chosen, problems: []*Problem{problem}, prefixes: []string{""}}
			s.Order = problem.order // to be remembered
			imported, archive, err = s.importInto(ctx, archive)
		}
		if err != nil && !model.IsInput(err) {
			return err
		}
		visit(where, imported, err)
		return nil
	})
}

func (o ImportOptions) withDefaults() ImportOptions {
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	if o.Notify == nil {
		o.Notify = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(string, int, int) {}
	}
	if o.Create == nil {
		o.Create = func(context.Context) (*store.Store, error) { return nil, model.Inputf("%w", store.ErrNoArchive) }
	}
	return o
}

// importInto also returns the archive, which it may have had to create.
func (s *source) importInto(ctx context.Context, archive *store.Store) (imported Imported, _ *store.Store, err error) {
	defer func() { s.quiet, imported.Files = false, s.files() }()
	// Where there is no archive yet, bad files must not leave an empty one.
	if s.DryRun || archive == nil {
		imported, err = s.check(ctx, archive)
		if err != nil || s.DryRun {
			return imported, archive, err
		}
		if archive, err = s.Create(ctx); err != nil {
			return imported, nil, err
		}
		s.quiet = true
	}
	imported, err = s.store(ctx, archive)
	return imported, archive, err
}

// plan is what an import starts from, and what it is to choose.
type plan struct {
	known     model.Revision // zero for a new set
	solutions []model.Solution
	chosen    model.Choices
}

func (s *source) plan(ctx context.Context, archive *store.Store) (p plan, err error) {
	if p.known, err = findSet(ctx, archive, s.Set, s.origin); err != nil {
		return p, err
	}
	if p.known.ID != 0 {
		if p.solutions, err = archive.Solutions(ctx, p.known); err != nil {
			return p, err
		}
	}
	p.chosen, err = s.choose(ctx, archive, p.known)
	// In an older archive, only the kept solutions show that they were asked for.
	p.chosen.Solutions = p.chosen.Solutions || s.Solutions || len(p.solutions) > 0 || s.SolutionsIfAny && s.hasSolutions()
	return p, err
}

// store creates or revises the source's set.
func (s *source) store(ctx context.Context, archive *store.Store) (done Imported, err error) {
	digest, err := s.digest(ctx)
	if err != nil {
		return done, err
	}
	plan, err := s.plan(ctx, archive)
	if err != nil {
		return done, err
	}
	first := s.problems[0]
	in := model.Import{
		Name: s.Set, Names: s.names, Origin: s.origin, Reading: s.toRemember(),
		Kind: first.Kind, OwnCheck: first.rules.Traits().OwnCheck(), SourceDigest: digest, Declared: first.Settings, Chosen: plan.chosen,
		Fill: func(sink model.CaseSink) (err error) {
			done.Summary, err = s.read(ctx, sink)
			return err
		},
	}
	if plan.chosen.Solutions {
		in.Solutions = func(setName string) []model.NewSolution {
			s.quiet = false
			return s.namedSolutions(setName, plan.solutions)
		}
	}
	done.Set, done.Changed, err = archive.Import(ctx, in)
	if err == nil && plan.chosen.Solutions {
		done.Solutions, err = archive.Solutions(ctx, done.Set)
	}
	return done, err
}

// check reads every case and says what store would make of them, storing nothing. The archive may be nil.
func (s *source) check(ctx context.Context, archive *store.Store) (Imported, error) {
	plan, err := s.plan(ctx, archive)
	if err != nil {
		return Imported{}, err
	}
	var summary Summary
	if stored := s.problems[0].contents.stored; stored != nil {
		summary = Summary{Cases: stored.Cases, Answered: stored.Answered}
	} else if summary, err = s.read(ctx, discard{}); err != nil {
		return Imported{}, err
	}
	if len(plan.solutions) > 0 {
		s.readSolutions(plan.known.SetName, plan.solutions)
	}
	return Imported{Summary: summary, Set: model.Revision{
		SetName: cmp.Or(plan.known.SetName, s.Set, s.names[0]), Kind: s.problems[0].Kind, Cases: summary.Cases, Answered: summary.Answered,
		Settings: s.problems[0].Settings.With(plan.chosen),
	}}, nil
}

type discard struct{}

func (discard) File(model.File) error          { return nil }
func (discard) Case(*model.Case) error         { return nil }
func (discard) WholeFile(_, _ io.Reader) error { return nil }
