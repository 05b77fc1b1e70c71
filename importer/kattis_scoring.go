package importer

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/points"
	"pzl/internal/program"
	"pzl/store/model"
)

// legacyScoring is the keys of testdata.yaml. Each comes from the nearest folder that sets it.
type legacyScoring struct {
	OnReject    string  `yaml:"on_reject"`
	AcceptScore *number `yaml:"accept_score"`
	RejectScore *number `yaml:"reject_score"`
	Range       *bounds `yaml:"range"`
	Grading     string  `yaml:"grading"`
	GraderFlags *words  `yaml:"grader_flags"`
}

func (s legacyScoring) over(above legacyScoring) legacyScoring {
	return legacyScoring{
		cmp.Or(s.OnReject, above.OnReject), cmp.Or(s.AcceptScore, above.AcceptScore), cmp.Or(s.RejectScore, above.RejectScore),
		cmp.Or(s.Range, above.Range), cmp.Or(s.Grading, above.Grading), cmp.Or(s.GraderFlags, above.GraderFlags),
	}
}

// groupScoring is the keys of test_group.yaml, which are not inherited.
type groupScoring struct {
	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	// Draft is where the format's drafts had them.
	Draft *struct {
		Score       string `yaml:"score"`
		Aggregation string `yaml:"aggregation"`
		RequirePass words  `yaml:"require_pass"`
	} `yaml:"scoring"`
}

func (s groupScoring) isSet() bool {
	return s.MaxScore+s.Aggregation != "" || s.RequirePass != nil || s.Draft != nil
}

func (k *kattis) readScoring() error {
	if !k.is("scoring") && !k.is("score") {
		return nil
	}
	var hasLegacyKeys, hasNewKeys bool
	for _, group := range k.groups {
		hasLegacyKeys, hasNewKeys = hasLegacyKeys || group.legacyScoring != legacyScoring{}, hasNewKeys || group.isSet()
	}
	// problemtools grades the drafts as it does the legacy format.
	read := k.readGroupScoring
	if k.isLegacy() || !hasNewKeys && (hasLegacyKeys || strings.HasPrefix(k.config.Version, "2023-07")) {
		read = k.readLegacyScoring
	}
	scoring, err := read()
	k.settings.Scoring = scoring
	switch {
	case err != nil || scoring.Bounded:
	case scoring.Minimise:
		k.settings.Objective = model.Minimise
	default:
		k.settings.Objective = model.Maximise
	}
	return err
}

// groupNameOf is a folder's path below data/.
func groupNameOf(dir string) string { return strings.TrimPrefix(strings.TrimPrefix(dir, "data"), "/") }

func (k *kattis) readLegacyScoring() (*model.Scoring, error) {
	scoring := &model.Scoring{Minimise: cmp.Or(k.config.Grading.Objective, k.config.Scoring.Objective) == "min"}
	rootFlags := *cmp.Or(k.groups["data"].GraderFlags, &words{})
	ignoresSample := slices.Contains(rootFlags, "ignore_sample")
	for _, dir := range slices.Sorted(maps.Keys(k.groups)) {
		group, err := k.legacyGroup(dir)
		if err != nil {
			return nil, err
		}
		group.Ignored = ignoresSample && group.Name == "sample"
		if group.AskGrader && scoring.Grader == nil {
			k.readGrader(scoring)
		}
		scoring.Groups = append(scoring.Groups, group)
	}
	given := model.ScoreForbidden
	if k.is("score") {
		given = model.ScoreRequired
	} else if !k.isLegacy() && k.validator().Program != nil {
		given = model.ScoreOptional
	}
	for i, t := range k.tests {
		worth := model.Worth{Points: float64(*cmp.Or(k.groups[path.Dir(t.Name)].AcceptScore, new(number(1)))), Given: given}
		if ignoresSample && (t.Group == "sample" || strings.HasPrefix(t.Group, "sample/")) {
			worth = model.Worth{Given: model.ScoreIgnored}
		}
		k.tests[i].Worth = &worth
	}
	hasTop := slices.ContainsFunc(scoring.Groups, func(g model.Group) bool { return g.Max != nil && (g.Name == "" || g.Name == "secret") })
	scoring.Bounded = given == model.ScoreForbidden || hasTop && !scoring.Minimise
	return scoring, nil
}

func (k *kattis) legacyGroup(dir string) (model.Group, error) {
	s, name := k.groups[dir].legacyScoring, groupNameOf(dir)
	group := model.Group{
		Name: name, Parent: points.ParentOf(name), Aggregate: model.SumOfParts, StopAtFailure: s.OnReject != "continue",
		FailedPoints: float64(*cmp.Or(s.RejectScore, new(number))), AskGrader: s.Grading == "custom",
	}
	if s.Range != nil && !math.IsInf(s.Range[1], 0) {
		group.Max = &s.Range[1]
	}
	if !slices.Contains([]string{"", "break", "continue"}, s.OnReject) {
		return group, model.Inputf("%s: found on_reject: %.40s, expected break or continue", k.f.show(dir+"/testdata.yaml"), s.OnReject)
	}
	flags := *cmp.Or(s.GraderFlags, &words{})
	if group.AskGrader {
		group.GraderArgs = flags
		return group, nil
	}
	for _, flag := range flags {
		switch flag {
		case "sum", "avg", "min", "max":
			group.Aggregate = model.Aggregate(flag)
		case "first_error", "always_accept":
			group.Verdict = model.VerdictRule(flag)
		case "worst_error":
			group.Verdict = model.WorstFailure
		case "accept_if_any_accepted":
			group.AcceptIfAny = true
		case "ignore_sample", "no_errors":
		default:
			return group, model.Inputf("%s: the default grader has no flag %.40q", k.f.show(dir+"/testdata.yaml"), flag)
		}
	}
	return group, nil
}

func (k *kattis) readGrader(scoring *model.Scoring) {
	names := k.f.names("graders")
	if len(names) != 1 {
		k.unsupported("it asks for a grader of its own, and graders/ holds %d programs", len(names))
		return
	}
	var err error
	if scoring.Grader, err = program.LoadFS(k.f, "graders/"+names[0]); err != nil {
		k.unsupported("its grader %s cannot be used", names[0])
		k.f.warn(err.Error())
	}
}

// readGroupScoring follows the 2025-09 format, in which only secret and the groups directly in it have points.
func (k *kattis) readGroupScoring() (*model.Scoring, error) {
	secret, err := k.newGroup("secret", "100", model.SumOfParts)
	if err != nil {
		return nil, err
	}
	groups := []model.Group{
		{Aggregate: model.SumOfParts, Max: secret.Max}, {Name: "sample", Aggregate: model.SumOfParts, Ignored: true, Max: new(0.0)}, secret,
	}
	for _, dir := range slices.Sorted(maps.Keys(k.groups)) {
		if path.Dir(dir) == "data/secret" && (k.f.has(dir+"/test_group.yaml") || k.groups[dir].isSet()) {
			group, err := k.newGroup(groupNameOf(dir), "unbounded", model.AllOrNothing)
			if err != nil {
				return nil, err
			}
			groups = append(groups, group)
		}
	}
	k.shareOutTheRest(secret, groups[3:])
	for _, group := range groups[2:] {
		if group.Max == nil && group.Aggregate == model.AllOrNothing {
			return nil, model.Inputf("%s: a pass-fail group needs a max_score; give it one, or score_aggregation: sum", k.f.show("data/"+group.Name))
		}
		for _, required := range group.Requires {
			if !slices.ContainsFunc(groups[1:], func(g model.Group) bool { return g.Name == required && g.Name != "secret" && g.Name < group.Name }) {
				return nil, model.Inputf("%s: require_pass names %.40q, which is not sample or an earlier group", k.f.show("data/"+group.Name), required)
			}
		}
	}
	k.giveWorths(groups)
	return &model.Scoring{Groups: groups, Bounded: secret.Max != nil}, nil
}

func (k *kattis) newGroup(name, defaultMax string, aggregate model.Aggregate) (model.Group, error) {
	s := k.groups["data/"+name].groupScoring
	if draft := s.Draft; draft != nil {
		s = groupScoring{MaxScore: draft.Score, Aggregation: draft.Aggregation, RequirePass: draft.RequirePass}
	}
	group := model.Group{Name: name, Parent: points.ParentOf(name), Aggregate: cmp.Or(model.Aggregate(s.Aggregation), aggregate), Requires: s.RequirePass}
	if !slices.Contains([]model.Aggregate{model.AllOrNothing, model.SumOfParts, model.LeastOfParts}, group.Aggregate) {
		return group, model.Inputf("%s: found the score_aggregation %.40q, expected pass-fail, sum or min", k.f.show("data/"+name), s.Aggregation)
	}
	if text := cmp.Or(s.MaxScore, defaultMax); text != "unbounded" {
		most, err := strconv.ParseFloat(text, 64)
		if err != nil || !(most >= 0 && most <= maxPoints) {
			return group, model.Inputf("%s: found the max_score %.40q, expected a number or unbounded", k.f.show("data/"+name), text)
		}
		group.Max = &most
	}
	return group, nil
}

// shareOutTheRest mends a package whose groups lack the max_score that the format wants of them.
func (k *kattis) shareOutTheRest(secret model.Group, groups []model.Group) {
	if secret.Max == nil {
		return
	}
	rest, without := *secret.Max, 0.0
	for _, group := range groups {
		if group.Max == nil {
			without++
		} else if secret.Aggregate == model.SumOfParts {
			rest -= *group.Max
		}
	}
	if secret.Aggregate == model.SumOfParts {
		rest /= without
	}
	for i := range groups {
		if groups[i].Max == nil {
			groups[i].Max = new(max(rest, 0))
			k.note("some groups have no max_score, so they share what the others leave of secret's")
		}
	}
}

func (k *kattis) giveWorths(groups []model.Group) {
	owners, counts := make([]int, len(k.tests)), make([]float64, len(groups))
	for i, t := range k.tests {
		for at, group := range groups { // the innermost comes last
			if t.Group == group.Name || strings.HasPrefix(t.Group, group.Name+"/") {
				owners[i] = at
			}
		}
		counts[owners[i]]++
	}
	for i, at := range owners {
		worth := model.Worth{Given: model.ScoreIgnored}
		switch group := groups[at]; {
		case at < 2:
		case group.Max == nil:
			worth.Given = model.ScoreRequired
		case group.Aggregate == model.AllOrNothing:
			worth = model.Worth{Points: *group.Max / counts[at], Given: model.ScoreForbidden}
		case group.Aggregate == model.LeastOfParts:
			worth = model.Worth{Points: *group.Max, Capped: true}
		default:
			worth = model.Worth{Points: *group.Max / counts[at], Capped: true}
		}
		k.tests[i].Worth = &worth
	}
}
