package runner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"pzl/internal/points"
	"pzl/store/model"
)

// promiseOf is nil unless the set's package promises something of a version.
func (s *session) promiseOf(version *model.EngineVersion) *model.Promise {
	for i, solution := range s.solutions {
		if version != nil && solution.Engine.ID == version.ID && !solution.Promise.Unknown {
			return &s.solutions[i].Promise
		}
	}
	return nil
}

// settles reports whether a failure leaves nothing for FailFast to find out: it breaks the promise, or is all that was promised.
func settles(p *model.Promise, failure model.Verdict) bool {
	return p == nil || !slices.Contains(p.Allowed, failure) || slices.Contains(p.Required, failure) && len(p.Rules) == 0 && !p.Partial
}

// breach says how a run falls short of a promise. It is empty if it does not.
func (s *session) breach(ctx context.Context, p *model.Promise, run model.Run) (string, error) {
	if !p.KeptBy(run.Tally) {
		return cmp.Or(breachOf(model.Rule{Allowed: p.Allowed, Required: p.Required}, run.Tally), "it compiled"), nil
	}
	if p.Unread {
		return "the package's submissions.yaml cannot be read", nil
	}
	if run.Status != model.Complete {
		return "", nil
	}
	if run.Grade.Verdict == model.JE && !slices.Contains(p.Allowed, model.JE) {
		return "its points could not be worked out", nil
	}
	if why := shortOfPartial(run); p.Partial && why != "" {
		return why, nil
	}
	if p.Passes && run.Grade.Verdict != model.AC {
		return "the package's grading gives it " + run.Grade.Verdict.String() + " as a whole", nil
	}
	for _, rule := range p.Rules {
		why, err := s.breachOfRule(ctx, rule, run)
		if why != "" && len(rule.Cases) > 0 {
			why = "in " + strings.Join(rule.Cases, ", ") + ", " + why
		}
		if why != "" || err != nil {
			return why, err
		}
	}
	return "", nil
}

func breachOf(rule model.Rule, tally model.Tally) string {
	for _, verdict := range model.Verdicts() {
		if tally[verdict] > 0 && len(rule.Allowed) > 0 && !slices.Contains(rule.Allowed, verdict) {
			return "it got " + verdict.String()
		}
	}
	var missing []string
	for _, verdict := range rule.Required {
		if tally[verdict] > 0 {
			return ""
		}
		missing = append(missing, verdict.String())
	}
	if len(missing) > 0 {
		return "no case got " + strings.Join(missing, " or ")
	}
	return ""
}

func shortOfPartial(run model.Run) string {
	grade, scoring := run.Grade, run.Revision.Settings.Scoring
	switch {
	case run.Tally[model.AC] == 0:
		return "no case was accepted"
	case scoring == nil && run.Tally.Failed() == 0 && !run.Revision.Settings.Objective.Scored():
		return "every case was accepted"
	case scoring == nil:
		return ""
	case grade.Verdict != model.AC && grade.Points <= 0:
		return "it earned no points"
	case grade.Max != nil && !scoring.Minimise && !points.Exceeds(*grade.Max, grade.Points):
		return "it earned full marks"
	}
	return ""
}

func (s *session) breachOfRule(ctx context.Context, rule model.Rule, run model.Run) (string, error) {
	var tally model.Tally
	said := rule.Message == ""
	for r, err := range s.archive.Results(ctx, run, model.ResultFilter{}) {
		if err != nil {
			return "", err
		}
		if covers(rule, strings.TrimSuffix(strings.TrimPrefix(r.File, "data/"), ".in")) {
			tally[r.Verdict]++
			said = said || strings.Contains(r.Message, strings.Join(strings.Fields(rule.Message), " "))
		}
	}
	switch why := breachOf(rule, tally); {
	case tally.Total() == 0:
		return "there is no case", nil
	case why != "":
		return why, nil
	case !said:
		return fmt.Sprintf("the validator never said %q", rule.Message), nil
	case len(rule.Points) != 2:
		return "", nil
	}
	grades, err := s.archive.Grades(ctx, run)
	grades = slices.DeleteFunc(grades, func(g model.Grade) bool { return !names(rule, g.Group) && (len(rule.Cases) > 0 || g.Group != "") })
	for _, g := range grades {
		if points.Exceeds(rule.Points[0], g.Points) || points.Exceeds(g.Points, rule.Points[1]) {
			return fmt.Sprintf("it earned %g points, and not from %g to %g", g.Points, rule.Points[0], rule.Points[1]), nil
		}
	}
	if len(grades) == 0 {
		return "there are no points to hold it to", err
	}
	return "", err
}

// covers reports whether a rule names a test, or a folder above it.
func covers(rule model.Rule, test string) bool {
	for ; test != "." && test != "/"; test = path.Dir(test) {
		if names(rule, test) {
			return true
		}
	}
	return len(rule.Cases) == 0
}

func names(rule model.Rule, name string) bool {
	return slices.ContainsFunc(rule.Cases, func(glob string) bool {
		matched, _ := path.Match(glob, name) // a glob that is malformed names nothing
		return matched && name != ""
	})
}
