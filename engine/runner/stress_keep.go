package runner

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"pzl/store"
	"pzl/store/model"
)

// findingsMark begins the origin of a set of findings. The rest says what they are findings for.
const findingsMark = "stress:"

// Findings is the set in which Stress keeps what it has found for another, if there is one.
func Findings(ctx context.Context, archive *store.Store, set model.Revision) (_ model.Revision, found bool, _ error) {
	return archive.SetFrom(ctx, findingsOrigin(set))
}

// findingsOrigin goes by the set's path, which outlasts a new name and tells a later set of the same name from it.
func findingsOrigin(set model.Revision) string {
	if strings.HasPrefix(set.Origin, findingsMark) {
		return set.Origin
	}
	return findingsMark + cmp.Or(set.Origin, set.SetName)
}

func (s *stress) origin() string {
	switch {
	case s.set.ID != 0:
		return findingsOrigin(s.set)
	case !s.rules.Traits().Opaque:
		return findingsMark + s.rules.Name()
	}
	// Any problem is generic, and it is the reference that says which.
	by := cmp.Or(s.reference, s.generator)
	if by.known != nil {
		return findingsMark + cmp.Or(by.known.Origin, by.known.Name)
	}
	return findingsMark + cmp.Or(by.pending.Origin, by.pending.Name)
}

// keptFile is one finding in its set.
type keptFile struct {
	model.FileSpan
	cases []specimen
}

const findingName = "seed-%d"

// kept reads the earlier findings. The set is zero if there are none.
func (s *stress) kept(ctx context.Context) (set model.Revision, files []keptFile, err error) {
	if s.archive == nil {
		return set, nil, nil
	}
	set, found, err := s.archive.SetFrom(ctx, s.origin())
	if err != nil || !found {
		return model.Revision{}, nil, err
	}
	if set.Kind != s.rules.Name() {
		return set, nil, model.Inputf("%s keeps %s findings for what is now a %s set; remove it with: pzl rm set %[1]s", set.SetName, set.Kind, s.rules.Name())
	}
	spans, err := s.archive.Files(ctx, set)
	for _, span := range spans {
		file := keptFile{FileSpan: span}
		for c, err := range s.archive.Cases(ctx, set, model.Span{First: span.First, Last: span.Last}) {
			if err != nil {
				return set, nil, err
			}
			one, err := s.specimenOf(ctx, c)
			if err != nil {
				return set, nil, err
			}
			_, _ = fmt.Sscanf(span.Name, findingName, &one.seed) // pzl chose the name
			file.cases = append(file.cases, one)
		}
		files = append(files, file)
	}
	return set, files, err
}

func (s *stress) specimenOf(ctx context.Context, c *model.Case) (one specimen, err error) {
	one.answered = c.HasAnswer
	one.input, err = io.ReadAll(s.archive.OpenContent(ctx, c.Input))
	if err == nil && c.HasAnswer {
		one.answer, err = io.ReadAll(s.archive.OpenContent(ctx, c.Answer))
	}
	return one, err
}

// keep adds a failure, unless that is nil, to the findings, and gives their set the target's checker and limits as they are now.
// The search's own judging goes with a failure, which may show only under that.
// The set is zero if there is nothing to keep.
func (s *stress) keep(ctx context.Context, found *failure) (set model.Revision, files []keptFile, err error) {
	set, files, err = s.kept(ctx)
	if err != nil || found == nil && files == nil {
		return set, nil, err
	}
	if found != nil && s.placeOf(files, found) < 0 {
		files = append(files, s.newFile(files, found))
	}
	if s.archive == nil {
		if s.Create == nil {
			return set, nil, model.Inputf("%w", store.ErrNoArchive)
		}
		if s.archive, err = s.Create(ctx); err != nil {
			return set, nil, err
		}
	}
	var choices model.Choices
	if found != nil {
		choices = s.choices
	}
	settings, digest := s.own.With(model.Choices{}), sha256.New()
	settings.Format, settings.Notes = "", nil
	for i := range files {
		file := &files[i]
		file.Order, file.CheckerArgs, file.Args, file.Files, file.Worth = s.like.Order, s.like.CheckerArgs, s.like.Args, s.like.Files, s.like.Worth
		if err := json.NewEncoder(digest).Encode(file.File); err != nil {
			return set, nil, err
		}
		for _, c := range file.cases {
			fmt.Fprintf(digest, "%q %q %t\n", c.input, c.answer, c.answered)
		}
	}
	set, changed, err := s.archive.Import(ctx, model.Import{
		Names: []string{cmp.Or(s.set.SetName, s.rules.Name()) + "-stress"}, Origin: s.origin(),
		Kind: s.rules.Name(), OwnCheck: s.rules.Traits().OwnCheck(), SourceDigest: fmt.Sprintf("%x", digest.Sum(nil)), Declared: settings, Chosen: choices,
		Fill: func(sink model.CaseSink) error { return s.fill(sink, files) },
	})
	if changed && found == nil {
		s.Notify(fmt.Sprintf("%s follows the settings of %s (revision %d)", set.SetName, s.Target, set.Number))
	}
	return set, files, err
}

func (s *stress) placeOf(files []keptFile, found *failure) int {
	text := s.fileOf(found.cases)
	return slices.IndexFunc(files, func(file keptFile) bool { return bytes.Equal(s.fileOf(file.cases), text) })
}

func (s *stress) newFile(files []keptFile, found *failure) keptFile {
	stem := fmt.Sprintf(findingName, found.seed())
	for n := 2; slices.ContainsFunc(files, func(file keptFile) bool { return file.Name == stem+".in" }); n++ {
		stem = fmt.Sprintf(findingName+"-%d", found.seed(), n)
	}
	file := keptFile{cases: found.cases}
	file.Name, file.First = stem+".in", 1
	if found.cases[0].answered {
		file.AnswerName = stem + ".ans"
	}
	if len(files) > 0 {
		file.First = files[len(files)-1].Last + 1
	}
	file.Last = file.First + int64(len(found.cases)) - 1
	return file
}

func (s *stress) fill(sink model.CaseSink, files []keptFile) error {
	for _, file := range files {
		err, line := sink.File(file.File), int64(1)
		for _, c := range s.batchOf(file.cases).Cases {
			switch {
			case err != nil:
			case !s.rules.Traits().Opaque:
				c.Line = line
				err = sink.Case(&c)
				line += int64(bytes.Count(s.rules.AppendCase(nil, c.Input.Bytes, file.Order), []byte("\n")))
			case c.HasAnswer:
				err = sink.WholeFile(bytes.NewReader(c.Input.Bytes), bytes.NewReader(c.Answer.Bytes))
			default:
				err = sink.WholeFile(bytes.NewReader(c.Input.Bytes), nil)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// record runs the engine on the findings as on any set.
func (s *stress) record(ctx context.Context, set model.Revision, reuse bool) (model.Run, error) {
	control := s.Control
	control.Warn, control.Finished = func(string) {}, func(Outcome) error { return nil } // its warnings have been given
	session, err := newSession(ctx, s.archive, set, Options{Isolate: s.Isolate, Reuse: reuse, Control: control})
	if err != nil {
		return model.Run{}, err
	}
	defer session.close()
	e := &entrant{candidate: &s.engine, ambient: session.ambient(&s.engine, nil)}
	err = session.runWhole(ctx, e)
	return e.run, err
}

// firstFailure is the first case after some number that a run did not pass, or nil.
func (s *stress) firstFailure(ctx context.Context, run model.Run, after int64) (*model.StoredResult, error) {
	for result, err := range s.archive.Results(ctx, run, model.ResultFilter{Verdicts: append(model.Failures(), model.Unjudged), After: after}) {
		return result, err
	}
	return nil, nil
}

// replay runs the engine on the earlier findings, and returns the first that it fails.
func (s *stress) replay(ctx context.Context) (*model.Run, *Finding, error) {
	set, files, err := s.keep(ctx, nil)
	if err != nil || set.ID == 0 {
		return nil, nil, err
	}
	run, err := s.record(ctx, set, false)
	if err != nil {
		return nil, nil, err
	}
	failed, err := s.firstFailure(ctx, run, 0)
	if failed == nil || err != nil {
		return &run, nil, err
	}
	file := files[slices.IndexFunc(files, func(file keptFile) bool { return file.Last >= failed.CaseNo })]
	c := file.cases[failed.CaseNo-file.First]
	if failed.Verdict == model.JE || failed.Verdict == model.Unjudged {
		err = s.blame(c, "the checker gave no verdict", describeFailure(failed.Result))
	} else {
		err = cmp.Or(s.validate(ctx, c), s.vouch(ctx, c))
	}
	if err != nil {
		return &run, nil, fmt.Errorf("%w\nThat is case %d of %s. If it was kept in error, start afresh with: pzl rm set %[3]s", err, failed.CaseNo, set.SetName)
	}
	return &run, &Finding{
		Seed: c.seed, Input: s.fileOf(file.cases), Verdict: failed.Verdict, Message: failed.Message,
		Run: run, Cases: model.Span{First: file.First, Last: file.Last}, Case: failed.CaseNo, Known: true,
	}, nil
}

func (s *stress) keepAndRecord(ctx context.Context, found *failure) (*Finding, error) {
	set, files, err := s.keep(ctx, found)
	if err != nil {
		return nil, err
	}
	file := files[s.placeOf(files, found)]
	finding := &Finding{
		Seed: found.seed(), Input: s.fileOf(found.cases), Verdict: found.verdict, Message: found.message,
		Cases: model.Span{First: file.First, Last: file.Last}, Case: file.First + int64(found.at),
	}
	if finding.Run, err = s.record(ctx, set, true); err != nil {
		return nil, err
	}
	failed, err := s.firstFailure(ctx, finding.Run, file.First-1)
	finding.Unsteady = failed == nil || failed.CaseNo > file.Last
	return finding, err
}
