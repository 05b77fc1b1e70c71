package model

import "slices"

// Promise is the outcome that a package claims for one of its solutions.
type Promise struct {
	Label    string    `json:"label"`              // the folder or tag, such as "wrong_answer"
	Allowed  []Verdict `json:"allowed"`            // every case has one of these
	Required []Verdict `json:"required,omitempty"` // and, unless empty, some case has one of these
	Rules    []Rule    `json:"rules,omitempty"`    // which must each hold too
	// Partial says that it earns some of the points, and not all.
	Partial bool `json:"partial,omitempty"`
	// Passes says that the problem as a whole counts it as accepted, though cases fail.
	Passes bool `json:"passes,omitempty"`
	// MayNotCompile says that failing to build keeps the promise.
	MayNotCompile bool `json:"may_not_compile,omitempty"`
	// Unread says that the package promises more, in a file that cannot be read.
	Unread bool `json:"unread,omitempty"`
	// Unknown says that the label means nothing to pzl, so that nothing is promised.
	Unknown bool `json:"unknown,omitempty"`
	// NotForTimeLimit says that Allowed and Required put no bound on the time limit. Each of Rules still may.
	NotForTimeLimit bool `json:"not_for_time_limit,omitempty"`
}

// Rule is one more thing that a package promises of a solution. An empty field asks nothing.
type Rule struct {
	// Cases are globs over the names of tests and groups, such as "secret/*-easy"; none means all.
	Cases    []string  `json:"cases,omitempty"`
	Allowed  []Verdict `json:"allowed,omitempty"`
	Required []Verdict `json:"required,omitempty"`
	Points   []float64 `json:"points,omitempty"`  // the least and the most, of the problem or of each group among Cases
	Message  string    `json:"message,omitempty"` // part of what the checker says on some case
	// NotForTimeLimit says that this rule puts no bound on the time limit.
	NotForTimeLimit bool `json:"not_for_time_limit,omitempty"`
}

// KeptBy reports whether a run's verdicts are those that Allowed and Required promise.
func (p Promise) KeptBy(tally Tally) bool {
	for _, v := range Verdicts() {
		if tally[v] > 0 && !slices.Contains(p.Allowed, v) {
			return false
		}
	}
	return len(p.Required) == 0 || slices.ContainsFunc(p.Required, func(v Verdict) bool { return tally[v] > 0 })
}

// PromiseOfFolder is for a solution that no package speaks for, by the name of the folder that it lies in.
func PromiseOfFolder(name string) Promise {
	required := map[string][]Verdict{
		"wrong_answer": {WA}, "time_limit_exceeded": {TLE}, "run_time_error": {MLE, OLE, RE},
	}[name]
	if required == nil {
		name = "accepted"
	}
	return Promise{Label: name, Allowed: append([]Verdict{AC}, required...), Required: required}
}
