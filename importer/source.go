package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// source is the files of one set, opened and paired.
type source struct {
	ImportOptions
	// names are what a new set would be called, and origin is how it is found again.
	names  []string
	origin string
	chosen model.Choices

	problems []*Problem
	prefixes []string // for each problem's file names, to keep several problems' apart
	quiet    bool     // its cases have been read once, and warned of
}

// openSource opens one path, or several that are to be one set. The set that they revise is zero if there is none.
func openSource(ctx context.Context, archive *store.Store, known model.Revision, paths []string, o ImportOptions, chosen model.Choices) (*source, error) {
	s := &source{ImportOptions: o, names: naming.Candidates(paths[0]), origin: cmp.Or(o.Origin, originOf(paths)), chosen: chosen}
	if known.Origin == s.origin {
		s.recall(known.Reading)
	}
	options := s.reading()
	options.KnownKind, options.known = known.Kind, func(string) model.Revision { return known }
	options.generation = s.generation(func() *store.Store { return archive })
	options.interactive = options.interactive || known.Settings.Interactor.Program != nil
	options.scored = options.scored || o.Judging.Checker == "" && known.Settings.Checker.Method == model.CheckScorer
	for _, path := range paths {
		problem, err := Open(ctx, path, options)
		if err == nil {
			err = s.add(problem, path, len(paths) > 1)
		}
		if err != nil {
			return nil, errors.Join(err, s.close())
		}
		options.KnownKind = problem.Kind
	}
	if slices.Contains(paths, "-") {
		// Standard input has no path to be remembered by, so only the same bytes are the same set.
		digest, err := s.digest(ctx)
		if err != nil {
			return nil, errors.Join(err, s.close())
		}
		s.names, s.origin = []string{"stdin"}, "stdin:"+digest[:16]
	}
	return s, nil
}

func originOf(paths []string) string {
	origins := make([]string, len(paths))
	for i, path := range paths {
		origins[i] = naming.Origin(path)
	}
	return strings.Join(origins, string(filepath.ListSeparator))
}

// findSet returns the set that an import would revise, or a zero one. The name may be empty, and the archive nil.
func findSet(ctx context.Context, archive *store.Store, name, origin string) (set model.Revision, err error) {
	switch {
	case archive == nil:
	case name == "":
		set, _, err = archive.SetFrom(ctx, origin)
	default:
		set, err = archive.Set(ctx, name)
		if errors.Is(err, model.ErrUnknown) {
			err = nil
		}
	}
	return set, err
}

// recall fills in the options that the same path was last read with.
func (s *source) recall(last model.ReadOptions) {
	if s.Order == "" && s.Kind == "" {
		s.Order = last.Order
	}
	if s.Answers == "" && s.InputGlob == "" && s.AnswerGlob == "" {
		s.Answers, s.InputGlob, s.AnswerGlob = last.Answers, last.InputGlob, last.AnswerGlob
	}
}

// toRemember is what recall is given at the next import.
func (s *source) toRemember() model.ReadOptions {
	r := model.ReadOptions{Order: s.Order, InputGlob: s.InputGlob, AnswerGlob: s.AnswerGlob, Recipe: s.problems[0].contents.recipeDigest}
	if s.Answers != "" {
		r.Answers = naming.Origin(s.Answers)
	}
	return r
}

// reading is the options for Open and Walk.
func (s *source) reading() Options {
	options := s.Options
	options.interactive = s.Judging.Interactor != "" && s.Judging.Interactor != "none" && !s.chosen.OwnInteractor
	options.scored = strings.HasPrefix(s.Judging.Checker, string(model.CheckScorer)+":")
	options.Warn = func(message string) {
		if !s.quiet {
			s.Warn(message)
		}
	}
	return options
}

// generation asks for the archive late, since an import of many problems may create it.
func (s *source) generation(archive func() *store.Store) generation {
	// The import itself tells of the programs that have changed.
	silent := &source{ImportOptions: ImportOptions{}.withDefaults(), chosen: s.chosen}
	return generation{allowed: s.Generate, sandbox: process.Resolved(s.Sandbox), notify: s.Notify, progress: s.Progress, chosen: func(ctx context.Context, known model.Revision) (model.Choices, error) {
		return silent.choose(ctx, archive(), known)
	}}
}

func (s *source) add(problem *Problem, from string, several bool) error {
	s.problems = append(s.problems, problem)
	prefix := ""
	if several {
		if problem.Settings.Format != "" {
			return model.Inputf("%s is a %s package with settings of its own, so it cannot share a set with other paths", from, problem.Settings.Format)
		}
		prefix = filepath.ToSlash(filepath.Clean(from))
		if len(problem.Files) == 1 && problem.Files[0].Name == filepath.Base(from) {
			prefix = path.Dir(prefix)
		}
	}
	s.prefixes = append(s.prefixes, prefix)
	return nil
}

func (s *source) close() error {
	var errs []error
	for _, problem := range s.problems {
		errs = append(errs, problem.Close())
	}
	return errors.Join(errs...)
}

// files is the pairing, in case order.
func (s *source) files() (files []model.File) {
	for i, problem := range s.problems {
		for _, file := range problem.Files {
			files = append(files, prefixed(s.prefixes[i], file))
		}
	}
	return files
}

func (s *source) digest(ctx context.Context) (string, error) {
	if stored := s.problems[0].contents.stored; stored != nil {
		return stored.SourceDigest, nil
	}
	hash := sha256.New()
	for i, problem := range s.problems {
		digest, err := problem.Digest(ctx)
		if err != nil {
			return "", err
		}
		hash.Write([]byte(s.prefixes[i] + "\x00" + digest))
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (s *source) read(ctx context.Context, sink model.CaseSink) (total Summary, err error) {
	for i, problem := range s.problems {
		summary, err := problem.Read(ctx, prefixSink{sink, s.prefixes[i]})
		if err != nil {
			return total, err
		}
		total.Cases += summary.Cases
		total.Answered += summary.Answered
		total.Skipped += summary.Skipped
		total.Orders = append(total.Orders, summary.Orders...)
	}
	slices.Sort(total.Orders)
	total.Orders = slices.Compact(total.Orders)
	return total, nil
}

type prefixSink struct {
	model.CaseSink
	prefix string
}

func (p prefixSink) File(file model.File) error { return p.CaseSink.File(prefixed(p.prefix, file)) }

func prefixed(prefix string, file model.File) model.File {
	file.Name = path.Join(prefix, file.Name)
	if file.AnswerName != "" {
		file.AnswerName = path.Join(prefix, file.AnswerName)
	}
	return file
}
