package model

import "time"

// Vetting is what a package gives for checking the problem itself. It is no part of the terms.
type Vetting struct {
	Validators []Validator `json:"validators,omitempty"`
	// Examples are files that a validator or the checker must reject or accept, named as below a Kattis package's data:
	// invalid_input/NAME.in, and NAME.in, NAME.ans and NAME.out in invalid_output and valid_output.
	// Polygon also has valid_input/NAME.in, which every validator must accept.
	Examples *Program `json:"examples,omitempty"`
	// Args are those that tests and examples add to a validator's, by the name of their input.
	Args []ValidatorArgs `json:"args,omitempty"`
	// CheckerArgs are those that output examples add to the checker's, as File.CheckerArgs does for a test.
	CheckerArgs []ValidatorArgs `json:"checker_args,omitempty"`
	// TimeRule is zero for a format that has none.
	TimeRule TimeRule `json:"time_rule,omitzero"`
	// Unread names what the package gives for checking and pzl could not take.
	Unread []string `json:"unread,omitempty"`
}

// Validator says whether an input is a legal one.
type Validator struct {
	Name string `json:"name"`
	// Method is CheckKattis for a program that accepts with exit code 42, CheckTestlib for one that accepts with 0,
	// or CheckMissing for one that cannot be run; Reason then says why. A program gets the input on stdin.
	Method  Method   `json:"method"`
	Program *Program `json:"program,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

// ChosenValidator is one that a user gave. Later imports read it again from File, an absolute path.
type ChosenValidator struct {
	Validator
	File string `json:"file"`
}

// with puts a user's validators in place of the package's. The vetting may be nil, and is not changed.
func (v *Vetting) with(chosen []ChosenValidator) *Vetting {
	var own Vetting
	if v != nil {
		own = *v
	}
	own.Validators = nil
	for _, c := range chosen {
		own.Validators = append(own.Validators, c.Validator)
	}
	return &own
}

// ValidatorArgs are the arguments of one validator, or of all, for some inputs.
type ValidatorArgs struct {
	Inputs    []string `json:"inputs"`
	Validator string   `json:"validator,omitempty"` // empty for all
	Args      []string `json:"args"`
}

// TimeRule is how a package's time limit follows from its solutions' times.
type TimeRule struct {
	// The limit is the least multiple of Resolution that is at least Multiplier times the slowest accepted solution's time.
	Multiplier float64       `json:"multiplier"`
	Resolution time.Duration `json:"resolution_ns"`
	// A solution that is too slow needs at least Margin times the limit.
	Margin float64 `json:"margin"`
	// Binding says that a stated limit has to fit the rule, where otherwise the rule is advice.
	Binding bool `json:"binding,omitempty"`
}

// Checked is what a validator or a checker said of one file, in a check of the problem.
type Checked struct {
	Verdict Verdict
	Message string
}
