package points

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// Grader applies one set's scoring.
type Grader struct {
	scoring  *model.Scoring
	groups   map[string]*model.Group
	children map[string][]*model.Group
	runner   process.Runner
	built    *program.Built // nil unless the package has a grader of its own
}

// New checks a set's scoring, and builds its package's own grader if it has one.
func New(ctx context.Context, scoring *model.Scoring, sandbox model.Sandbox) (*Grader, error) {
	g := &Grader{scoring: scoring, groups: make(map[string]*model.Group), children: make(map[string][]*model.Group)}
	if len(scoring.Groups) == 0 || scoring.Groups[0].Name != "" {
		return nil, model.Inputf("the set's scoring does not start with the whole problem")
	}
	for i := range scoring.Groups {
		group := &scoring.Groups[i]
		g.groups[group.Name] = group
		if i > 0 {
			g.children[group.Parent] = append(g.children[group.Parent], group)
		}
	}
	for _, group := range g.groups {
		for _, other := range append([]string{group.Parent}, group.Requires...) {
			if g.groups[other] == nil {
				return nil, model.Inputf("%s refers to the group %s, which the set does not have", describe(group), other)
			}
		}
		if group.AskGrader && scoring.Grader == nil {
			return nil, model.Inputf("%s needs the package's own grader, and there is none", describe(group))
		}
	}
	if scoring.Grader == nil {
		return g, nil
	}
	g.runner.Sandbox = sandbox
	var err error
	if g.built, err = program.Build(ctx, &g.runner, scoring.Grader, model.Limits{OutputMB: 1}.WithDefaults()); err != nil {
		return nil, errors.Join(fmt.Errorf("the grader: %w", err), g.Close())
	}
	return g, nil
}

// Close frees the package's grader.
func (g *Grader) Close() error {
	if g.built == nil {
		return g.runner.Close()
	}
	return errors.Join(g.runner.Close(), g.built.Close())
}

// kattisVerdicts are the words of a Kattis grader.
var kattisVerdicts = map[string]model.Verdict{
	"AC": model.AC, "WA": model.WA, "TLE": model.TLE, "MLE": model.MLE, "OLE": model.OLE, "RTE": model.RE, "JE": model.JE,
}

// ask gives the package's grader a "VERDICT SCORE" line for each part, and reads one back.
func (s *sheet) ask(ctx context.Context, group *model.Group, parts []part) (part, error) {
	spec := s.built.Spec
	spec.Argv = slices.Concat(spec.Argv, group.GraderArgs)
	for _, p := range parts {
		word := strings.Replace(p.verdict.String(), "RE", "RTE", 1)
		spec.Stdin.Bytes = fmt.Appendln(spec.Stdin.Bytes, word, strconv.FormatFloat(p.points, 'f', -1, 64))
	}
	o, err := s.built.Run(ctx, &s.runner, spec)
	if err != nil {
		return part{}, err
	}
	defer process.Discard(o.Output)
	if words := strings.Fields(string(o.Output.Bytes)); o.Verdict == 0 && len(words) == 2 {
		points, err := strconv.ParseFloat(words[1], 64)
		if verdict, known := kattisVerdicts[words[0]]; known && err == nil {
			return part{verdict: verdict, points: points}, nil
		}
	}
	if o.Verdict == 0 {
		o.Message = "it printed " + safetext.Quote(o.Output.Bytes) + ", not a verdict and a score"
	}
	s.warn(fmt.Sprintf("the grader failed on %s: %s", describe(group), o.Message))
	return part{verdict: model.JE}, nil
}
