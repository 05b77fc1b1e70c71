package importer

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pzl/store/model"
)

const submissionsConfig = "submissions/submissions.yaml"

// expectation is an entry of submissions.yaml.
type expectation struct {
	Permitted words `yaml:"permitted"`
	Required  words `yaml:"required"`
}

func (k *kattis) readSolutions() []Solution {
	var expected map[string]expectation
	if err := k.readYAML(submissionsConfig, &expected); err != nil {
		k.f.warn(fmt.Sprintf("%v; the folders' own promises are used", err))
		expected = nil
	}
	var claimed []Solution
	for _, label := range k.f.names("submissions") {
		if !k.f.hasDir("submissions/" + label) {
			continue
		}
		for _, name := range k.f.names("submissions/" + label) {
			if hasSuffix(name, ".h", ".hpp", ".md", ".txt", ".ini", ".db") {
				continue
			}
			claimed = append(claimed, Solution{Name: path.Join("submissions", label, name), Promise: k.promiseOf(label, name, expected)})
		}
	}
	loaded := loadSolutions(k.f, claimed)
	for _, s := range loaded {
		k.substituteIn(s.Program)
	}
	return loaded
}

func (k *kattis) promiseOf(label, name string, expected map[string]expectation) model.Promise {
	p := k.folderPromise(label)
	for _, pattern := range slices.Sorted(maps.Keys(expected)) {
		if !slices.ContainsFunc(alternatives(pattern), func(glob string) bool {
			whole, _ := path.Match(glob, label)
			single, _ := path.Match(glob, label+"/"+name)
			return whole || single
		}) {
			continue
		}
		if e := expected[pattern]; e.Permitted != nil {
			permitted := kattisVerdicts(e.Permitted)
			if pattern != label { // only a folder's own entry replaces its default; any other adds to it
				permitted = slices.DeleteFunc(permitted, func(v model.Verdict) bool { return !slices.Contains(p.Allowed, v) })
			}
			p.Allowed = permitted
		}
		if e := expected[pattern]; e.Required != nil {
			p.Required = kattisVerdicts(e.Required)
		}
	}
	return p
}

func (k *kattis) folderPromise(label string) model.Promise {
	switch label {
	case "accepted":
		return promise(label, nil)
	case "wrong_answer":
		return promise(label, one(model.WA))
	case "time_limit_exceeded":
		if k.isLegacy() {
			return promise(label, one(model.TLE), model.WA)
		}
		return promise(label, one(model.TLE))
	case "run_time_error":
		if k.isLegacy() {
			return promise(label, crashes, failures...)
		}
		return promise(label, crashes)
	case "brute_force":
		return promise(label, append(one(model.TLE), crashes...))
	case "rejected":
		return promise(label, failures)
	case "partially_accepted":
		if !k.settings.Objective.Scored() { // with no score from the validator, only a failed case loses points
			return promise(label, failures)
		}
	}
	return promise(label, nil, failures...)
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
