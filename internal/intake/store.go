package intake

import (
	"cmp"
	"context"
	"io"
	"path"
	"path/filepath"
	"strings"

	"pzl/engine/registry"
	"pzl/importer"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// Imported is what came of storing a source.
type Imported struct {
	Set       model.Revision
	Changed   bool
	Summary   importer.Summary // zero if the files had not changed, and so were not read
	Solutions []model.Solution
}

// plan is what an import starts from, and what it is to choose.
type plan struct {
	known     model.Revision // zero for a new set
	solutions []model.Solution
	chosen    model.Choices
}

func (s *Source) plan(ctx context.Context, archive *store.Store) (p plan, err error) {
	if p.known, err = findSet(ctx, archive, s.request.Set, s.Origin); err != nil {
		return p, err
	}
	if p.known.ID != 0 {
		if p.solutions, err = archive.Solutions(ctx, p.known); err != nil {
			return p, err
		}
	}
	p.chosen, err = s.choose(ctx, archive, p.known)
	// In an older archive, only the kept solutions show that they were asked for.
	p.chosen.Solutions = p.chosen.Solutions || s.request.Solutions || len(p.solutions) > 0
	return p, err
}

// Store creates or revises the source's set.
func (s *Source) Store(ctx context.Context, archive *store.Store) (done Imported, err error) {
	digest, err := s.digest(ctx)
	if err != nil {
		return done, err
	}
	plan, err := s.plan(ctx, archive)
	if err != nil {
		return done, err
	}
	done.Set, done.Changed, err = archive.Import(ctx, model.Import{
		Name: s.request.Set, Names: s.Names, Origin: s.Origin, Reading: s.request.Reading,
		Kind: s.Kind(), OwnCheck: ownCheck(s.Kind()), SourceDigest: digest, Declared: s.problems[0].Settings, Chosen: plan.chosen,
		Fill: func(sink model.CaseSink) (err error) {
			done.Summary, err = s.read(ctx, sink)
			return err
		},
	})
	s.quiet = false
	if err == nil && plan.chosen.Solutions {
		done.Solutions, err = s.storeSolutions(ctx, archive, done.Set, plan.solutions)
	}
	return done, err
}

// Check reads every case and says what Store would make of them, storing nothing. The archive may be nil.
func (s *Source) Check(ctx context.Context, archive *store.Store) (Imported, error) {
	plan, err := s.plan(ctx, archive)
	if err != nil {
		return Imported{}, err
	}
	summary, err := s.read(ctx, discard{})
	if err != nil {
		return Imported{}, err
	}
	if len(plan.solutions) > 0 {
		s.readSolutions(plan.known.SetName, plan.solutions)
	}
	s.quiet = true
	return Imported{Summary: summary, Set: model.Revision{
		SetName: cmp.Or(plan.known.SetName, s.request.Set, s.Names[0]), Kind: s.Kind(), Cases: summary.Cases, Answered: summary.Answered,
		Settings: s.problems[0].Settings.With(plan.chosen),
	}}, nil
}

type discard struct{}

func (discard) File(model.File) error          { return nil }
func (discard) Case(*model.Case) error         { return nil }
func (discard) WholeFile(_, _ io.Reader) error { return nil }

// Walk calls visit for each problem below dir, with its source or the reason why it could not be opened.
// Sets are named by their path from dir, under request.Set if that is given.
func Walk(ctx context.Context, dir string, request Request, visit func(path string, source *Source, err error) error) error {
	prefix := request.Set
	request.Set = ""
	// One Source serves each problem in turn, since the importer's warnings go through it.
	source := &Source{request: request}
	return importer.Walk(ctx, dir, source.options(), func(rel string, problem *importer.Problem, err error) error {
		where := filepath.Join(dir, filepath.FromSlash(rel))
		if err != nil {
			return visit(where, nil, err)
		}
		names := naming.Candidates(where)
		if rel != "." {
			names = names[min(strings.Count(rel, "/"), len(names)-1):]
		}
		if prefix != "" {
			names = []string{path.Join(prefix, names[0])}
		}
		*source = Source{Names: names, Origin: problem.Origin, request: request, problems: []*importer.Problem{problem}, prefixes: []string{""}}
		defer func() { source.quiet = false }()
		return visit(where, source, nil)
	})
}

func ownCheck(kind string) model.OwnCheck {
	switch rules, err := registry.Rules(kind); {
	case err != nil || rules.Traits().Opaque:
		return model.ReadsTokens
	case rules.Traits().IgnoresAnswers:
		return model.ReadsNever
	default:
		return model.ReadsBytes
	}
}
