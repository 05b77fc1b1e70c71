package runner

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"pzl/engine/registry"
	"pzl/internal/program"
	"pzl/store/model"
)

// solution is an engine with what is promised of it. Its label is its file, where that is known.
type solution struct {
	candidate
	promise model.Promise
	ambient []string
	unbuilt *[]Outcome // where to note that it cannot be run; nil for one that was named
	run     model.Run  // under the time limit
}

// promiseOfFolder is for a solution that no package speaks for.
func promiseOfFolder(name string) model.Promise {
	required := map[string][]model.Verdict{
		"wrong_answer": {model.WA}, "time_limit_exceeded": {model.TLE}, "run_time_error": {model.MLE, model.OLE, model.RE},
	}[name]
	if required == nil {
		name = "accepted"
	}
	return model.Promise{Label: name, Allowed: append([]model.Verdict{model.AC}, required...), Required: required}
}

func (s *solution) mustPassAll() bool {
	return !s.promise.Unknown && !s.promise.MayNotCompile && slices.Equal(s.promise.Allowed, []model.Verdict{model.AC})
}

// gatherSolutions lists the package's solutions and the given ones, or else the kind's newest built-in.
func (c *check) gatherSolutions(ctx context.Context) (all []*solution, err error) {
	for _, kept := range c.solutions {
		s := &solution{promise: kept.Promise, unbuilt: &c.unbuiltOwn}
		if s.candidate, err = storedEngine(ctx, c.archive, kept.Engine); err != nil {
			return nil, err
		}
		if file, err := filepath.Rel(c.set.Origin, kept.Engine.Origin); err == nil && filepath.IsLocal(file) {
			s.label = filepath.ToSlash(file)
		}
		all = append(all, s)
	}
	fence := fenceFor(c.set, c.Sandbox)
	for _, argument := range c.options.Engines {
		given, err := resolveEngine(ctx, c.archive, argument, fence, c.Warn)
		if err != nil {
			return nil, err
		}
		all = append(all, &solution{candidate: given, promise: promiseOfFolder("accepted")})
	}
	if c.options.Folder != "" {
		found, unreadable, err := enginesInFolder(ctx, c.archive, c.options.Folder, fence)
		if err != nil {
			return nil, err
		}
		c.unbuiltInFolder = unreadable
		for _, o := range unreadable {
			c.flag(Flaw{Kind: FlawSolutionUnusable, Severity: Unchecked, Subject: o.Label, Detail: o.Err.Error()})
		}
		for _, given := range found {
			promise := promiseOfFolder(filepath.Base(filepath.Dir(given.label)))
			all = append(all, &solution{candidate: given, promise: promise, unbuilt: &c.unbuiltInFolder})
		}
	}
	for _, s := range all {
		s.warnOfLeftOut(c.Warn)
	}
	if len(c.solutions) > 0 || c.options.Folder != "" {
		c.mentionSandbox()
	}
	if builtin, ok := registry.FindEngine(c.set.Kind); ok && !slices.ContainsFunc(all, (*solution).mustPassAll) {
		all = append(all, &solution{candidate: goEngine(builtin), promise: promiseOfFolder("accepted")})
	}
	return all, nil
}

// checkSolutions settles the time limit, and holds each solution to its promise under it.
func (c *check) checkSolutions(ctx context.Context, all []*solution) error {
	var built []*solution
	for _, s := range all {
		usable, err := c.prepare(ctx, s)
		if err != nil {
			return err
		}
		if usable && !slices.ContainsFunc(built, func(other *solution) bool { return other.known.ID == s.known.ID }) {
			built = append(built, s)
		}
	}
	// The right ones come first, to show that the checker accepts something.
	isWrong := func(s *solution) bool { return !s.mustPassAll() }
	built = slices.Concat(slices.DeleteFunc(slices.Clone(built), isWrong), slices.DeleteFunc(built, (*solution).mustPassAll))
	if err := c.settleLimit(ctx, built); err != nil {
		return err
	}
	var ran []*solution
	for _, s := range built {
		run, err := c.runOnce(ctx, s, trial{limit: c.report.Timing.Limit})
		if errors.Is(err, program.ErrUnavailable) { // it built, and then could not be started
			s.noteUnbuilt(err)
			c.flag(Flaw{Kind: FlawSolutionUnusable, Severity: Unchecked, Subject: s.label, Detail: err.Error()})
			continue
		}
		if err != nil {
			return err
		}
		s.run, ran = run, append(ran, s)
		if err := c.holdToPromise(ctx, s); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(ran, (*solution).mustPassAll) {
		c.flag(Flaw{Kind: FlawNoSolution, Severity: Missing})
	}
	if err := c.keepUnbuilt(ctx); err != nil {
		return err
	}
	return c.checkLimit(ctx, ran)
}

func (s *solution) noteUnbuilt(err error) {
	if s.unbuilt == nil {
		return
	}
	label := s.label
	if s.pending.Program == nil { // a kept one goes by its version, as in a run
		label = s.known.Label()
	}
	*s.unbuilt = append(*s.unbuilt, Outcome{Label: label, Err: err})
}

// keepUnbuilt leaves the record that a run of the same solutions would, for the matrix.
func (c *check) keepUnbuilt(ctx context.Context) (err error) {
	if len(c.solutions) > 0 {
		err = c.replaceBuildFailures(ctx, "", c.unbuiltOwn)
	}
	if err == nil && c.options.Folder != "" {
		err = c.replaceBuildFailures(ctx, c.options.Folder, c.unbuiltInFolder)
	}
	return err
}

// prepare builds a solution and keeps it in the archive, or else says why it cannot be run.
func (c *check) prepare(ctx context.Context, s *solution) (usable bool, _ error) {
	err := c.tryBuild(ctx, &entrant{candidate: &s.candidate})
	if model.IsInput(err) {
		s.noteUnbuilt(err)
	}
	_, notCompiled := errors.AsType[*program.CompileError](err)
	switch {
	case notCompiled && s.promise.MayNotCompile:
		return false, c.finishSolution(Outcome{Label: s.label, Err: err, Promise: &s.promise})
	case notCompiled && !s.promise.Unknown:
		c.flag(Flaw{Kind: FlawSolutionUnusable, Severity: Fault, Subject: s.label, Detail: err.Error()})
		return false, nil
	case model.IsInput(err) && s.builtin == nil:
		c.flag(Flaw{Kind: FlawSolutionUnusable, Severity: Unchecked, Subject: s.label, Detail: err.Error()})
		return false, nil
	case err != nil:
		return false, err
	}
	version, err := s.keep(ctx, c.archive, c.Notify)
	s.known, s.ambient = &version, c.ambient(&s.candidate, nil)
	return true, err
}

func (c *check) finishSolution(outcome Outcome) error {
	outcome.AmongRivals = true
	c.report.Solutions = append(c.report.Solutions, outcome)
	return c.options.Finished(outcome)
}

func (c *check) holdToPromise(ctx context.Context, s *solution) (err error) {
	outcome := Outcome{Label: s.label, Run: s.run}
	flaw := Flaw{Kind: FlawPromiseBroken, Severity: Fault, Subject: s.label, RunID: s.run.ID}
	if s.promise.Unknown {
		c.flag(Flaw{Kind: FlawNoPromise, Severity: Warning, Subject: s.label, Detail: s.promise.Label, RunID: s.run.ID})
	} else {
		outcome.Promise = &s.promise
		judged := s.run
		judged.Tally[model.Unjudged] = 0 // a test with no answer is one fault, and not one for each solution
		if outcome.Breach, err = c.breach(ctx, &s.promise, judged); err != nil {
			return err
		}
	}
	culprit, err := c.firstForbidden(ctx, s)
	switch {
	case err != nil:
		return err
	case culprit != nil && culprit.Verdict == model.JE:
		flaw.Kind, flaw.Place, flaw.Detail = FlawCheckerFailed, c.placeOf(culprit.CaseNo), culprit.Message
		c.flag(flaw)
	case outcome.Breach != "" && culprit != nil:
		flaw.Place, flaw.Detail = c.placeOf(culprit.CaseNo), culprit.Verdict.String()+": "+culprit.Message
		c.flag(flaw)
	case outcome.Breach != "":
		flaw.Detail = outcome.Breach
		c.flag(flaw)
	}
	return c.finishSolution(outcome)
}

// rulesOf are all that a promise asks of verdicts.
func rulesOf(p model.Promise) []model.Rule {
	if p.Unknown {
		return nil
	}
	return append([]model.Rule{{Allowed: p.Allowed, Required: p.Required, NotForTimeLimit: p.NotForTimeLimit}}, p.Rules...)
}

func coversFile(rule model.Rule, file string) bool {
	return covers(rule, strings.TrimSuffix(strings.TrimPrefix(file, "data/"), ".in"))
}

// firstForbidden is the first failure that a solution's promise rules out, or nil. The judge's own always is.
func (c *check) firstForbidden(ctx context.Context, s *solution) (*model.StoredResult, error) {
	rules := rulesOf(s.promise)
	for r, err := range c.archive.Results(ctx, s.run, model.ResultFilter{Verdicts: model.Failures()}) {
		if err != nil {
			return nil, err
		}
		forbids := func(rule model.Rule) bool {
			return len(rule.Allowed) > 0 && !slices.Contains(rule.Allowed, r.Verdict) && coversFile(rule, r.File)
		}
		if r.Verdict == model.JE && !slices.Contains(s.promise.Allowed, model.JE) || slices.ContainsFunc(rules, forbids) {
			r.Message = cmp.Or(r.Message, "no reason given")
			return r, nil
		}
	}
	return nil, nil
}
