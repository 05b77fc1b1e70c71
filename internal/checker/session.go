package checker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// Session is a checker program's work on one case, over all its passes. The program gets private copies of the case's files.
type Session struct {
	*Checker
	dir              string
	used, gavePoints bool
	accepted         bool
	pass             int // those that are over
	next             *model.Content
}

// Begin starts on a case. The caller closes the session.
func (c *Checker) Begin() (*Session, error) {
	dir, err := scratch.Dir("check")
	return &Session{Checker: c, dir: dir}, err
}

// Close removes the session's files, among them those of the contents that it has returned.
func (s *Session) Close() error { return scratch.RemoveAll(s.dir) }

// NextPass gives the input of another pass, if the last verdict asked for one.
func (s *Session) NextPass() (input model.Content, asked bool) {
	if s.next == nil {
		return input, false
	}
	input, s.next = *s.next, nil
	s.pass++
	return input, true
}

// CanRepeat reports whether the pass may be started again. A later one may have changed what the validator keeps between passes.
func (s *Session) CanRepeat() bool { return s.pass == 0 }

// Accepted reports whether the program's last word was an acceptance, which for too few points is still a WA.
func (s *Session) Accepted() bool { return s.accepted }

func (s *Session) path(names ...string) string {
	return filepath.Join(append([]string{s.dir}, names...)...)
}

// Check has the program judge an output.
func (s *Session) Check(ctx context.Context, k Case) (Finding, error) {
	r, err := s.run(ctx, k, s.checker.Method != model.CheckCMS)
	if err != nil {
		return Finding{}, err
	}
	return s.decide(ctx, k, r)
}

func (s *Session) decide(ctx context.Context, k Case, r reply) (_ Finding, err error) {
	var found ruling
	switch method := s.checker.Method; {
	case method == model.CheckScorer && r.abortedOnPurpose():
		found.Judgement = wrong("%s", r.explain("the scorer aborted"))
	case r.failure != "":
		found.Judgement = broken("%s", r.explain("the "+s.role+" failed: "+r.failure))
	case method == model.CheckTester:
		found.Judgement = s.tester(r)
	case method == model.CheckTestlib:
		found, err = s.testlib(ctx, k, r)
	case method == model.CheckKattis:
		found, err = s.kattis(k, r)
	case method == model.CheckCMS:
		found = r.cms()
	case method == model.CheckBOCA:
		found.Judgement = r.boca()
	default:
		found.Judgement, err = s.scorer(ctx, k, r)
	}
	if found.Verdict == model.JE {
		found.Message += r.sandboxNote(s.runner.Sandbox)
	}
	s.accepted = found.Verdict == model.AC
	if s.next == nil {
		found.Judgement = s.award(found, k.Worth)
	}
	return Finding{found.Judgement, r.metrics}, err
}

// run starts the program and waits for it. Unless merged, the reply has its stdout apart.
func (s *Session) run(ctx context.Context, k Case, merged bool) (reply, error) {
	o, err := s.runner.Schedule(s.CanRepeat(), func() (process.Outcome, error) {
		spec, err := s.prepare(ctx, k)
		if err != nil {
			return process.Outcome{}, err
		}
		spec.MergeStderr = merged
		return s.built.Run(ctx, s.runner, spec)
	})
	defer process.Discard(o.Output)
	return replyOf(o, err, merged)
}

// Start starts an interactor on the given pipes. Its outcome goes to Heard.
func (s *Session) Start(ctx context.Context, k Case, files process.Files) (process.Process, error) {
	spec, err := s.prepare(ctx, k)
	if err != nil {
		return nil, err
	}
	return s.built.Start(ctx, s.runner, spec, files)
}

// Heard gives the interactor's verdict, from what its Wait returned.
func (s *Session) Heard(ctx context.Context, k Case, o process.Outcome, err error) (Finding, error) {
	r, err := replyOf(o, err, false)
	if err != nil {
		return Finding{}, err
	}
	return s.decide(ctx, k, r)
}

// Written is the file that a testlib interactor leaves for the checker. The file of a large one is the caller's.
func (s *Session) Written() (model.Content, error) {
	return process.ReadOutput(s.path("output"), s.built.Spec.Limits)
}

// prepare writes the files that the program is given, in a folder that it first empties unless that holds an earlier pass's.
func (s *Session) prepare(ctx context.Context, k Case) (spec process.Spec, err error) {
	if s.CanRepeat() && s.used {
		err = errors.Join(scratch.RemoveAll(s.dir), os.Mkdir(s.dir, 0o700))
	}
	s.used, s.next = true, nil
	file := func(name string, content model.Content) string {
		if err == nil && !s.CanRepeat() {
			err = scratch.RemoveAll(s.path(name)) // the last pass may have left a named pipe in its place
		}
		if err == nil {
			err = process.WriteFile(ctx, s.path(name), content)
		}
		return s.path(name)
	}
	spec = s.built.Spec
	var args []string
	switch s.checker.Method {
	case model.CheckTestlib:
		args = []string{file("input", k.Input), file("output", k.Output), file("answer", k.Answer)}
	case model.CheckKattis:
		err = errors.Join(err, os.MkdirAll(s.path("feedback"), 0o700))
		args = []string{file("input", k.Input), file("answer", k.Answer), s.path("feedback") + string(filepath.Separator)}
		args, spec.Stdin = slices.Concat(args, s.checker.Args, k.Args), k.Output
	case model.CheckCMS:
		args = []string{file("input", k.Input), file("answer", k.Answer), file("output", k.Output)}
	case model.CheckBOCA:
		args = []string{file("output", k.Output), file("answer", k.Answer), file("input", k.Input)}
	default:
		args = []string{file("input", k.Input), file("output", k.Output)}
	}
	if err != nil {
		return spec, fmt.Errorf("preparing the %s's files: %w", s.role, err)
	}
	spec.Argv, spec.Writable = slices.Concat(spec.Argv, args), []string{s.dir}
	return spec, nil
}
