package model

import "slices"

// Promise is the outcome that a package claims for one of its solutions.
type Promise struct {
	Label    string    `json:"label"`              // the folder or tag, such as "wrong_answer"
	Allowed  []Verdict `json:"allowed"`            // every case has one of these
	Required []Verdict `json:"required,omitempty"` // and, unless empty, some case has one of these
}

// KeptBy reports whether a run with these verdicts earned what was promised.
func (p Promise) KeptBy(tally Tally) bool {
	for _, v := range Verdicts() {
		if tally[v] > 0 && !slices.Contains(p.Allowed, v) {
			return false
		}
	}
	return len(p.Required) == 0 || slices.ContainsFunc(p.Required, func(v Verdict) bool { return tally[v] > 0 })
}
