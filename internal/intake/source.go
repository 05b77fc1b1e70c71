// Package intake carries problems from the importer into the archive: it names
// their sets, and reads them as they were read the last time.
package intake

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/importer"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// Request is what a user asked of an import.
type Request struct {
	Set       string
	Kind      string
	Reading   model.Reading
	SkipBad   bool
	Solutions bool
	Chosen    model.Choices
	Stdin     io.Reader
	Warn      func(message string)
	Tell      func(message string) // of a checker or solution that has changed since the last import
}

// Source is the files of one set, opened and paired.
type Source struct {
	// Names are what a new set would be called, and Origin is how it is found again.
	Names  []string
	Origin string

	request  Request
	problems []*importer.Problem
	prefixes []string // for each problem's file names, to keep several problems' apart
	quiet    bool     // its cases have been read once, and warned of
}

// Open opens one path, or several that are to be one set, to revise the set that Known returned.
func Open(ctx context.Context, known model.Revision, paths []string, request Request) (*Source, error) {
	s := &Source{Names: naming.Candidates(paths[0]), Origin: originOf(paths), request: request}
	if s.request.Reading.Answers != "" {
		s.request.Reading.Answers = naming.Origin(request.Reading.Answers)
	}
	if known.Origin == s.Origin {
		s.recall(known.Reading)
	}
	options := s.options()
	options.KnownKind, options.Answers = known.Kind, cmp.Or(request.Reading.Answers, options.Answers)
	for _, path := range paths {
		problem, err := importer.Open(ctx, path, options)
		if err == nil {
			err = s.add(problem, path, len(paths) > 1)
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
		options.KnownKind = problem.Kind
	}
	if slices.Contains(paths, "-") {
		// Standard input has no path to be remembered by, so only the same bytes are the same set.
		digest, err := s.digest(ctx)
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
		s.Names, s.Origin = []string{"stdin"}, "stdin:"+digest[:16]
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

// Known returns the set that importing paths would revise, or a zero one.
// The name may be empty, and the archive nil if there is none yet.
func Known(ctx context.Context, archive *store.Store, paths []string, name string) (model.Revision, error) {
	return findSet(ctx, archive, name, originOf(paths))
}

func findSet(ctx context.Context, archive *store.Store, name, origin string) (set model.Revision, err error) {
	switch {
	case archive == nil:
	case name == "":
		set, _, err = archive.SetFrom(ctx, origin)
	default:
		if set, err = archive.Set(ctx, name); errors.Is(err, model.ErrUnknown) {
			err = nil
		}
	}
	return set, err
}

// recall fills in the flags that the same path was last read with.
func (s *Source) recall(last model.Reading) {
	now := &s.request.Reading
	if now.Order == "" && s.request.Kind == "" {
		now.Order = last.Order
	}
	if now.Answers == "" && now.InputGlob == "" && now.AnswerGlob == "" {
		now.Answers, now.InputGlob, now.AnswerGlob = last.Answers, last.InputGlob, last.AnswerGlob
	}
}

func (s *Source) options() importer.Options {
	r := s.request
	return importer.Options{
		Kind: r.Kind, Order: r.Reading.Order, Answers: r.Reading.Answers, InputGlob: r.Reading.InputGlob, AnswerGlob: r.Reading.AnswerGlob,
		SkipBad: r.SkipBad, Stdin: r.Stdin,
		Warn: func(message string) {
			if !s.quiet {
				r.Warn(message)
			}
		},
	}
}

func (s *Source) add(problem *importer.Problem, from string, several bool) error {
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

// Close frees the files.
func (s *Source) Close() error {
	var errs []error
	for _, problem := range s.problems {
		errs = append(errs, problem.Close())
	}
	return errors.Join(errs...)
}

// Kind is the kind that was given, remembered or detected.
func (s *Source) Kind() string { return s.problems[0].Kind }

// Files is the pairing, in case order.
func (s *Source) Files() (files []model.File) {
	for i, problem := range s.problems {
		for _, file := range problem.Files {
			files = append(files, prefixed(s.prefixes[i], file))
		}
	}
	return files
}

func (s *Source) digest(ctx context.Context) (string, error) {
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

func (s *Source) read(ctx context.Context, sink model.CaseSink) (total importer.Summary, err error) {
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
	if file.Name = path.Join(prefix, file.Name); file.AnswerName != "" {
		file.AnswerName = path.Join(prefix, file.AnswerName)
	}
	return file
}
