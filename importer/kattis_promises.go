package importer

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// expectation is an entry of submissions.yaml.
type expectation struct {
	Permitted  words   `yaml:"permitted"`
	Required   words   `yaml:"required"`
	Score      *bounds `yaml:"score"`
	Message    string  `yaml:"message"`
	Language   string  `yaml:"language"`
	Entrypoint string  `yaml:"entrypoint"`
	TimeUse    timeUse `yaml:"use_for_time_limit"`
	// Others are globs over tests with expectations of their own, and keys that pzl has no use for.
	Others map[string]yaml.Node `yaml:",inline"`
}

var descriptiveKeys = set("authors model_solution")

// timeUse is "false", "lower" or "upper", or empty where the verdicts say how a solution bounds the time limit.
type timeUse string

func (u *timeUse) UnmarshalYAML(n *yaml.Node) error {
	var used bool
	switch {
	case n.Value == "lower" || n.Value == "upper" || n.Value == "false":
		*u = timeUse(n.Value)
	case n.Decode(&used) != nil:
		return fmt.Errorf("found use_for_time_limit %.40q, expected false, lower or upper", n.Value)
	case !used:
		*u = "false"
	}
	return nil
}

// rules are what the format defines "lower" and "upper" as.
func (u timeUse) rules(cases []string) []model.Rule {
	switch u {
	case "lower":
		return []model.Rule{{Cases: cases, Allowed: kattisVerdicts([]string{"AC", "WA", "RTE"})}}
	case "upper":
		return []model.Rule{{Cases: cases, Required: one(model.TLE)}}
	}
	return nil
}

func (e expectation) rule(cases []string) (rule model.Rule, asksAnything bool) {
	rule = model.Rule{Cases: cases, Allowed: kattisVerdicts(e.Permitted), Required: kattisVerdicts(e.Required), Message: e.Message}
	rule.NotForTimeLimit = e.TimeUse == "false"
	if e.Score != nil {
		rule.Points = []float64{max(e.Score[0], -maxPoints), min(e.Score[1], maxPoints)}
	}
	return rule, len(rule.Allowed)+len(rule.Required)+len(rule.Points)+len(rule.Message) > 0
}

// matching lists the entries for a solution, the folder's own first.
func matching(expected map[string]expectation, label, name string) (patterns []string) {
	for _, pattern := range slices.Sorted(maps.Keys(expected)) {
		matches := slices.ContainsFunc(alternatives(strings.TrimSuffix(pattern, "/")), func(glob string) bool {
			whole, _ := path.Match(glob, label)
			single, _ := path.Match(glob, label+"/"+name)
			return whole || single
		})
		if pattern == label {
			patterns = slices.Insert(patterns, 0, pattern)
		} else if matches {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// withExpectation adds an entry to a promise. Only a folder's own entry replaces its defaults.
func withExpectation(p model.Promise, e expectation, replaces bool) (_ model.Promise, err error) {
	rule, asksAnything := e.rule(nil)
	p.Unknown = p.Unknown && !asksAnything
	p.NotForTimeLimit = p.NotForTimeLimit || rule.NotForTimeLimit
	if p.NotForTimeLimit == rule.NotForTimeLimit { // or else the entry bounds the limit, which it would not as a part of p
		moveVerdicts(&p, &rule, replaces)
	}
	if len(rule.Allowed)+len(rule.Required)+len(rule.Points)+len(rule.Message) > 0 {
		p.Rules = append(p.Rules, rule)
	}
	p.Rules = append(p.Rules, e.TimeUse.rules(nil)...)
	for _, key := range slices.Sorted(maps.Keys(e.Others)) {
		node, nested := e.Others[key], expectation{}
		if descriptiveKeys[key] || node.Kind != yaml.MappingNode && node.Kind != yaml.AliasNode {
			continue
		}
		if err := node.Decode(&nested); err != nil {
			return p, err
		}
		cases := alternatives(strings.TrimSuffix(key, "/"))
		if rule, asksAnything := nested.rule(cases); asksAnything {
			p.Rules = append(p.Rules, rule)
		}
		p.Rules = append(p.Rules, nested.TimeUse.rules(cases)...)
	}
	p.Unknown = p.Unknown && len(p.Rules) == 0
	return p, nil
}

// moveVerdicts takes from a rule over all cases those that the promise itself can hold.
func moveVerdicts(p *model.Promise, rule *model.Rule, replaces bool) {
	if rule.Allowed != nil && replaces {
		p.Allowed, rule.Allowed = rule.Allowed, nil
	} else if both := slices.DeleteFunc(slices.Clone(rule.Allowed), func(v model.Verdict) bool { return !slices.Contains(p.Allowed, v) }); len(both) > 0 {
		p.Allowed, rule.Allowed = both, nil
	}
	if rule.Required != nil && (replaces || p.Required == nil) {
		p.Required, rule.Required = rule.Required, nil
	}
}

func unknownPromise(label string) model.Promise {
	p := promise(label, nil, failures...)
	p.Unknown = true
	return p
}

func (k *kattis) folderPromise(label string) model.Promise {
	switch label {
	case "time_limit_exceeded":
		if k.isLegacy() {
			return promise(label, one(model.TLE), model.WA)
		}
	case "run_time_error":
		if k.isLegacy() {
			return promise(label, crashes, failures...)
		}
	case "brute_force":
		return promise(label, append(one(model.TLE), crashes...))
	case "rejected":
		return promise(label, failures)
	case "partially_accepted":
		p := promise(label, nil, failures...)
		p.Partial, p.Passes = true, k.isLegacy() && k.settings.Scoring != nil
		return p
	}
	return promiseOfResults(label, []string{label})
}

// results are the outcomes that Kattis and DOMjudge name, in capitals and with hyphens.
var results = map[string][]model.Verdict{
	"ACCEPTED": nil, "CORRECT": nil,
	"WRONG-ANSWER": one(model.WA), "NO-OUTPUT": one(model.WA), "PRESENTATION-ERROR": one(model.WA),
	"TIMELIMIT": one(model.TLE), "TIME-LIMIT-EXCEEDED": one(model.TLE),
	"RUN-ERROR": crashes, "RUN-TIME-ERROR": crashes, "MEMORY-LIMIT": crashes, "MEMORY-LIMIT-EXCEEDED": crashes,
	"OUTPUT-LIMIT": one(model.OLE), "OUTPUT-LIMIT-EXCEEDED": one(model.OLE),
}

// promiseOfResults is for a solution that ends with any one of some outcomes.
func promiseOfResults(label string, names []string) model.Promise {
	var named []model.Verdict
	var mayPass, mayNotCompile bool
	for _, name := range names {
		name = strings.ToUpper(strings.NewReplacer("_", "-", " ", "-").Replace(strings.TrimSpace(name)))
		verdicts, known := results[name]
		switch {
		case name == "COMPILER-ERROR" || name == "COMPILE-ERROR":
			mayNotCompile = true
		case !known:
			return unknownPromise(label)
		default:
			named, mayPass = append(named, verdicts...), mayPass || verdicts == nil
		}
	}
	p := promise(label, named)
	if mayPass {
		p = promise(label, nil, named...)
	} else if named == nil {
		p.Allowed = nil
	}
	p.MayNotCompile = mayNotCompile
	return p
}

var (
	expectedResults = lazyregexp.New(`@EXPECTED_RESULTS@:[ \t]*([\w, \t-]*\w)`)
	classicFolders  = set("accepted wrong_answer time_limit_exceeded run_time_error")
)

// ownPromise reads DOMjudge's tag in a solution's text. The four classic folders overrule it.
func ownPromise(label string, p *model.Program) (_ model.Promise, found bool) {
	for _, file := range p.Files {
		if tag := expectedResults.FindSubmatch(file.Data); tag != nil && !classicFolders[label] {
			return promiseOfResults(string(tag[1]), strings.Split(string(tag[1]), ",")), true
		}
	}
	return model.Promise{}, false
}

func kattisVerdicts(names []string) []model.Verdict {
	var verdicts []model.Verdict
	for _, name := range names {
		if strings.EqualFold(name, "RTE") {
			verdicts = append(verdicts, crashes...)
		} else if v, err := model.ParseVerdict(name); err == nil {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// alternatives expands the braces of a glob: {a,b}.py is a.py and b.py.
func alternatives(pattern string) []string {
	const most, longest = 100, 1000
	expanded := []string{""}
	for len(expanded) < most && len(pattern) < longest {
		before, rest, opened := strings.Cut(pattern, "{")
		choices, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			break
		}
		var next []string
		for _, start := range expanded {
			for _, choice := range strings.SplitN(choices, ",", most) {
				next = append(next, start+before+choice)
			}
		}
		expanded, pattern = next, after
	}
	for i := range expanded {
		expanded[i] += pattern
	}
	return expanded
}
