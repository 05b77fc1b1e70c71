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
	"pzl/internal/model"
	"pzl/internal/naming"
	"pzl/store"
)

// Imported is what came of storing a source.
type Imported struct {
	Set       model.Revision
	Changed   bool
	Summary   importer.Summary // zero if the files had not changed, and so were not read
	Solutions []model.Solution
}

// Store creates or revises the source's set.
func (s *Source) Store(ctx context.Context, archive *store.Store) (done Imported, err error) {
	digest, err := s.digest(ctx)
	if err != nil {
		return done, err
	}
	done.Set, done.Changed, err = archive.Import(ctx, model.Import{
		Name: s.request.Set, Names: s.Names, Origin: s.Origin, Reading: s.request.Reading,
		Kind: s.Kind(), OwnCheck: registry.OwnCheck(s.Kind()), SourceDigest: digest, Declared: s.problems[0].Settings, Chosen: s.request.Chosen,
		Fill: func(sink model.CaseSink) (err error) {
			done.Summary, err = s.read(ctx, sink)
			return err
		},
	})
	if s.quiet = false; err == nil && s.request.Solutions {
		done.Solutions, err = s.storeSolutions(ctx, archive, done.Set)
	}
	return done, err
}

func (s *Source) storeSolutions(ctx context.Context, archive *store.Store, set model.Revision) ([]model.Solution, error) {
	var kept []model.Solution
	for _, solution := range s.problems[0].Solutions() {
		// Every package has an accepted/sol, so these are named after their set.
		_, name, inFolder := strings.Cut(solution.Name, "/")
		if !inFolder {
			name = solution.Name
		}
		name = strings.ReplaceAll(path.Join(set.SetName, name), "@", "_")
		engine, _, err := archive.AddEngine(ctx, model.NewEngine{
			Names:   []string{naming.Stem(name), name},
			Origin:  filepath.Join(s.Origin, filepath.FromSlash(solution.Name)),
			Program: solution.Program,
		})
		if err != nil {
			return nil, err
		}
		kept = append(kept, model.Solution{Engine: engine, Promise: solution.Promise})
	}
	if len(kept) == 0 {
		s.request.Warn("--solutions found none in " + set.SetName)
	}
	return kept, archive.SetSolutions(ctx, set, kept)
}

// Check reads every case and says what Store would make of them, storing nothing. The archive may be nil.
func (s *Source) Check(ctx context.Context, archive *store.Store) (Imported, error) {
	known, err := findSet(ctx, archive, s.request.Set, s.Origin)
	if err != nil {
		return Imported{}, err
	}
	summary, err := s.read(ctx, discard{})
	if err != nil {
		return Imported{}, err
	}
	s.quiet = true
	return Imported{Summary: summary, Set: model.Revision{
		SetName: cmp.Or(known.SetName, s.request.Set, s.Names[0]), Kind: s.Kind(), Cases: summary.Cases, Answered: summary.Answered,
		Settings: s.problems[0].Settings.With(s.request.Chosen),
	}}, nil
}

type discard struct{}

func (discard) File(model.File) error          { return nil }
func (discard) Case(*model.Case) error         { return nil }
func (discard) WholeFile(_, _ io.Reader) error { return nil }

// Stale reports whether importing path again would read other files than the set has from there.
func Stale(ctx context.Context, set model.Revision, path string) bool {
	if naming.Origin(path) != set.Origin || !naming.Exists(path) {
		return false
	}
	for _, skipBad := range []bool{false, true} {
		source, err := Open(ctx, set, []string{path}, Request{Set: set.SetName, SkipBad: skipBad, Warn: func(string) {}})
		if err != nil {
			return true
		}
		digest, err := source.digest(ctx)
		if closeErr := source.Close(); err == nil && closeErr == nil && digest == set.SourceDigest {
			return false
		}
	}
	return true
}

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
