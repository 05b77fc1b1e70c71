// Package points folds the results of a run's cases into the problem's own score, group by group,
// for every package format alike. It reads no archive, and runs nothing but a package's own grader.
package points

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"pzl/store/model"
)

// Case is one judged case.
type Case struct {
	Name, Group string // of its file
	Verdict     model.Verdict
	HasScore    bool
	Score       float64
}

// part is a case or a group, as its parent sees it.
type part struct {
	name    string
	verdict model.Verdict
	points  float64
}

// open reports whether nobody knows what it earned.
func (p part) open() bool { return p.verdict == model.JE || p.verdict == model.Unjudged }

// sheet is one run's grades, as far as they are worked out.
type sheet struct {
	*Grader
	cases  map[string][]Case // by group
	grades map[string]model.Grade
	warn   func(message string)
}

// Grade gives the grade of the whole problem and then of each group. Warn is told why a group is JE.
func (g *Grader) Grade(ctx context.Context, cases []Case, warn func(message string)) ([]model.Grade, error) {
	s := &sheet{Grader: g, cases: make(map[string][]Case), grades: make(map[string]model.Grade), warn: warn}
	for _, c := range cases {
		group := c.Group
		for g.groups[group] == nil { // a mere folder belongs to the group around it
			group = ParentOf(group)
		}
		s.cases[group] = append(s.cases[group], c)
	}
	grades := make([]model.Grade, len(g.scoring.Groups))
	for i, group := range g.scoring.Groups {
		var err error
		if grades[i], err = s.gradeOf(ctx, group.Name); err != nil {
			return nil, err
		}
	}
	// Samples that are not there have passed nothing.
	return slices.DeleteFunc(grades, func(grade model.Grade) bool {
		return g.groups[grade.Group].Ignored && len(s.cases[grade.Group])+len(g.children[grade.Group]) == 0
	}), nil
}

func (s *sheet) gradeOf(ctx context.Context, name string) (model.Grade, error) {
	if grade, done := s.grades[name]; done {
		return grade, nil
	}
	group := s.groups[name]
	s.grades[name] = model.Grade{Group: name, Verdict: model.JE, Max: group.Max} // what a group that requires itself finds
	own, err := s.fold(ctx, group)
	if err != nil {
		return model.Grade{}, err
	}
	for _, required := range group.Requires {
		other, err := s.gradeOf(ctx, required)
		switch {
		case err != nil:
			return other, err
		case other.Verdict == model.AC || own.verdict == 0:
		case other.HasPoints:
			own = part{}
		default:
			own = part{verdict: other.Verdict}
		}
	}
	if math.IsInf(own.points, 0) || math.IsNaN(own.points) || group.Max != nil && Exceeds(own.points, *group.Max) {
		s.warn(fmt.Sprintf("%s would get %g points, which the package does not allow", describe(group), own.points))
		own = part{verdict: model.JE}
	}
	s.grades[name] = model.Grade{Group: name, Verdict: own.verdict, HasPoints: !own.open(), Points: own.points, Max: group.Max}
	return s.grades[name], nil
}

// Exceeds reports whether a is above b by more than the rounding of a sum.
func Exceeds(a, b float64) bool { return a-b > 1e-9*min(math.Abs(a), math.Abs(b)) }

func describe(group *model.Group) string {
	if group.Name == "" {
		return "the problem"
	}
	return "the group " + group.Name
}

// partsOf lists what counts in a group, in name order.
func (s *sheet) partsOf(ctx context.Context, group *model.Group) (parts []part, _ error) {
	for _, c := range s.cases[group.Name] {
		p := part{strings.TrimSuffix(path.Base(c.Name), ".in"), c.Verdict, c.Score}
		if c.Verdict != model.AC && !c.HasScore {
			p.points = group.FailedPoints
		}
		parts = append(parts, p)
	}
	for _, child := range s.children[group.Name] {
		grade, err := s.gradeOf(ctx, child.Name)
		if err != nil {
			return nil, err
		}
		if !child.Ignored {
			parts = append(parts, part{path.Base(child.Name), cmp.Or(grade.Verdict, skipped), grade.Points})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return strings.Compare(a.name, b.name) })
	if failed := slices.IndexFunc(parts, func(p part) bool { return p.verdict != model.AC }); failed >= 0 && group.StopAtFailure {
		parts = parts[:failed+1]
	}
	return parts, nil
}

// skipped is what a group counts as when one that it requires has failed.
const skipped = model.WA

// fromWorst is the order in which Kattis ranks failures.
var fromWorst = []model.Verdict{model.JE, model.Unjudged, model.RE, model.MLE, model.TLE, model.OLE, model.WA, model.AC}

func (s *sheet) fold(ctx context.Context, group *model.Group) (part, error) {
	parts, err := s.partsOf(ctx, group)
	if err != nil || len(parts) == 0 {
		return part{verdict: model.AC}, err
	}
	worst := slices.MinFunc(parts, func(a, b part) int { return slices.Index(fromWorst, a.verdict) - slices.Index(fromWorst, b.verdict) })
	switch {
	case worst.open():
		return part{verdict: worst.verdict}, nil
	case group.AskGrader:
		return s.ask(ctx, group, parts)
	}
	whole := part{verdict: worst.verdict, points: aggregate(group, parts, worst.verdict == model.AC)}
	switch {
	case group.Verdict == model.AlwaysAccept, group.AcceptIfAny && slices.ContainsFunc(parts, func(p part) bool { return p.verdict == model.AC }):
		whole.verdict = model.AC
	case group.Verdict == model.FirstFailure && worst.verdict != model.AC:
		whole.verdict = parts[slices.IndexFunc(parts, func(p part) bool { return p.verdict != model.AC })].verdict
	}
	return whole, nil
}

func aggregate(group *model.Group, parts []part, allAccepted bool) float64 {
	sum, least, most := 0.0, math.Inf(1), math.Inf(-1)
	for _, p := range parts {
		sum, least, most = sum+p.points, min(least, p.points), max(most, p.points)
	}
	switch group.Aggregate {
	case model.AllOrNothing:
		if !allAccepted || group.Max == nil {
			return 0
		}
		return *group.Max
	case model.MeanOfParts:
		return sum / float64(len(parts))
	case model.LeastOfParts:
		return least
	case model.MostOfParts:
		return most
	}
	// Full marks that were shared out among the cases add up to full marks again.
	if group.Max != nil && !Exceeds(sum, *group.Max) && !Exceeds(*group.Max, sum) {
		return *group.Max
	}
	return sum
}

// ParentOf is the group that holds another, going by their names. It is empty for the whole problem.
func ParentOf(group string) string { return group[:max(0, strings.LastIndexByte(group, '/'))] }
